// Watching over one worker: it is started on demand, and ended when it aborts or meets its deadline.
import { PhasewalkError } from "./errors.ts";
import { compiledModule } from "./module.ts";
import { startWorker, type WorkerHandle } from "./platform.ts";
import type { FromWorker, Work } from "./protocol.ts";
import type { Reply } from "./values.ts";

export interface Attempt {
  /** Of the first calls, in order. */
  replies: Reply[];
  /** Why the call after those has none, if it cost the worker. */
  failure?: PhasewalkError;
}

/** Long enough to read the messages that arrived while this thread was itself held up. */
const graceMilliseconds = 20;
/** For what comes before the first pass, which may be the worker's own start. */
const startMilliseconds = 120_000;
/** Work that nobody wants may finish within this, which saves its worker's caches. */
const unwantedMilliseconds = 250;
const longestTimer = 2 ** 31 - 1;

export class Supervisor {
  #worker: WorkerHandle | undefined;
  #listener: ((news: FromWorker | { died: string }) => void) | undefined;

  async start(): Promise<WorkerHandle> {
    const module = await compiledModule();
    if (this.#worker) return this.#worker;
    const worker: WorkerHandle = startWorker(
      (message) => this.#worker === worker && this.#listener?.(message),
      (died) => {
        if (this.#worker !== worker) return;
        this.#endWorker();
        this.#listener?.({ died });
      },
    );
    worker.send({ module });
    this.#worker = worker;
    return worker;
  }

  #endWorker(): void {
    this.#worker?.end();
    this.#worker = undefined;
  }

  /** Runs one piece of work at a time. `deadline` is in seconds, for each pass. */
  async attempt(work: Work, deadline: number, unwanted?: AbortSignal): Promise<Attempt> {
    const worker = await this.start();
    return new Promise((resolve) => {
      const replies: Reply[] = [];
      let running: string | undefined;
      let timer: ReturnType<typeof setTimeout>;
      let lastChance: ReturnType<typeof setTimeout>;
      const giveUp = (): void => {
        lastChance = setTimeout(() => finish(new PhasewalkError("It was stopped.", "timeout")), unwantedMilliseconds);
      };

      const finish = (failure?: PhasewalkError): void => {
        clearTimeout(timer);
        clearTimeout(lastChance);
        unwanted?.removeEventListener("abort", giveUp);
        this.#listener = undefined;
        worker.setBusy(false);
        if (failure) this.#endWorker();
        resolve(failure ? { replies, failure } : { replies });
      };
      const allow = (milliseconds: number): void => {
        const message = `${running ?? "LLVM"} ran past its deadline of ${milliseconds / 1000} s, and was stopped.`;
        const expire = (): void => {
          timer = setTimeout(() => finish(new PhasewalkError(message, "timeout")), graceMilliseconds);
        };
        clearTimeout(timer);
        timer = setTimeout(expire, Math.min(milliseconds, longestTimer));
      };

      this.#listener = (news) => {
        if ("died" in news) {
          const during = running ? ` while running ${running}` : "";
          return finish(new PhasewalkError(`A worker died${during}: ${news.died}.`, "worker"));
        }
        replies.push(...news.replies);
        if ("finished" in news) return finish();
        if ("aborted" in news)
          return finish(new PhasewalkError(`${running ?? "LLVM"} aborted: ${news.aborted}`, "abort"));
        running = news.running;
        allow(deadline * 1000);
      };
      if (unwanted?.aborted) giveUp();
      else unwanted?.addEventListener("abort", giveUp);
      allow(startMilliseconds);
      worker.setBusy(true);
      worker.send(work);
    });
  }
}
