// Carries a trainer's rollouts to the workers, and their replies back. The algorithm is core/mlgo/training/trainer.h.

import { catalog } from "./catalog.ts";
import { checkCount, refuseUnknown } from "./checks.ts";
import { PhasewalkError } from "./errors.ts";
import { checkPolicy, compilationDeadline, findProblem, openForProblem } from "./mlgo.ts";
import type { TrainingTurn } from "./mlgo-core.ts";
import type { TrainingProgress, TrainOptions } from "./mlgo-types.ts";
import { coordinatorSlot, defaultWorkers, evaluatorSlots, mostWorkers } from "./pool.ts";
import type { Program } from "./program.ts";
import type { Slot } from "./slot.ts";

const defaultSeconds = 60;
const progressMilliseconds = 250;

let lastId = 0;

interface Round {
  problem: string;
  programs: Program[];
  slots: Slot[];
  ended: AbortSignal;
  onReply(): void;
}

/** Resolves with each job's reply as its worker wrote it. Once the run has ended, some are missing. */
async function runJobs({ jobs, candidate }: TrainingTurn, round: Round): Promise<string[]> {
  const { problem, programs, ended } = round;
  const replies: string[] = [];
  const waiting = jobs.entries();
  async function work(slot: Slot): Promise<void> {
    for (const [index, { program, rollout }] of waiting) {
      if (ended.aborted) return;
      const attempt = await slot.run(
        [{ method: "rollout", request: JSON.stringify({ problem, rollout }), blobs: [candidate] }],
        { program: programs[program], deadline: compilationDeadline, unwanted: ended },
      );
      replies[index] = attempt.replies[0]?.json ?? JSON.stringify({ error: { message: attempt.failure?.message } });
      round.onReply();
    }
  }
  await Promise.all(round.slots.map(work));
  return replies;
}

/** Trains a policy, and resolves with the last progress, which holds the best one. */
export async function trainPolicy(options: TrainOptions): Promise<TrainingProgress> {
  const { problem: name, programs: choices, resume, generations, probes, seed, signal, onProgress, ...rest } = options;
  const {
    seconds = generations === undefined ? defaultSeconds : Infinity,
    workers = defaultWorkers,
    ...unknown
  } = rest;
  refuseUnknown(unknown);
  if (!(seconds > 0)) throw new PhasewalkError(`The option seconds takes a number above 0, not '${seconds}'.`);
  for (const [option, count] of Object.entries({ generations, probes, seed })) checkCount(option, count);
  checkCount("workers", workers, 1, mostWorkers);
  const problem = findProblem(name);
  const bundled = catalog.benchmarks.filter(({ file }) => file.endsWith(".c")).map(({ name }) => ({ benchmark: name }));
  const programs = await Promise.all((choices ?? bundled).map((choice) => openForProblem(problem, choice)));

  const id = ++lastId;
  const began = performance.now();
  const elapsed = (): number => (performance.now() - began) / 1000;
  let turn = await coordinatorSlot.call(
    "startTraining",
    { id, problem: problem.name, programs: programs.map(({ name }) => name), seed, generations, probes },
    { blobs: checkPolicy(resume) },
  );
  let replied = 0;
  const progress = (): TrainingProgress => ({
    ...turn.progress,
    compilations: turn.progress.compilations + replied,
    seconds: elapsed(),
  });

  const timeUp = new AbortController();
  const ended = timeUp.signal;
  // AbortSignal.any would need Safari 17.4.
  signal?.addEventListener("abort", () => timeUp.abort(), { signal: ended });
  if (signal?.aborted) timeUp.abort();
  const ticker = setInterval(
    () => (elapsed() >= seconds ? timeUp.abort() : onProgress?.(progress())),
    progressMilliseconds,
  );
  const round = { problem: problem.name, programs, slots: evaluatorSlots(workers), ended, onReply: () => replied++ };
  try {
    while (!turn.isDone) {
      const blobs = await runJobs(turn, round);
      if (ended.aborted) break;
      turn = await coordinatorSlot.call("train", { id, seconds: elapsed() }, { blobs });
      replied = 0;
      onProgress?.(progress());
    }
    return progress();
  } finally {
    clearInterval(ticker);
    timeUp.abort();
    await coordinatorSlot.call("endTraining", { id }).catch(() => {});
  }
}
