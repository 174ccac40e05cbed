// The pool's side of a worker that holds the core. worker.ts is the other side.
//
// The worker names each pass before it runs it. That renews the deadline, and tells which pass to blame if LLVM then
// aborts or hangs.
//
// A worker may start before the rest of a split module has arrived. A call of a function that it lacks aborts like any
// other, so such a worker's abort proves nothing, and the work is done again once the rest is there.
import { PhasewalkError } from "../base/errors.ts";
import { engineWorker } from "../base/platform.ts";
import { type RequestOutcome, SupervisedWorker } from "../base/supervised-worker.ts";
import type { MethodName, Reply } from "../protocol/calls.ts";
import type { FromWorker, ToWorker, Work } from "./messages.ts";
import { compiledParts } from "./module.ts";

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
  /** The way to the worker that was started last, and the modules that it has been sent. */
  #send: ((message: ToWorker) => void) | undefined;
  #sent = new Set<WebAssembly.Module>();
  readonly #mayStartEarly: boolean;
  readonly #worker = new SupervisedWorker<ToWorker, FromWorker>((onNews, onDeath) => {
    const handle = engineWorker<ToWorker, FromWorker>("worker")(onNews, onDeath);
    this.#send = handle.send;
    this.#sent = new Set();
    return handle;
  });

  /** Only a worker that holds nothing but caches may start without the rest of its module. */
  constructor(holdsOnlyCaches: boolean) {
    this.#mayStartEarly = holdsOnlyCaches;
  }

  /** Starts the worker if need be. */
  start(): void {
    this.#worker.warmUp();
  }

  /** Starts the worker if need be, and gives it what it lacks of the back end's module, as far as that is there. */
  async warmUp(backEnd: string, needsRest = !this.#mayStartEarly): Promise<{ lacksRest: boolean }> {
    const { parts, lacksRest } = await compiledParts(backEnd, needsRest);
    this.start();
    for (const [index, module] of parts.entries()) {
      if (!this.#sent.has(module)) this.#send?.({ backEnd, module, isRest: index > 0 });
      this.#sent.add(module);
    }
    return { lacksRest };
  }

  /** `deadline` is the seconds that each pass may take. */
  async attempt(work: Work, deadline: number, unwanted?: AbortSignal): Promise<Attempt> {
    const { lacksRest } = await this.warmUp(work.backEnd);
    const attempt = await this.#run(work, deadline, unwanted);
    if (!lacksRest || attempt.failure?.kind !== "abort") return attempt;
    await this.warmUp(work.backEnd, true);
    return this.#run(work, deadline, unwanted);
  }

  async #run(work: Work, deadline: number, unwanted?: AbortSignal): Promise<Attempt> {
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
