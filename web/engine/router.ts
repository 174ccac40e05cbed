// Carries a search's jobs from the coordinator to the evaluators, and their replies back. It knows
// nothing of any algorithm.
import type { Batch, Job, Turn } from "./core.ts";
import { coordinatorSlot, frontSlot } from "./pool.ts";
import type { Program } from "./program.ts";
import type { CommonSearchOptions, SearchProgress, SearchResult } from "./search-types.ts";
import { defaultDeadline, type Slot } from "./slot.ts";

export interface Route extends Pick<CommonSearchOptions<SearchProgress>, "onProgress" | "onLog" | "signal"> {
  algorithm: string;
  options: object;
  program: Program;
  evaluators: Slot[];
  deadline: number;
  /** From `performance.now()`. */
  began: number;
  /** What befell the workers, to go with the search's own warnings. */
  incidents: Set<string>;
}

/** A worker comes back this often, so that it can be given other work or none. */
const sliceMilliseconds = 40;
const progressMilliseconds = 100;

let lastId = 0;

async function runBatch(
  slot: Slot,
  jobs: Job[],
  route: Route,
  isSearching: boolean,
  ended: AbortSignal,
): Promise<Batch["jobs"]> {
  const { replies, failure } = await slot.run(jobs, {
    program: route.program,
    // Baselines and the final replay must finish, however slow they are.
    deadline: isSearching ? route.deadline : Math.max(route.deadline, 10 * defaultDeadline),
    slice: sliceMilliseconds,
    fresh: jobs[0]?.method === "export",
    unwanted: ended,
    onRetry: (message) => route.incidents.add(message),
  });
  const texts = replies.map(({ json }) => json);
  if (failure) texts.push(JSON.stringify({ error: { message: failure.message } }));
  return jobs.map((job, index) => (texts[index] ? { ticket: job.ticket, reply: texts[index] } : job));
}

/** Runs one search to its end. Throws Lacking if the coordinator was lost on the way. */
export async function routeSearch(route: Route): Promise<SearchResult> {
  const { algorithm, options, evaluators, signal, incidents } = route;
  const id = ++lastId;
  const workers = evaluators.length;
  const idle = new Set(evaluators.keys());
  const finished: Batch[] = [];
  let fault: unknown;
  let wake = (): void => {};
  let isSearching = false;
  let hasSearched = false;
  const ended = new AbortController();
  let lastProgress = -Infinity;
  const withIncidents = <Report extends { warnings: string[] }>(report: Report): Report => ({
    ...report,
    warnings: [...report.warnings, ...incidents],
  });

  const onWake = (): void => wake();
  const ticker = setInterval(onWake, progressMilliseconds);
  signal?.addEventListener("abort", onWake);
  try {
    await coordinatorSlot.call("startSearch", { id, algorithm, options, workers });
    for (;;) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const now = performance.now();
      const wantsProgress = !!route.onProgress && now - lastProgress >= progressMilliseconds * 0.9;
      const turn: Turn = await coordinatorSlot.call("exchange", {
        id,
        workers,
        seconds: (now - route.began) / 1000,
        // After a stop the evaluators may be in the middle of a pass, so the front slot helps out.
        idle: idle.size === 0 && hasSearched && !isSearching ? [workers] : [...idle],
        finished: finished.splice(0),
        stop: signal?.aborted ?? false,
        wantsProgress,
      });

      for (const line of turn.log) route.onLog?.(line);
      if (turn.result) return withIncidents({ ...turn.result, seconds: (performance.now() - route.began) / 1000 });
      const hasJustEnded = isSearching && !turn.isSearching;
      isSearching = turn.isSearching;
      hasSearched ||= isSearching;
      for (const { worker, jobs } of turn.batches ?? []) {
        idle.delete(worker);
        runBatch(evaluators[worker] ?? frontSlot, jobs, route, isSearching, ended.signal)
          .then((done) => {
            finished.push({ worker, jobs: done });
            if (worker < workers) idle.add(worker);
          })
          .catch((error: unknown) => {
            fault = error;
          })
          .finally(onWake);
      }
      if (turn.progress) {
        lastProgress = now;
        route.onProgress?.(withIncidents(turn.progress));
      }
      if (!turn.wantsTurn && !hasJustEnded) await woken;
      if (fault) throw fault;
    }
  } finally {
    clearInterval(ticker);
    ended.abort();
    signal?.removeEventListener("abort", onWake);
    await coordinatorSlot.call("endSearch", { id }).catch(() => {});
  }
}
