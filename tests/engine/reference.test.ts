import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { referencePath, renderReference } from "../../web/build/reference-text.ts";

test("docs/reference.md is current (`npm run reference` makes it so)", async () => {
  expect(readFileSync(referencePath, "utf8")).toBe(await renderReference());
});
