// Starting searches. The algorithms are in core/search.

import { PhasewalkError } from "../base/errors.ts";
import { checkCount, checkDeadline } from "../base/option-checks.ts";
import { notRun } from "../check/compare-runs.ts";
import { alsoRunMain, withRunVerdict } from "../check/validate.ts";
import { knownBackEnd, loadProgram } from "../program/program.ts";
import { isUnmet } from "../protocol/calls.ts";
import { catalog, requireByName } from "../protocol/catalog.ts";
import type { ExploreResult, Rejected, SearchProgress, SearchResult } from "../protocol/search-types.ts";
import { splitChoice } from "../source/program-choice.ts";
import { firstBackEnd } from "../workers/module.ts";
import { coordinatorSlot, defaultWorkers, evaluatorSlots, mostWorkers } from "../workers/pool.ts";
import { defaultDeadline } from "../workers/slot.ts";
import { scorerOf, underOwnId } from "./own-reward.ts";
import { type Route, routeSearch } from "./router.ts";
import type { CommonSearchOptions, ExploreOptions, MinimiseOptions, SearchOptions } from "./search-options.ts";

const mostRestarts = 20;

/**
 * The seconds that a pass may take in a search. A pass that hangs holds up a worker, so this is far less than an
 * episode allows, but it is enough for -Oz on a slow machine.
 */
export function deadlineFor(instructions: number): number {
  return Math.max(5, Math.ceil(instructions / 1000));
}

/** Runs one search, and starts it again if its coordinator dies. */
async function routeToEnd(route: Route): Promise<SearchResult> {
  for (let restarts = 0; ; restarts++) {
    try {
      return await routeSearch(route);
    } catch (error) {
      if (!isUnmet(error, "search")) throw error;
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
    // The search has replayed these steps, so none of them hangs and a long deadline is safe.
    const state = { program, steps: best.actions, deadline: 10 * defaultDeadline };
    // A linker that cannot be loaded must not cost the user what the search found.
    const validation = await alsoRunMain(checked, state, signal).catch(({ message }: Error) =>
      withRunVerdict(checked, notRun(message)),
    );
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
  const [choice, { workers = defaultWorkers, deadline, run = true, onProgress, onLog, signal, reward, ...rest }] =
    splitChoice(given);
  const score = reward && typeof reward === "object" ? scorerOf(reward) : undefined;
  const options = { ...rest, reward: score ? undefined : (reward as string | undefined) };
  checkCount("workers", workers, 1, mostWorkers);
  if (deadline !== undefined) checkDeadline(deadline);
  const evaluators = evaluatorSlots(workers);
  const loading = loadProgram({ ...choice, reward: options.reward });
  coordinatorSlot.warmUp(firstBackEnd);
  for (const slot of evaluators) slot.warmUp(knownBackEnd(choice));
  const program = score ? underOwnId(await loading) : await loading;

  const route = {
    algorithm,
    options,
    program,
    evaluators,
    score,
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
