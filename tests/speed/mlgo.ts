// The shipped policies beside LLVM's heuristics, on the packages that training never saw.
import { readFileSync } from "node:fs";
import { catalog, loadProgram, type PolicyEvaluation, type Problem } from "phasewalk";
import { type CorpusFile, corpusFiles } from "../../web/training/corpus.ts";
import { NativeCore } from "../support/native.ts";
import { shippedPolicy } from "../support/policies.ts";
import { geometricMean, printTable } from "./report.ts";

/** On native LLVM, which gives the same code in half the time. */
async function evaluate({ name: problem, needsMinsize }: Problem, files: CorpusFile[]) {
  const native = new NativeCore();
  const results: (PolicyEvaluation & CorpusFile)[] = [];
  for (const file of files) {
    const data = readFileSync(file.path);
    const program = await loadProgram({ program: { name: `${file.name}.bc`, data }, minsize: needsMinsize });
    await native.open(program);
    results.push({
      ...file,
      ...(await native.call("evaluatePolicy", { problem, policy: String(shippedPolicy(problem)) }, program.id)),
    });
  }
  native.close();
  return results;
}

function summarise(results: PolicyEvaluation[]): (string | number)[] {
  const sum = (field: "cost" | "default_cost") => results.reduce((total, result) => total + result[field], 0);
  const change = (ratio: number) => `${ratio > 1 ? "+" : ""}${(100 * (ratio - 1)).toFixed(2)}`;
  return [
    results.length,
    sum("default_cost"),
    sum("cost"),
    change(sum("cost") / sum("default_cost")),
    change(geometricMean(results.map(({ reward }) => 1 - reward))),
    results.filter(({ reward }) => reward > 0).length,
    results.filter(({ reward }) => reward < 0).length,
  ];
}

export async function measure(): Promise<void> {
  const files = await corpusFiles("held-out");
  const packages = [...new Set(files.map((file) => file.package))];
  await Promise.all(catalog.problems.map((problem) => evaluate(problem, files))).then((all) => {
    for (const [index, results] of all.entries()) {
      const { name, unit } = catalog.problems[index];
      printTable(`The bundled ${name} policy on held-out packages for x86-64 (${unit})`, [
        ["package", "files", "heuristic", "policy", "total, %", "geometric mean, %", "better", "worse"],
        ...packages.map((name) => [name, ...summarise(results.filter((result) => result.package === name))]),
        ["all", ...summarise(results)],
      ]);
    }
  });
}
