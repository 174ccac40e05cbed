// Starting searches. The algorithms are in core/search.

import { catalog, requireByName } from "./catalog.ts";
import { checkCount, checkDeadline } from "./checks.ts";
import { PhasewalkError } from "./errors.ts";
import { coordinatorSlot, defaultWorkers, evaluatorSlots, mostWorkers } from "./pool.ts";
import { loadProgram, splitChoice } from "./program.ts";
import { type Route, routeSearch } from "./router.ts";
import type {
  CommonSearchOptions,
  ExploreOptions,
  ExploreResult,
  MinimiseOptions,
  Rejected,
  SearchOptions,
  SearchProgress,
  SearchResult,
} from "./search-types.ts";
import { defaultDeadline } from "./slot.ts";
import { alsoRunMain } from "./validate.ts";
import { Lacking } from "./values.ts";

const mostRestarts = 20;

/** Far less than an episode's, but enough for -Oz on a slow machine. */
export function deadlineFor(instructions: number): number {
  return Math.max(5, Math.ceil(instructions / 1000));
}

/** Runs one search, again if its coordinator dies. */
async function routeToEnd(route: Route): Promise<SearchResult> {
  for (let restarts = 0; ; restarts++) {
    try {
      return await routeSearch(route);
    } catch (error) {
      if (!(error instanceof Lacking)) throw error;
      if (restarts === mostRestarts) throw new PhasewalkError("The search's coordinator keeps dying.", "worker");
      // Searches are deterministic and the evaluators keep their caches, so this catches up quickly.
      route.incidents.add("The worker that coordinated the search died. The search was started again on a new one.");
    }
  }
}

/**
 * Searches, and runs the answer's `main`. That can find what the checker cannot, such as a fault of the back end, and
 * then the search is made again without the step that is to blame.
 */
async function searchUntilMainAgrees(route: Route, exclude: string | string[] = []): Promise<SearchResult> {
  const { program, onProgress, onLog, signal } = route;
  const failed: Rejected[] = [];
  for (;;) {
    const options = { ...route.options, exclude: [exclude, failed.map(({ culprit }) => culprit)].flat() };
    const result = await routeToEnd({ ...route, options });
    const { best, validation: checked, rejected = [] } = result;
    if (!checked) return result;

    onProgress?.({ ...result, phase: "validating" });
    // The search has replayed these steps, so they do end.
    const state = { program, steps: best.actions, deadline: 10 * defaultDeadline };
    // A linker that cannot be loaded must not cost the user what the search found.
    const validation = await alsoRunMain(checked, state, signal).catch(({ message }: Error) => ({
      ...checked,
      summary: `${checked.summary} Its main was not run. ${message}`,
    }));
    if (!validation.culprit) {
      const better = [...failed, ...rejected].filter(({ cost }) => cost < best.cost);
      return { ...result, validation, rejected: better, seconds: (performance.now() - route.began) / 1000 };
    }
    const { actions, cost, reward } = best;
    const [culprit, reason] = [validation.culprit.action, validation.errors.join(" ")];
    failed.push({ actions, cost, reward, culprit, reason });
    onLog?.(`Dropped ${culprit}. ${reason}`);
  }
}

async function runSearch(algorithm: string, given: CommonSearchOptions<SearchProgress>): Promise<SearchResult> {
  const [choice, { workers = defaultWorkers, deadline, run = true, onProgress, onLog, signal, ...options }] =
    splitChoice(given);
  checkCount("workers", workers, 1, mostWorkers);
  if (deadline !== undefined) checkDeadline(deadline);
  const evaluators = evaluatorSlots(workers);
  const loading = loadProgram({ ...choice, reward: options.reward });
  for (const slot of [coordinatorSlot, ...evaluators]) slot.warmUp();
  const program = await loading;

  const route = {
    algorithm,
    options,
    program,
    evaluators,
    onProgress,
    onLog,
    signal,
    deadline: deadline ?? deadlineFor(program.instructions),
    incidents: new Set<string>(),
    began: performance.now(),
  };
  return run && !program.whyNotRunnable ? searchUntilMainAgrees(route, options.exclude) : routeToEnd(route);
}

/** Tries every sequence up to a length, or a beam of them, and visits each distinct state once. */
export function explore(options: ExploreOptions = {}): Promise<ExploreResult> {
  return runSearch("explore", options) as Promise<ExploreResult>;
}

/** Looks for the sequence with the highest reward: with `auto` for three seconds, unless told otherwise. */
export async function search(given: SearchOptions = {}): Promise<SearchResult> {
  const { algorithm = "auto", ...options } = given;
  const choices = catalog.algorithms.filter(({ command }) => command === "search");
  return runSearch(requireByName(choices, "algorithm", algorithm).name, options);
}

/** Drops the steps of a sequence that its reward does not need. */
export function minimise(options: MinimiseOptions): Promise<SearchResult> {
  return runSearch("minimise", options);
}
