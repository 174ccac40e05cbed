// `npm run policies` makes the shipped policies again, or with a problem's name, only that one.
//
// It is the trainer of `phasewalk mlgo train`, on native LLVM, which compiles twice as fast. It sees only
// the training split of debian-v1.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { catalog, loadForProblem, type Problem, type ProblemName, type Program } from "phasewalk";
import { NativeCore } from "../../tests/support/native.ts";
import { buildTargets } from "../../wasm/toolchain/core-build.ts";
import { announce, checkout, runScript } from "../../wasm/toolchain/shell.ts";
import type { JobOutcome, TrainingTurn } from "../engine/protocol/messages.generated.ts";
import { SharedCore } from "./cores.ts";
import { type SampleSize, sampleOf } from "./samples.ts";

/** Small programs seldom run out of registers. */
const recipes: Record<ProblemName, SampleSize & { generations: number }> = {
  inlining: { count: 1000, generations: 0 },
  regalloc: { count: 200, smallest: 500, generations: 4 },
};

async function train(problem: ProblemName, programs: Program[]): Promise<string> {
  const [trainer, worker] = [new NativeCore(), new SharedCore()];
  const { generations } = recipes[problem];
  const names = programs.map(({ name }) => name);
  let turn: TrainingTurn = await trainer.call("startTraining", { id: 0, problem, programs: names, generations });
  while (!turn.isDone) {
    const outcomes: JobOutcome[] = [];
    for (const { program, rollout } of turn.jobs) {
      const request = { problem, rollout, policy: turn.candidate };
      const result = await worker.call<string>("rollout", request, programs[program] as Program);
      if (result === undefined) throw new Error(`${names[program]} did not compile.`);
      outcomes.push({ ticket: outcomes.length, result });
    }
    const known = turn.progress.evolution.length;
    turn = await trainer.call("train", { id: 0, seconds: 0, outcomes });
    for (const { generation, phase, reward } of turn.progress.evolution.slice(known)) {
      announce(`${problem}, round ${generation} (${phase}): ${(100 * reward).toFixed(2)}% below the heuristic`);
    }
  }
  for (const core of [trainer, worker]) core.close();
  return turn.progress.policy as string;
}

async function loadPrograms({ name }: Problem): Promise<Program[]> {
  const programs: Program[] = [];
  for (const benchmark of await sampleOf("train", recipes[name])) {
    programs.push(await loadForProblem(name, { benchmark }));
  }
  return programs;
}

runScript(async () => {
  await buildTargets("native", ["phasewalk-native"]);
  for (const problem of catalog.problems.filter(({ name }) => name === (process.argv[2] ?? name))) {
    const policy = await train(problem.name, await loadPrograms(problem));
    writeFileSync(join(checkout, `core/mlgo/policies/${problem.name}-2.policy`), policy);
  }
});
