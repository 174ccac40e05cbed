// The estimate of CodeSizeBytes that searches use, beside the exact size, on states like those that they try.
import fc from "fast-check";
import { catalog, loadProgram, type Target } from "phasewalk";
import { NativeCore } from "../support/native.ts";
import { printTable } from "./report.ts";

const step = fc.constantFrom(...catalog.actions.filter((row) => !row.changesMeaning).map(({ name }) => name));
const changes = fc.sample(fc.array(step, { minLength: 1, maxLength: 3 }), { seed: 1, numRuns: 40, unbiased: true });

const candidates: Record<string, (steps: string[]) => string[]> = {
  "after -Oz": (steps) => ["default<Oz>", ...steps],
  "before -Oz": (steps) => ["sroa", ...steps, "default<Oz>"],
};

async function compare(native: NativeCore, target: Target, sequenceOf: (steps: string[]) => string[]) {
  const errors: number[] = [];
  const seconds = { exact: 0, estimate: 0 };
  for (const { name, instructions, targets } of catalog.benchmarks) {
    if (instructions < 500 || instructions > 2000 || !targets.includes(target)) continue;
    const program = await loadProgram({ benchmark: name, target, minsize: true });
    await native.open(program);
    const seen = new Set<string>();
    for (const steps of [[], ...changes].map(sequenceOf)) {
      const evaluate = (cost: string, isEstimate = false) =>
        native.call("evaluate", { steps, cost, isEstimate, willExpand: true }, program.id);
      const { fingerprint } = await evaluate("IrInstructionCount");
      if (seen.has(fingerprint)) continue;
      seen.add(fingerprint);
      const estimate = await evaluate("CodeSizeBytes", true);
      seconds.estimate += native.seconds;
      const exact = await evaluate("CodeSizeBytes");
      seconds.exact += native.seconds;
      errors.push(Math.abs(estimate.cost - exact.cost));
    }
  }
  const equal = (100 * errors.filter((error) => error === 0).length) / errors.length;
  return [errors.length, equal, Math.max(...errors), seconds.exact / seconds.estimate];
}

export async function measure(): Promise<void> {
  const native = new NativeCore();
  const rows = [];
  for (const target of new Set(catalog.benchmarks.flatMap(({ targets }) => targets))) {
    for (const [place, sequenceOf] of Object.entries(candidates)) {
      rows.push([target, place, ...(await compare(native, target, sequenceOf))]);
    }
  }
  native.close();
  printTable("The estimate of CodeSizeBytes, on native LLVM, after one to three random actions", [
    ["target", "actions", "distinct states", "exact, %", "worst error, bytes", "times as fast"],
    ...rows,
  ]);
}
