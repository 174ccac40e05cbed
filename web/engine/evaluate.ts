// Scoring many sequences at once, on the workers that searches use.

import { catalog, requireByName } from "./catalog.ts";
import { checkDeadline } from "./checks.ts";
import { type OpenChoice, openProgram } from "./open-program.ts";
import { defaultWorkers, evaluatorSlots } from "./pool.ts";
import { deadlineFor } from "./search.ts";
import { parseSequences } from "./sequence.ts";
import type { Slot } from "./slot.ts";
import { type Reply, readReply } from "./values.ts";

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

/** A slot takes its callers in turn, so a search gets the worker back this soon. */
const sliceMilliseconds = 20;
const largestShare = 32;

function readEvaluation(reply: Reply): Evaluation {
  try {
    const { cost, fingerprint } = readReply<{ cost: number; fingerprint: string }>(reply);
    return { cost, fingerprint };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

/** Resolves with a result for each sequence, in order. Those that the signal cut off are undefined. */
export async function evaluateAll(options: EvaluateOptions): Promise<(Evaluation | undefined)[]> {
  const { reward = catalog.defaultReward, signal, onResult } = options;
  const { cost } = requireByName(catalog.rewards, "reward", reward);
  const [program, sequences] = await Promise.all([openProgram(options, reward), parseSequences(options.sequences)]);
  const { deadline = deadlineFor(program.instructions) } = options;
  checkDeadline(deadline);

  const results: (Evaluation | undefined)[] = sequences.map(() => undefined);
  const slots = evaluatorSlots(defaultWorkers);
  let handedOut = 0;
  let isOver = signal?.aborted ?? false;

  async function work(slot: Slot): Promise<void> {
    while (handedOut < sequences.length && !isOver) {
      // Shares shrink towards the end, so that the workers finish together.
      let next = handedOut;
      handedOut += Math.min(largestShare, Math.ceil((sequences.length - next) / (2 * slots.length)));
      const end = handedOut;
      while (next < end && !isOver) {
        const calls = sequences
          .slice(next, end)
          .map((steps) => ({ method: "evaluate", request: JSON.stringify({ steps, cost }) }));
        const { replies, failure } = await slot.run(calls, { program, deadline, slice: sliceMilliseconds });
        for (const result of [...replies.map(readEvaluation), ...(failure ? [{ error: failure.message }] : [])]) {
          if (isOver) return;
          results[next] = result;
          onResult?.(next, result);
          next++;
        }
      }
    }
  }

  return new Promise((resolve, reject) => {
    const finish = (): void => {
      isOver = true;
      signal?.removeEventListener("abort", finish);
      resolve(results);
    };
    signal?.addEventListener("abort", finish);
    Promise.all(slots.map(work)).catch(reject).finally(finish);
  });
}
