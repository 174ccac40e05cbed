// A slot is a place in the pool. Its worker may be replaced at any time, and callers see only their replies.
//
// A worker holds nothing but caches, so a new one may lack what a call needs. It then says so, and the slot supplies
// that and asks again:
//
//   slot: step                 worker: I lack the program
//   slot: open it, then step   worker: the step's result
//
// Data files, and the results of linking and running a program, reach the core in the same way.

import { Queue } from "../base/queue.ts";
import { answerJob, isJob } from "../execution/host-jobs.ts";
import type { Call } from "../protocol/calls.ts";
import { encodeCall } from "../protocol/calls.ts";
import type { Methods, Request, Result } from "../protocol/core.ts";
import { readAsset } from "../protocol/host.ts";
import { lacksData, type Reply, readLack, readReply } from "../protocol/values.ts";
import type { ProgramChoice } from "../source/program-choice.ts";
import { type Attempt, CoreWorker, stoppedError } from "./core-worker.ts";

/** All that a worker needs to open a program. */
export interface ProgramData {
  id: string;
  bitcode: Uint8Array;
  source: string;
  /** Its options, which say with what arguments and input it is run. */
  choice?: ProgramChoice;
}

export interface CallSettings {
  program?: ProgramData | undefined;
  /** The seconds that each pass may take. */
  deadline?: number | undefined;
  /** The worker comes back after the call in which this many milliseconds have passed. */
  slice?: number;
  /** Runs the calls in a new instance of the core, which has nothing in its caches. */
  fresh?: boolean;
  /** Aborted once nobody waits for the replies. */
  unwanted?: AbortSignal;
  /** Called when a worker died through no fault of its call, which is then run again. */
  onRetry?: (message: string) => void;
}

export const defaultDeadline = 30;

function openCall({ id, bitcode, source }: ProgramData): Call {
  return { ...encodeCall("open", {}, [bitcode, source]), program: id };
}

/** The call that gives a worker what `reply` says it lacks. */
async function supplyCall(reply: Reply, program: ProgramData | undefined): Promise<Call> {
  const { lack, name } = readLack(reply);
  if (lack === "needs-program" && program) return openCall(program);
  if (isJob(name)) return answerJob(name, program?.choice);
  return encodeCall("addAsset", { name }, [await readAsset(name)]);
}

export class Slot {
  readonly #worker = new CoreWorker();
  readonly #queue = new Queue();

  /** Starts the worker now, so that it is ready by the first call. */
  warmUp(): void {
    // A failure is ignored here, because the first call that needs the worker will report it.
    this.#worker.warmUp().catch(() => {});
  }

  /** Runs calls in order. At least the first gets a reply or a failure. */
  run(calls: Call[], settings: CallSettings = {}): Promise<Attempt> {
    return this.#queue.run(() => this.#runNow(calls, settings));
  }

  async #runNow(calls: Call[], settings: CallSettings): Promise<Attempt> {
    const { program, deadline = defaultDeadline, slice, fresh, onRetry, unwanted } = settings;
    const addressed = calls.map((call) => ({ ...call, program: program?.id }));
    const replies: Reply[] = [];
    let supplies = fresh && program ? [openCall(program)] : [];
    let lastRetried = -1;
    let end = calls.length;

    for (;;) {
      const work = { supplies, calls: addressed.slice(replies.length, end), slice, fresh };
      const attempt = await this.#worker.attempt(work, deadline, unwanted);
      replies.push(...attempt.replies);

      const last = attempt.replies.at(-1);
      if (last && lacksData(last)) {
        replies.pop();
        if (unwanted?.aborted) return { replies, failure: stoppedError() };
        // Supplying it may mean a link and a run, which use up the slice. So no further call is begun after it.
        if (slice !== undefined) end = replies.length + 1;
        supplies = [...(fresh ? supplies : []), await supplyCall(last, program)];
      } else if (attempt.failure?.kind === "worker" && lastRetried !== replies.length) {
        lastRetried = replies.length;
        onRetry?.(`${attempt.failure.message} Its work was done again on a new one.`);
      } else {
        return { ...attempt, replies };
      }
    }
  }

  async call<Name extends keyof Methods>(
    method: Name,
    request: Request<Name>,
    settings: CallSettings & Pick<Call, "blobs"> = {},
  ): Promise<Result<Name>> {
    const { replies, failure } = await this.run([encodeCall(method, request, settings.blobs)], settings);
    if (!replies[0]) throw failure;
    return readReply(replies[0]);
  }
}
