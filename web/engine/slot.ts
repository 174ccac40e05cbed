// A place in the pool. Its worker may be replaced at any time; callers see only their replies.
import type { Methods, Request, Result } from "./core.ts";
import { PhasewalkError } from "./errors.ts";
import { readAsset } from "./host.ts";
import type { Call } from "./instance.ts";
import { answerJob, isJob } from "./jobs.ts";
import type { ProgramChoice } from "./program.ts";
import { Queue } from "./queue.ts";
import { type Attempt, Supervisor } from "./supervisor.ts";
import { type Lacking, lacksData, type Reply, readReply } from "./values.ts";

/** All that a worker needs to open a program. */
export interface ProgramData {
  id: string;
  bitcode: Uint8Array;
  source: string;
  /** How it is run. */
  choice?: ProgramChoice;
}

export interface RunSettings {
  program?: ProgramData | undefined;
  /** Seconds for each pass. */
  deadline?: number | undefined;
  /** As in protocol.ts. */
  slice?: number;
  fresh?: boolean;
  /** Aborted once nobody waits for the replies. */
  unwanted?: AbortSignal;
  /** Told when a worker died through no fault of its call, which is then run again. */
  onRetry?: (message: string) => void;
}

export const defaultDeadline = 30;

function openCall({ id, bitcode, source }: ProgramData): Call {
  return { method: "open", request: "{}", program: id, blobs: [bitcode, source] };
}

/** The call that gives a worker what `reply` says it lacks. */
async function supplyCall(reply: Reply, program: ProgramData | undefined): Promise<Call> {
  const { kind, message: name }: { kind: Lacking["lack"]; message: string } = JSON.parse(reply.json).error;
  if (kind === "needs-program" && program) return openCall(program);
  if (isJob(name)) return answerJob(name, program?.choice);
  return { method: "addAsset", request: JSON.stringify({ name }), blobs: [await readAsset(name)] };
}

export class Slot {
  readonly #supervisor = new Supervisor();
  readonly #queue = new Queue();

  /** Starts the worker now, so that it is ready by the first call. */
  warmUp(): void {
    // The call that needs the worker reports any failure.
    this.#supervisor.start().catch(() => {});
  }

  /** Runs calls in order. At least the first gets a reply or a failure. */
  run(calls: Call[], settings: RunSettings = {}): Promise<Attempt> {
    return this.#queue.run(() => this.#runNow(calls, settings));
  }

  async #runNow(calls: Call[], settings: RunSettings): Promise<Attempt> {
    const { program, deadline = defaultDeadline, slice, fresh, onRetry, unwanted } = settings;
    const addressed = calls.map((call) => ({ ...call, program: program?.id }));
    const replies: Reply[] = [];
    let supplies = fresh && program ? [openCall(program)] : [];
    let lastRetried = -1;
    let end = calls.length;

    for (;;) {
      const work = { supplies, calls: addressed.slice(replies.length, end), slice, fresh };
      const attempt = await this.#supervisor.attempt(work, deadline, unwanted);
      replies.push(...attempt.replies);

      const last = attempt.replies.at(-1);
      if (last && lacksData(last)) {
        replies.pop();
        if (unwanted?.aborted) return { replies, failure: new PhasewalkError("It was stopped.", "timeout") };
        // What is lacking may be a link and a run, which use up a slice.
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
    settings: RunSettings & Pick<Call, "blobs"> = {},
  ): Promise<Result<Name>> {
    const { replies, failure } = await this.run(
      [{ method, request: JSON.stringify(request), blobs: settings.blobs }],
      settings,
    );
    if (!replies[0]) throw failure;
    return readReply(replies[0]);
  }
}
