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
  SearchOptions,
  SearchProgress,
  SearchResult,
} from "./search-types.ts";
import { defaultDeadline } from "./slot.ts";
import { notChecked, validateSteps } from "./validate.ts";
import { Lacking } from "./values.ts";

const mostRestarts = 20;

/** Far less than an episode's, but enough for -Oz on a slow machine. */
export function deadlineFor(instructions: number): number {
  return Math.max(5, Math.ceil(instructions / 1000));
}

async function withValidation(result: SearchResult, route: Omit<Route, "deadline">): Promise<SearchResult> {
  const { program, onProgress, signal } = route;
  if (!program.whyNotRunnable) onProgress?.({ ...result, phase: "validating" });
  // The search has replayed these steps, so they do end.
  const state = { program, steps: result.best.actions, deadline: 10 * defaultDeadline };
  // A linker that cannot be loaded must not cost the user what the search found.
  const validation = await validateSteps(state, signal).catch(({ message }: Error) => notChecked(message));
  return { ...result, validation };
}

async function runSearch(
  algorithm: string,
  given: CommonSearchOptions<SearchProgress>,
  validates = false,
): Promise<SearchResult> {
  const [choice, { workers = defaultWorkers, deadline, onProgress, onLog, signal, ...options }] = splitChoice(given);
  checkCount("workers", workers, 1, mostWorkers);
  if (deadline !== undefined) checkDeadline(deadline);
  const evaluators = evaluatorSlots(workers);
  const loading = loadProgram({ ...choice, reward: options.reward });
  for (const slot of [coordinatorSlot, ...evaluators]) slot.warmUp();
  const program = await loading;

  const incidents = new Set<string>();
  const route = {
    algorithm,
    options,
    program,
    evaluators,
    onProgress,
    onLog,
    signal,
    incidents,
    began: performance.now(),
  };
  for (let restarts = 0; ; restarts++) {
    try {
      const result = await routeSearch({ ...route, deadline: deadline ?? deadlineFor(program.instructions) });
      return validates ? await withValidation(result, route) : result;
    } catch (error) {
      if (!(error instanceof Lacking)) throw error;
      if (restarts === mostRestarts) throw new PhasewalkError("The search's coordinator keeps dying.", "worker");
      // Searches are deterministic and the evaluators keep their caches, so this catches up quickly.
      incidents.add("The worker that coordinated the search died. The search was started again on a new one.");
    }
  }
}

/** Tries every sequence up to a length, or a beam of them, and visits each distinct state once. */
export function explore(options: ExploreOptions = {}): Promise<ExploreResult> {
  return runSearch("explore", options) as Promise<ExploreResult>;
}

/** Looks for the sequence with the highest reward: with `auto` for three seconds, unless told otherwise. */
export async function search(given: SearchOptions = {}): Promise<SearchResult> {
  const { algorithm = "auto", validate = true, ...options } = given;
  const choices = catalog.algorithms.filter(({ command }) => command === "search");
  return runSearch(requireByName(choices, "algorithm", algorithm).name, options, validate);
}

/** Drops the steps of a sequence that its reward does not need. */
export function minimise(options: MinimiseOptions): Promise<SearchResult> {
  return runSearch("minimise", options);
}
