// The shipped policies beside LLVM's heuristics, on the packages that training never saw.
import { catalog, loadForProblem, openDataset, type PolicyEvaluation, type ProgramChoice } from "phasewalk";
import { SharedCore } from "../../web/training/cores.ts";
import { choiceOf, corpusFiles } from "../../web/training/corpus.ts";
import { shippedPolicy } from "../support/policies.ts";
import { geometricMean, printTable } from "./report.ts";

const sampled = 300;

interface Subject {
  /** The rows of the table that it counts in. */
  groups: string[];
  choice: ProgramChoice;
}

/** On native LLVM, which gives the same code in half the time. */
async function evaluate(problem, subjects: Subject[]): Promise<Map<string, PolicyEvaluation[]>> {
  const core = new SharedCore();
  const results = new Map<string, PolicyEvaluation[]>();
  for (const { groups, choice } of subjects) {
    const program = await loadForProblem(problem, choice);
    const result = await core.call<PolicyEvaluation>(
      "evaluatePolicy",
      { problem, policy: shippedPolicy(problem) },
      program,
    );
    for (const group of groups) results.set(group, [...(results.get(group) ?? []), result]);
  }
  core.close();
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
  const uris = (await openDataset("debian-v1/test")).sample(sampled);
  const subjects = [
    ...uris.map((benchmark) => ({ groups: ["debian-v1/test", `  ${benchmark.split("/")[3]}`], choice: { benchmark } })),
    ...(await corpusFiles("held-out")).map((file) => ({ groups: ["the held-out files"], choice: choiceOf(file) })),
  ];
  const all = await Promise.all(catalog.problems.map(({ name }) => evaluate(name, subjects)));
  for (const [index, results] of all.entries()) {
    const { name, unit } = catalog.problems[index];
    printTable(`The bundled ${name} policy for x86-64 (${unit})`, [
      ["programs", "number", "heuristic", "policy", "total, %", "geometric mean, %", "better", "worse"],
      ...[...results].map(([group, some]) => [group, ...summarise(some)]),
    ]);
  }
}
