// `npm run policies` makes the shipped policies again, or with a problem's name, only that one.
//
// It is the trainer of `phasewalk mlgo train`, on native LLVM, which compiles twice as fast. It sees only
// the training part of the corpus.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { catalog, type Problem, type ProblemName } from "phasewalk";
import { NativeCore } from "../../tests/support/native.ts";
import { buildTargets } from "../../wasm/toolchain/core-build.ts";
import { announce, checkout, runScript } from "../../wasm/toolchain/shell.ts";
import type { JobOutcome, TrainingTurn } from "../engine/protocol/messages.generated.ts";
import { type CorpusFile, corpusFiles } from "./corpus.ts";

const recipes: Record<ProblemName, { mostInstructions: number; generations: number }> = {
  inlining: { mostInstructions: 30_000, generations: 0 },
  regalloc: { mostInstructions: 30_000, generations: 4 },
};

/** An instance keeps only so many programs open. */
const programsPerCore = 30;

async function train({ name: problem, needsMinsize }: Problem, files: CorpusFile[]): Promise<string> {
  const cores = Array.from({ length: Math.ceil(files.length / programsPerCore) }, () => new NativeCore());
  const coreOf = (program: number) => cores[program % cores.length] as NativeCore;
  for (const [program, { path }] of files.entries()) {
    const file = { name: path, data: readFileSync(path), isCompiled: false };
    const { bitcode } = await coreOf(program).call("prepare", { files: [file], minsize: needsMinsize });
    await coreOf(program).call("open", { bitcode }, String(program));
  }

  const programs = files.map((file) => `${file.package}/${file.name}`);
  const { generations } = recipes[problem];
  let turn: TrainingTurn = await coreOf(0).call("startTraining", { id: 0, problem, programs, generations });
  while (!turn.isDone) {
    const outcomes: JobOutcome[] = [];
    for (const { program, rollout } of turn.jobs) {
      const result = await coreOf(program).call(
        "rollout",
        { problem, rollout, policy: turn.candidate },
        String(program),
      );
      outcomes.push({ ticket: outcomes.length, result });
    }
    const known = turn.progress.evolution.length;
    turn = await coreOf(0).call("train", { id: 0, seconds: 0, outcomes });
    for (const { generation, phase, reward } of turn.progress.evolution.slice(known)) {
      announce(`${problem}, round ${generation} (${phase}): ${(100 * reward).toFixed(2)}% below the heuristic`);
    }
  }
  for (const core of cores) core.close();
  return turn.progress.policy as string;
}

runScript(async () => {
  await buildTargets("native", ["phasewalk-native"]);
  // Csmith's programs are nearly all dead code, which would teach nothing about real ones.
  const corpus = (await corpusFiles("training")).filter((file) => file.package !== "csmith");
  for (const problem of catalog.problems.filter(({ name }) => name === (process.argv[2] ?? name))) {
    const files = corpus.filter(({ instructions }) => instructions <= recipes[problem.name].mostInstructions);
    writeFileSync(join(checkout, `core/mlgo/policies/${problem.name}-1.policy`), await train(problem, files));
  }
});
