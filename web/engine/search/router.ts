// Carries a search's jobs from the coordinator to the evaluators, and their replies back. It knows nothing of any
// algorithm. The coordinator is the worker that runs the algorithm, and the evaluators are those that run passes.
//
// A search goes in turns, and a turn is taken whenever a batch comes back or progress is due:
//
//   router:        workers 0 and 1 are idle, and here are the replies to jobs 7 and 8
//   coordinator:   give jobs 9 and 10 to worker 0, and job 11 to worker 1
//
// The last turn brings the search's result in place of jobs.

import type { Program } from "../program/program.ts";
import { type Call, callOf, jobOutcome, type Reply } from "../protocol/calls.ts";
import type { FinishedBatch, Job, Turn } from "../protocol/messages.generated.ts";
import type { SearchProgress, SearchResult } from "../protocol/search-types.ts";
import { Dispatcher } from "../workers/dispatcher.ts";
import { coordinatorSlot, frontSlot } from "../workers/pool.ts";
import { type CallSettings, defaultDeadline, type Slot } from "../workers/slot.ts";
import type { CommonSearchOptions } from "./search-options.ts";

export interface Route extends Pick<CommonSearchOptions<SearchProgress>, "onProgress" | "onLog" | "signal"> {
  algorithm: string;
  options: object;
  program: Program;
  evaluators: Slot[];
  deadline: number;
  score: CallSettings["score"];
  /** When the search began, by `performance.now()`. */
  began: number;
  /** Messages about workers that died. They are added to the search's own warnings. */
  incidents: Set<string>;
}

/** A worker comes back this often, so that it can be given other work or none. */
const sliceMilliseconds = 40;
const progressMilliseconds = 100;

let lastId = 0;

function settingsFor(jobs: Job[], route: Route, isSearching: boolean, ended: AbortSignal): CallSettings {
  return {
    program: route.program,
    score: route.score,
    // Baselines and the final replay must finish, however slow they are.
    deadline: isSearching ? route.deadline : Math.max(route.deadline, 10 * defaultDeadline),
    slice: sliceMilliseconds,
    // The exported line is verified in a new instance, where no cache can make it look right.
    fresh: jobs.some((job) => job.needsFreshInstance),
    unwanted: ended,
    onRetry: (message) => route.incidents.add(message),
  };
}

/** Runs one search to its end. Throws UnmetNeed if the coordinator was lost on the way. */
export async function routeSearch(route: Route): Promise<SearchResult> {
  const { algorithm, options, evaluators, signal, incidents } = route;
  const id = ++lastId;
  const workers = evaluators.length;
  // The front slot comes last, at index `workers`. It is offered to the coordinator only as a last resort.
  const dispatcher = new Dispatcher<Call<"doJob">, Reply<"doJob">, CallSettings>([...evaluators, frontSlot]);
  const finished: FinishedBatch[] = [];
  let isSearching = false;
  let hasSearched = false;
  const ended = new AbortController();
  let lastProgress = -Infinity;
  const withIncidents = <Report extends { warnings: string[] }>(report: Report): Report => ({
    ...report,
    warnings: [...report.warnings, ...incidents],
  });

  const ticker = setInterval(dispatcher.wake, progressMilliseconds);
  signal?.addEventListener("abort", dispatcher.wake);
  try {
    await coordinatorSlot.call("startSearch", {
      id,
      algorithm,
      options,
      workers,
      isIr: route.program.source === "",
      backEnd: route.program.backEnd,
      instructions: route.program.instructions,
      hasOwnReward: route.score !== undefined,
    });
    for (;;) {
      const changed = dispatcher.nextChange();
      const idle = dispatcher.idle.filter((worker) => worker < workers);
      const now = performance.now();
      const wantsProgress = !!route.onProgress && now - lastProgress >= progressMilliseconds * 0.9;
      const turn: Turn = await coordinatorSlot.call("exchange", {
        id,
        seconds: (now - route.began) / 1000,
        // After a stop the evaluators may be in the middle of a pass, so the front slot helps out.
        idle: idle.length === 0 && hasSearched && !isSearching ? [workers] : idle,
        finished: finished.splice(0),
        stop: signal?.aborted ?? false,
        wantsProgress,
      });

      for (const line of turn.log) route.onLog?.(line);
      const { report } = turn;
      if (report?.phase === "done")
        return withIncidents({ ...(report as SearchResult), seconds: (performance.now() - route.began) / 1000 });
      const hasJustEnded = isSearching && !turn.isSearching;
      isSearching = turn.isSearching;
      hasSearched ||= isSearching;
      for (const { worker, jobs } of turn.batches) {
        const calls = jobs.map((job) => callOf("doJob", job));
        dispatcher.handOut(worker, calls, settingsFor(jobs, route, isSearching, ended.signal), (results) => {
          const outcomes = results.map((result, index) => jobOutcome((jobs[index] as Job).ticket, result));
          finished.push({ worker, outcomes, unreached: jobs.slice(results.length) });
        });
      }
      if (report) {
        lastProgress = now;
        route.onProgress?.(withIncidents(report));
      }
      if (!turn.wantsTurn && !hasJustEnded) await changed;
      dispatcher.throwIfFaulty();
    }
  } finally {
    clearInterval(ticker);
    ended.abort();
    signal?.removeEventListener("abort", dispatcher.wake);
    await coordinatorSlot.call("endSearch", { id }).catch(() => {});
  }
}
