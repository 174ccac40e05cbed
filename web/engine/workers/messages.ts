// The messages between the pool and a worker.
import type { Call, Reply } from "../protocol/calls.ts";

export interface Work {
  /** A worker has one instance of the core for each back end that it has been asked to use. */
  backEnd: string;
  /** These calls run first, to give the instance what it lacks. They get no reply. */
  supplies: Call[];
  calls: Call[];
  /** Stop after the call in which this many milliseconds have passed. */
  slice?: number | undefined;
  /** Use a new instance, and throw it away afterwards. */
  fresh?: boolean | undefined;
  /** QuickJS. It comes with the supplies for a program that has passes of its own. */
  interpreter?: WebAssembly.Module | undefined;
}

/** A back end's compiled module comes once, before the first work for it. The rest of a split one may come later. */
export type ToWorker = { backEnd: string; module: WebAssembly.Module; isRest: boolean } | Work;

/**
 * Each message brings the replies that are new since the last message. A worker sends one before every pass. So if
 * it then hangs or dies, the pool knows which pass it was running, and has every reply that it finished.
 */
export type FromWorker = { replies: Reply[] } & ({ running: string } | { aborted: string } | { finished: true });
