// LLVM cannot pause for an answer, so every list of decisions is a compilation. The last few are kept: trying
// each answer to a question also prepares the next one.
import {
  type DecisionState,
  loadProgram,
  type Policy,
  type ProblemName,
  type Program,
  replayDecisions,
} from "phasewalk";
import { choice, defaultTarget, forTarget } from "../state/index.ts";
import { problemOf } from "./problems.ts";

/** Keeps the results of the latest `most` keys, whose parts are compared by identity. A failure is not kept. */
function remembering<Value>(most: number): (key: unknown[], compute: () => Promise<Value>) => Promise<Value> {
  let kept: { key: unknown[]; value: Promise<Value> }[] = [];
  return (key, compute) => {
    const entry = kept.find((old) => old.key.every((part, index) => part === key[index])) ?? { key, value: compute() };
    kept = [entry, ...kept.filter((other) => other !== entry)].slice(0, most);
    entry.value.catch(() => {
      kept = kept.filter((other) => other !== entry);
    });
    return entry.value;
  };
}

const programs = remembering<Program>(2);
const states = remembering<DecisionState>(48);

/** The open program, with the options that the problem needs. */
export function programFor(problem: ProblemName): Promise<Program> {
  const chosen = choice.peek();
  const { needsMinsize, defaultTarget: needed } = problemOf(problem);
  const suited = needed === defaultTarget.name ? chosen : forTarget(chosen, needed);
  return programs([chosen, problem], () => loadProgram({ ...suited, minsize: needsMinsize || chosen.minsize }));
}

export function replay(problem: ProblemName, decisions: number[], advisor: Policy): Promise<DecisionState> {
  return states([choice.peek(), problem, advisor, decisions.join()], async () => {
    const program = await programFor(problem);
    return replayDecisions({ program, problem, decisions, advisor, scene: true, assembly: problem === "regalloc" });
  });
}
