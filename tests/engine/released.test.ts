// Links name programs and actions, so what a name stands for must not change. New rows may be added to a snapshot. A row
// may be edited only for a new LLVM or a corrected fault, with an entry in CHANGELOG.md and in formats/versions.ts.
import { catalog, make } from "phasewalk";
import { expect, test } from "vitest";
import { sha256 } from "../../wasm/toolchain/cache.ts";
import { shippedPolicy } from "../support/policies.ts";

test("actions keep their indices and pipelines", async () => {
  const rows = catalog.actions.map(({ name, pipeline }, index) => `${index} ${name} ${pipeline}\n`);
  await expect(rows.join("")).toMatchFileSnapshot("released/actions.txt");
});

test("bundled programs keep their code", async () => {
  const rows = [];
  const env = await make("llvm-v0", { observationSpace: "Ir" });
  for (const { name, targets } of catalog.benchmarks) {
    for (const target of targets)
      rows.push(`${name} ${target} ${sha256(await env.reset({ benchmark: name, target }))}\n`);
  }
  await expect(rows.sort().join("")).toMatchFileSnapshot("released/programs.txt");
});

test("there are at least 20 bundled programs, of 30 to 5,000 instructions", () => {
  expect(catalog.benchmarks.length).toBeGreaterThanOrEqual(20);
  expect(catalog.benchmarks.filter(({ instructions }) => instructions < 30 || instructions > 5000)).toEqual([]);
});

test("trained policies keep their weights", async () => {
  const rows = catalog.problems.map(({ name }) => `${name} ${sha256(shippedPolicy(name))}\n`);
  await expect(rows.join("")).toMatchFileSnapshot("released/policies.txt");
});
