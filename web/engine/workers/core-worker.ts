// The pool's side of a worker that holds the core. worker.ts is the other side.
//
// The worker names each pass before it runs it. That renews the deadline, and tells which pass to blame if LLVM then
// aborts or hangs.
import { PhasewalkError } from "../base/errors.ts";
import { engineWorker } from "../base/platform.ts";
import { type RequestOutcome, SupervisedWorker } from "../base/supervised-worker.ts";
import type { MethodName, Reply } from "../protocol/calls.ts";
import type { FromWorker, ToWorker, Work } from "./messages.ts";
import { compiledModule } from "./module.ts";

export interface Attempt<Name extends MethodName = MethodName> {
  /** The replies to the first calls, in order. */
  replies: Reply<Name>[];
  /** Why the next call has no reply, if that call cost the worker. */
  failure?: PhasewalkError;
}

/** The deadline for all that comes before the first pass, which may include the worker's own start. */
const startSeconds = 120;
/** Work that nobody wants any more may finish within this time, which saves its worker's caches. */
const unwantedMilliseconds = 250;

export function stoppedError(): PhasewalkError {
  return new PhasewalkError("It was stopped.", "timeout");
}

function failureOf(outcome: RequestOutcome<void>, pass: string | undefined): PhasewalkError | undefined {
  const culprit = pass ?? "LLVM";
  switch (outcome.kind) {
    case "answered":
      return undefined;
    case "failed":
      return new PhasewalkError(`${culprit} aborted: ${outcome.reason}`, "abort", pass);
    case "died":
      return new PhasewalkError(`A worker died${pass ? ` while running ${pass}` : ""}: ${outcome.cause}.`, "worker");
    case "timeout":
      return new PhasewalkError(
        `${culprit} ran past its deadline of ${outcome.seconds} s, and was stopped.`,
        "timeout",
        pass,
      );
    case "cancelled":
      return stoppedError();
  }
}

export class CoreWorker {
  /** The way to the worker that was started last, and the back ends whose modules it has been sent. */
  #send: ((message: ToWorker) => void) | undefined;
  #sent = new Set<string>();
  readonly #worker = new SupervisedWorker<ToWorker, FromWorker>((onNews, onDeath) => {
    const handle = engineWorker<ToWorker, FromWorker>("worker")(onNews, onDeath);
    this.#send = handle.send;
    this.#sent = new Set();
    return handle;
  });

  /** Starts the worker if need be, and gives it the back end's module unless it has that. */
  async warmUp(backEnd: string): Promise<void> {
    const module = await compiledModule(backEnd);
    this.#worker.warmUp();
    if (!this.#sent.has(backEnd)) this.#send?.({ backEnd, module });
    this.#sent.add(backEnd);
  }

  /** `deadline` is the seconds that each pass may take. */
  async attempt(work: Work, deadline: number, unwanted?: AbortSignal): Promise<Attempt> {
    await this.warmUp(work.backEnd);
    const replies: Reply[] = [];
    let pass: string | undefined;
    const outcome = await this.#worker.run<void>(work, {
      deadline: startSeconds,
      signal: unwanted,
      cancelAfterMilliseconds: unwantedMilliseconds,
      onNews(news, task) {
        replies.push(...news.replies);
        if ("finished" in news) return task.answer();
        if ("aborted" in news) return task.fail(news.aborted);
        pass = news.running;
        task.setDeadline(deadline);
      },
    });
    const failure = failureOf(outcome, pass);
    return failure ? { replies, failure } : { replies };
  }
}
