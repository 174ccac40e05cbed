import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "../../wasm/toolchain/shell.ts";

export const manifest: { version: string; devDependencies: Record<string, string> } = JSON.parse(
  readFileSync(join(checkout, "package.json"), "utf8"),
);
