// Sends jobs to the encoder's worker. encoder-worker.ts is the other end.

import { PhasewalkError } from "../base/errors.ts";
import { engineWorker } from "../base/platform.ts";
import { SupervisedWorker } from "../base/supervised-worker.ts";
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
  readonly #worker = new SupervisedWorker(engineWorker<EncoderRequest, EncoderNews>("encoder-worker"));

  /** If `signal` is aborted, this rejects with its reason. */
  async call<Job extends keyof Jobs>(
    job: Job,
    args: ArgumentsOf<Job>,
    { onProgress, signal }: { onProgress?: (now: Snapshot) => void; signal?: AbortSignal | undefined } = {},
  ): Promise<ReturnType<Jobs[Job]>> {
    const request = { job, args };
    const outcome = await this.#worker.run(request, {
      signal,
      onNews(news, task) {
        if ("progress" in news) onProgress?.(news.progress as Snapshot);
        else if ("result" in news) task.answer(news.result);
        else task.fail(news.error);
      },
    });
    if (outcome.kind === "answered") return outcome.answer as ReturnType<Jobs[Job]>;
    if (outcome.kind === "failed") throw new PhasewalkError(`The encoder failed: ${outcome.reason}`, "load");
    if (outcome.kind === "died")
      throw new PhasewalkError(`The encoder failed: its worker died: ${outcome.cause}.`, "load");
    throw signal?.reason;
  }

  end(): void {
    this.#worker.end();
  }
}
