// The life of a worker: starting it, deadlines, cancelling, death and replacement.
//
// A busy worker cannot be interrupted, only ended. So a request either gets its answer or costs the worker, and the
// next request then starts a new one. The caller only says what the worker's messages mean:
//
//   const outcome = await worker.run<number>(request, {
//     deadline: 60,
//     onNews: (news, task) => ("sum" in news ? task.answer(news.sum) : task.fail(news.error)),
//   });
//   // { kind: "answered", answer: 42 }, or { kind: "timeout", seconds: 60 }, and so on.
import type { StartWorker, WorkerHandle } from "./platform.ts";
import { Queue } from "./queue.ts";

/** How a request ended. `failed` means that the worker reported a fault, and `died` that it went without a word. */
export type RequestOutcome<Answer> =
  | { kind: "answered"; answer: Answer }
  | { kind: "failed"; reason: string }
  | { kind: "died"; cause: string }
  | { kind: "timeout"; seconds: number }
  | { kind: "cancelled" };

/** The request that is under way. */
export interface Task<Answer> {
  answer(answer: Answer): void;
  fail(reason: string): void;
  /** Replaces the deadline with one that is this many seconds from now. */
  setDeadline(seconds: number): void;
}

export interface Supervision<News, Answer> {
  /** Called with each message from the worker, until the request ends. */
  onNews(news: News, task: Task<Answer>): void;
  /** The seconds from sending the request until it times out. Without it there is no limit. */
  deadline?: number;
  /** Aborting it cancels the request. */
  signal?: AbortSignal | undefined;
  /** A cancelled request may still finish within this time, which saves the worker and its caches. */
  cancelAfterMilliseconds?: number;
}

/** If this thread was itself held up, an answer that came in time may be unread at the deadline. This lets it in. */
const graceMilliseconds = 20;
/** A timer that is set for longer than this fires at once. */
const longestTimer = 2 ** 31 - 1;

/** One worker, which is started when it is needed and is given one request at a time. */
export class SupervisedWorker<Request, News> {
  readonly #start: StartWorker<Request, News>;
  readonly #queue = new Queue();
  #handle: WorkerHandle<Request> | undefined;
  #current: { onNews(news: News): void; end(outcome: RequestOutcome<never>): void } | undefined;

  constructor(start: StartWorker<Request, News>) {
    this.#start = start;
  }

  /** Starts the worker now, so that it is ready by the first request. */
  warmUp(): void {
    this.#livingHandle();
  }

  /** Sends the request once all earlier ones have ended. */
  run<Answer>(request: Request, supervision: Supervision<News, Answer>): Promise<RequestOutcome<Answer>> {
    return this.#queue.run(() => this.#runNow(request, supervision));
  }

  /** Ends the worker, and cancels the request that is under way. */
  end(): void {
    this.#current?.end({ kind: "cancelled" });
    this.#discardHandle();
  }

  #livingHandle(): WorkerHandle<Request> {
    if (this.#handle) return this.#handle;
    // Messages can still arrive from a worker that has been replaced, and must be ignored.
    const handle: WorkerHandle<Request> = this.#start(
      (news) => this.#handle === handle && this.#current?.onNews(news),
      (cause) => {
        if (this.#handle !== handle) return;
        this.#current?.end({ kind: "died", cause });
        this.#discardHandle();
      },
    );
    this.#handle = handle;
    return handle;
  }

  #discardHandle(): void {
    this.#handle?.end();
    this.#handle = undefined;
  }

  async #runNow<Answer>(request: Request, supervision: Supervision<News, Answer>): Promise<RequestOutcome<Answer>> {
    const { onNews, deadline, signal, cancelAfterMilliseconds } = supervision;
    if (signal?.aborted && !cancelAfterMilliseconds) return { kind: "cancelled" };
    const handle = this.#livingHandle();
    // This comes first because it throws if the request cannot be copied, and then there is nothing to undo.
    handle.send(request);
    handle.setBusy(true);

    return new Promise((resolve) => {
      let deadlineTimer: ReturnType<typeof setTimeout> | undefined;
      let cancelTimer: ReturnType<typeof setTimeout> | undefined;
      const current = {
        onNews: (news: News): void => onNews(news, task),
        end: (outcome: RequestOutcome<Answer>): void => {
          if (this.#current !== current) return;
          this.#current = undefined;
          clearTimeout(deadlineTimer);
          clearTimeout(cancelTimer);
          signal?.removeEventListener("abort", onAbort);
          handle.setBusy(false);
          if (outcome.kind !== "answered") this.#discardHandle();
          resolve(outcome);
        },
      };
      const task: Task<Answer> = {
        answer: (answer) => current.end({ kind: "answered", answer }),
        fail: (reason) => current.end({ kind: "failed", reason }),
        setDeadline(seconds) {
          const expire = (): void => {
            deadlineTimer = setTimeout(() => current.end({ kind: "timeout", seconds }), graceMilliseconds);
          };
          clearTimeout(deadlineTimer);
          deadlineTimer = setTimeout(expire, Math.min(seconds * 1000, longestTimer));
        },
      };
      function onAbort(): void {
        const cancel = (): void => current.end({ kind: "cancelled" });
        if (cancelAfterMilliseconds) cancelTimer = setTimeout(cancel, cancelAfterMilliseconds);
        else cancel();
      }

      this.#current = current;
      if (deadline !== undefined) task.setDeadline(deadline);
      if (signal?.aborted) onAbort();
      else signal?.addEventListener("abort", onAbort);
    });
  }
}

/** For requests that must not wait for each other. Each has a worker to itself, and a few are kept for later ones. */
export class ParallelWorkers<Request, News> {
  readonly #start: StartWorker<Request, News>;
  readonly #mostIdle: number;
  readonly #idle: SupervisedWorker<Request, News>[] = [];

  constructor(start: StartWorker<Request, News>, mostIdle: number) {
    this.#start = start;
    this.#mostIdle = mostIdle;
  }

  async run<Answer>(request: Request, supervision: Supervision<News, Answer>): Promise<RequestOutcome<Answer>> {
    const worker = this.#idle.shift() ?? new SupervisedWorker(this.#start);
    let outcome: RequestOutcome<Answer> | undefined;
    try {
      outcome = await worker.run(request, supervision);
      return outcome;
    } finally {
      if (outcome?.kind === "answered" && this.#idle.length < this.#mostIdle) this.#idle.push(worker);
      else worker.end();
    }
  }
}
