// What ships comes with its holders and its terms.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { graphvizVersion } from "@viz-js/viz";
import { expect, test } from "vitest";
import { llvmVersion } from "../../wasm/toolchain/llvm-version.ts";
import { packageSections } from "../../web/build/notices.ts";
import { siteFolder } from "../support/site.ts";

const notices = readFileSync(join(siteFolder, "notices.txt"), "utf8");

test("the notices cover what is compiled into a dependency", () => {
  const parts = [
    `LLVM ${llvmVersion},`,
    `Graphviz ${graphvizVersion},`,
    "Clark Cooper",
    "XNNPACK",
    "Nuxi",
    "nanotar",
    "SIL OPEN FONT LICENSE",
  ];
  for (const part of parts) expect(notices).toContain(part);
});

test("a package without a licence file must be credited", () => {
  expect(() => packageSections(notices.replaceAll("seedrandom", ""))).toThrow("seedrandom has no licence file");
});
