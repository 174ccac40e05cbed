// Scoring many sequences at once, on the workers that searches use.

import { checkDeadline } from "../base/option-checks.ts";
import { type OpenChoice, openProgram } from "../program/open-program.ts";
import { parseSequences } from "../program/sequence.ts";
import { type Call, callOf, type Reply, resultOf } from "../protocol/calls.ts";
import { catalog, requireByName } from "../protocol/catalog.ts";
import { refuseAllButChoice } from "../source/program-choice.ts";
import { Dispatcher, type JobResult } from "../workers/dispatcher.ts";
import { defaultWorkers, evaluatorSlots } from "../workers/pool.ts";
import type { CallSettings } from "../workers/slot.ts";
import { deadlineFor } from "./search.ts";

/** The count that the reward measures and the state's fingerprint, or why a pass failed. */
export type Evaluation = { cost: number; fingerprint: string } | { error: string };

export interface EvaluateOptions extends OpenChoice {
  /** Each runs from the start. Neighbours that begin alike share that work. */
  sequences: string[][];
  reward?: string | undefined;
  /** The seconds that one pass may take before its sequence counts as failed. */
  deadline?: number | undefined;
  /** Aborting it resolves at once, with what is known. */
  signal?: AbortSignal | undefined;
  /** Called as each result comes in, in any order. */
  onResult?: ((index: number, result: Evaluation) => void) | undefined;
}

/** Callers of a slot take turns. Short turns mean that a search which shares the worker never waits long for it. */
const sliceMilliseconds = 20;
const largestShare = 32;

function readEvaluation(result: JobResult<Reply<"evaluate">>): Evaluation {
  if ("failure" in result) return { error: result.failure.message };
  try {
    const { cost, fingerprint } = resultOf(result.reply);
    return { cost, fingerprint };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

/** Resolves with a result for each sequence, in order. Those that the signal cut off are undefined. */
export async function evaluateAll(options: EvaluateOptions): Promise<(Evaluation | undefined)[]> {
  const { reward = catalog.defaultReward, sequences: texts, deadline: given, signal, onResult, ...choice } = options;
  refuseAllButChoice(choice);
  const { cost } = requireByName(catalog.rewards, "reward", reward);
  const [program, sequences] = await Promise.all([openProgram(choice, reward), parseSequences(texts)]);
  const deadline = given ?? deadlineFor(program.instructions);
  checkDeadline(deadline);

  const results: (Evaluation | undefined)[] = sequences.map(() => undefined);
  await new Dispatcher<Call<"evaluate">, Reply<"evaluate">, CallSettings>(evaluatorSlots(defaultWorkers)).runAll({
    jobs: sequences,
    largestShare,
    signal,
    batchOf: (share) => ({
      calls: share.map((steps) => callOf("evaluate", { steps, cost })),
      settings: { program, deadline, slice: sliceMilliseconds },
    }),
    onResult(index, result) {
      const evaluation = readEvaluation(result);
      results[index] = evaluation;
      onResult?.(index, evaluation);
    },
  });
  return results;
}
