// The messages between the pool and a worker.
import type { Call, Reply } from "../protocol/calls.ts";

export interface Work {
  /** These calls run first, to give the instance what it lacks. They get no reply. */
  supplies: Call[];
  calls: Call[];
  /** Stop after the call in which this many milliseconds have passed. */
  slice?: number | undefined;
  /** Use a new instance, and throw it away afterwards. */
  fresh?: boolean | undefined;
}

/** The first message to a worker brings the compiled module, and each later one brings work. */
export type ToWorker = { module: WebAssembly.Module } | Work;

/**
 * Each message brings the replies that are new since the last message. A worker sends one before every pass. So if
 * it then hangs or dies, the pool knows which pass it was running, and has every reply that it finished.
 */
export type FromWorker = { replies: Reply[] } & ({ running: string } | { aborted: string } | { finished: true });
