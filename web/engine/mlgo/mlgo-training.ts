// Carries a trainer's rollouts to the workers, and their replies back. The algorithm is core/mlgo/training/trainer.h.

import { PhasewalkError } from "../base/errors.ts";
import { checkCount, refuseUnknown } from "../base/option-checks.ts";
import type { Program } from "../program/program.ts";
import { type Call, callOf, jobOutcome, type Reply } from "../protocol/calls.ts";
import { catalog } from "../protocol/catalog.ts";
import type { JobOutcome, TrainingTurn } from "../protocol/messages.generated.ts";
import type { TrainingProgress } from "../protocol/mlgo-types.ts";
import { Dispatcher } from "../workers/dispatcher.ts";
import { coordinatorSlot, defaultWorkers, evaluatorSlots, mostWorkers } from "../workers/pool.ts";
import type { CallSettings, Slot } from "../workers/slot.ts";
import { checkPolicy, compilationDeadline, findProblem, openForProblem } from "./mlgo.ts";
import type { TrainOptions } from "./mlgo-options.ts";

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

/** Resolves with each job's outcome. Once the run has ended, some are missing. */
async function runJobs({ jobs, candidate }: TrainingTurn, round: Round): Promise<JobOutcome[]> {
  const { problem, programs, ended } = round;
  const outcomes: JobOutcome[] = [];
  await new Dispatcher<Call<"rollout">, Reply<"rollout">, CallSettings>(round.slots).runAll({
    jobs,
    // A rollout is a whole compilation, and the next one may be of another program.
    largestShare: 1,
    signal: ended,
    batchOf: ([{ program, rollout }]) => ({
      calls: [callOf("rollout", { problem, rollout, policy: candidate })],
      settings: { program: programs[program], deadline: compilationDeadline, unwanted: ended },
    }),
    onResult(index, result) {
      outcomes[index] = jobOutcome(index, result);
      round.onReply();
    },
  });
  return outcomes;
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
  let turn = await coordinatorSlot.call("startTraining", {
    id,
    problem: problem.name,
    programs: programs.map(({ name }) => name),
    seed,
    generations,
    probes,
    resume: checkPolicy(resume),
  });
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
      const outcomes = await runJobs(turn, round);
      if (ended.aborted) break;
      turn = await coordinatorSlot.call("train", { id, seconds: elapsed(), outcomes });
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
