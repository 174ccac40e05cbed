// The estimate of CodeSizeBytes that searches use, beside the exact size, on states like those that they try.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { catalog, loadProgram, type ProgramChoice } from "phasewalk";
import { corpusFiles } from "../../web/training/corpus.ts";
import { NativeCore } from "../support/native.ts";
import { printTable } from "./report.ts";

const step = fc.constantFrom(
  ...catalog.actions.filter((row) => !row.changesMeaning && !row.learned).map(({ name }) => name),
);
const changes = fc.sample(fc.array(step, { minLength: 1, maxLength: 3 }), { seed: 1, numRuns: 40, unbiased: true });
const candidates = [[], ...changes].flatMap((steps) => [
  ["default<Oz>", ...steps],
  ["sroa", ...steps, "default<Oz>"],
]);

async function compare(native: NativeCore, choices: ProgramChoice[]): Promise<number[]> {
  const errors: number[] = [];
  const gainErrors: number[] = [];
  const seconds = { exact: 0, estimate: 0 };
  for (const choice of choices) {
    const program = await loadProgram({ ...choice, minsize: true });
    await native.open(program);
    const evaluate = (steps: string[], cost: string, isEstimate = false) =>
      native.call("evaluate", { steps, cost, isEstimate, willExpand: true }, program.id);
    // Setting the back end up is neither's cost.
    await evaluate([], "CodeSizeBytes");

    const seen = new Set<string>();
    const baseline = errors.length;
    for (const steps of candidates) {
      const { fingerprint } = await evaluate(steps, "IrInstructionCount");
      if (seen.has(fingerprint)) continue;
      seen.add(fingerprint);
      const estimate = await evaluate(steps, "CodeSizeBytes", true);
      seconds.estimate += native.seconds;
      const exact = await evaluate(steps, "CodeSizeBytes");
      seconds.exact += native.seconds;
      errors.push(estimate.cost - exact.cost);
      gainErrors.push(estimate.cost - exact.cost - errors[baseline]);
    }
  }
  const percentZero = (values: number[]) => (100 * values.filter((value) => value === 0).length) / values.length;
  const worst = Math.max(...errors.map(Math.abs));
  return [errors.length, percentZero(errors), percentZero(gainErrors), worst, seconds.exact / seconds.estimate];
}

export async function measure(): Promise<void> {
  const isMiddling = ({ instructions }: { instructions: number }) => instructions >= 800 && instructions <= 2600;
  const groups = {
    "bundled, wasm32": catalog.benchmarks.filter(isMiddling).map(({ name }) => ({ benchmark: name })),
    "zlib and libpng, x86-64": (await corpusFiles("held-out"))
      .filter(isMiddling)
      .map(({ name, path }) => ({ program: { name: `${name}.bc`, data: readFileSync(path) } })),
  };
  const native = new NativeCore();
  const rows = [];
  for (const [name, choices] of Object.entries(groups)) rows.push([name, ...(await compare(native, choices))]);
  native.close();
  printTable("The estimate of CodeSizeBytes on native LLVM, with one to three random actions before or after -Oz", [
    ["programs", "distinct states", "size exact, %", "gain over -Oz exact, %", "worst error, bytes", "times as fast"],
    ...rows,
  ]);
}
