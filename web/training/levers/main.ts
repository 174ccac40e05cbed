// `npm run levers` ranks what the search for recipes tries, for each back end or for those that are named.
// With `--screen`, it looks among all of LLVM's options for those that the table lacks, and prints them.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { checkout, runScript } from "../../../wasm/toolchain/shell.ts";
import { catalog } from "./catalog.ts";
import { rankLevers } from "./rank.ts";
import { screenOptions } from "./screen.ts";

const file = join(checkout, "core/search/algorithms/recipes/library/levers.def");
const heading = "// Written by `npm run levers`. Do not edit.";
/** The options of passes are screened on a small processor, and on one with vectors. */
const passesScreenedOn = ["ARM", "X86"];

runScript(async () => {
  const { values, positionals } = parseArgs({ options: { screen: { type: "boolean" } }, allowPositionals: true });
  for (const name of positionals.length > 0 ? positionals : new Set(catalog.targets.map(({ backEnd }) => backEnd))) {
    const target = catalog.targets.find(({ backEnd }) => backEnd === name);
    if (!target) throw new Error(`There is no back end '${name}'.`);
    if (values.screen) {
      await screenOptions(target, passesScreenedOn.includes(name));
      continue;
    }
    const rows = await rankLevers(target);
    const others = readFileSync(file, "utf8").match(new RegExp(`^LEVER\\((?!${name},).*`, "gm")) ?? [];
    const byBackEnd = (a: string, b: string): number => a.replace(/,.*/, "").localeCompare(b.replace(/,.*/, ""));
    writeFileSync(file, `${[heading, ...[...others, ...rows].sort(byBackEnd)].join("\n")}\n`);
  }
});
