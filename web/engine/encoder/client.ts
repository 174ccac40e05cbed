// The near side of encoder-worker.ts.
import { PhasewalkError } from "../errors.ts";
import { startWorker, type WorkerHandle } from "../platform.ts";
import { Queue } from "../queue.ts";
import type { jobs, Snapshot } from "./work.ts";

type Jobs = typeof jobs;
type ArgumentsOf<Job extends keyof Jobs> =
  Parameters<Jobs[Job]> extends [...infer Given, (now: Snapshot) => void] ? Given : Parameters<Jobs[Job]>;

export interface EncoderRequest {
  job: keyof Jobs;
  args: unknown[];
}

export type EncoderNews = { result: unknown } | { progress: unknown } | { error: string };

/** Does one job at a time. The worker starts with the first, and again after one that failed. */
export class EncoderWorker {
  readonly #queue = new Queue();
  #handle: WorkerHandle<EncoderRequest> | undefined;
  #onNews: ((news: EncoderNews) => void) | undefined;

  call<Job extends keyof Jobs>(
    job: Job,
    args: ArgumentsOf<Job>,
    onProgress?: (now: Snapshot) => void,
  ): Promise<ReturnType<Jobs[Job]>> {
    const run = (): Promise<unknown> =>
      new Promise((resolve, reject) => {
        this.#handle ??= this.#start();
        const handle = this.#handle;
        this.#onNews = (news) => {
          if ("progress" in news) return onProgress?.(news.progress as Snapshot);
          handle.setBusy(false);
          if ("result" in news) return resolve(news.result);
          this.end();
          reject(new PhasewalkError(`The encoder failed: ${news.error}`, "load"));
        };
        handle.setBusy(true);
        handle.send({ job, args });
      });
    return this.#queue.run(run) as Promise<ReturnType<Jobs[Job]>>;
  }

  /** A job under way is never answered. */
  end(): void {
    this.#handle?.end();
    this.#handle = undefined;
  }

  #start(): WorkerHandle<EncoderRequest> {
    const hear = (news: EncoderNews): unknown => this.#handle === started && this.#onNews?.(news);
    const started = startWorker<EncoderRequest, EncoderNews>(
      hear,
      (cause) => hear({ error: `its worker died: ${cause}.` }),
      "encoder-worker",
    );
    return started;
  }
}
