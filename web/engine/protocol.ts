// The messages between the pool and a worker.
import type { Call } from "./instance.ts";
import type { Reply } from "./values.ts";

export interface Work {
  /** Run first, to give the instance what it lacks. They get no reply. */
  supplies: Call[];
  calls: Call[];
  /** Stop after the call in which this many milliseconds have passed. */
  slice?: number | undefined;
  /** Use a new instance, and throw it away afterwards. */
  fresh?: boolean | undefined;
}

/** The compiled module comes first, and once. */
export type ToWorker = { module: WebAssembly.Module } | Work;

/**
 * Each message brings the replies since the last. A worker speaks before every pass, so the pool
 * knows what it was running, and has all that it finished, if it never speaks again.
 */
export type FromWorker = { replies: Reply[] } & ({ running: string } | { aborted: string } | { finished: true });
