// Holding a search to the rules of the open lesson or assignment, so that its result can be handed in.
import {
  type CommonSearchOptions,
  catalog,
  explore,
  PhasewalkError,
  parseSequence,
  requireByName,
  type SearchProgress,
  type SearchResult,
} from "phasewalk";
import { type Rules, taskRules } from "./document/rules.ts";
import { type Work, work } from "./document/work.ts";

type Options = CommonSearchOptions<never> & { episodeLength?: number | undefined };

/** For the beam search that makes a short sequence of a long one's passes. */
const shortening = { topn: 32, mostMilliseconds: 10_000 };

function defaultOf(algorithm: string, option: string): unknown {
  return requireByName(catalog.algorithms, "algorithm", algorithm).options.find(({ name }) => name === option)?.default;
}

/** Nothing for a task whose goal is this very search: the goal sets its options, and its result is no attempt. */
export function rulesOfSearch(algorithm: string): Rules | undefined {
  const rules = taskRules.value;
  return rules?.goalSearches.includes(algorithm) ? undefined : rules;
}

/** `notes` say which of the user's own options were changed. */
async function narrow(algorithm: string, given: Options, rules: Rules): Promise<{ changes: Options; notes: string[] }> {
  const allowed = await parseSequence(rules.actions.map(({ name }) => name));
  const wanted = given.actions ?? (rules.listsActions ? allowed : String(defaultOf(algorithm, "actions")));
  const isNamedSet = /^\s*(all|compilergym)\s*$/i.test(String(wanted));
  const asked = isNamedSet ? allowed : await parseSequence(wanted);
  const actions = asked.filter((name) => allowed.includes(name));
  if (actions.length === 0) throw new PhasewalkError("The task allows none of these actions.");
  const leftOut = given.actions ? asked.filter((name) => !allowed.includes(name)) : [];
  const notes =
    leftOut.length > 0 ? [`The task does not allow ${leftOut.join(", ")}, so the search went without.`] : [];

  const isTooLong = Number(given.episodeLength ?? defaultOf(algorithm, "episodeLength")) > rules.stepLimit;
  if (isTooLong && given.episodeLength) notes.push(`Episodes ended at the task's step limit, ${rules.stepLimit}.`);
  return { changes: { actions, ...(isTooLong && { episodeLength: rules.stepLimit }) }, notes };
}

/** False for a result from outside the task that breaks its rules. */
export function keepsRules(algorithm: string, { best }: SearchResult): boolean {
  const rules = rulesOfSearch(algorithm);
  const plain = (name: string): string => name.trim().replace(/^-+/, "").toLowerCase();
  const isAllowed = (step: string): boolean => !!rules?.actions.some(({ name }) => plain(name) === plain(step));
  return !rules || (best.actions.length <= rules.stepLimit && best.actions.every(isAllowed));
}

/** `auto`, greedy and random search take no limit on a sequence's length. */
async function shorten(
  found: SearchResult,
  { choice, reward }: Work,
  stepLimit: number,
  stop: AbortSignal | undefined,
): Promise<Partial<SearchResult>> {
  const { actions, cost } = found.best;
  // A Stop that ended the first search does not end this one, which its best so far needs.
  const end = new AbortController();
  for (const cause of [stop, AbortSignal.timeout(shortening.mostMilliseconds)])
    cause?.addEventListener("abort", () => end.abort());
  const { best, validation, rejected } = await explore({
    ...choice,
    reward,
    actions: [...new Set(actions)],
    episodeLength: stepLimit,
    topn: shortening.topn,
    run: false,
    signal: end.signal,
  });
  const note =
    `The search reached ${cost} in ${actions.length} steps, and the task's limit is ${stepLimit}. ` +
    "The sequence shown is the best that a beam search made of the same passes within the limit.";
  return { best, validation, rejected, warnings: [...found.warnings, note] };
}

/** Runs the search as it is where no task is open. */
export async function withinRules<Given extends Options, Result extends SearchResult>(
  algorithm: string,
  given: Given & CommonSearchOptions<SearchProgress>,
  run: (options: Given) => Promise<Result>,
): Promise<Result> {
  const rules = rulesOfSearch(algorithm);
  if (!rules) return run(given);
  const searched = work.peek();
  const { changes, notes } = await narrow(algorithm, given, rules);
  const fits = ({ best }: SearchProgress): boolean => (best?.actions.length ?? 0) <= rules.stepLimit;
  let shownBest: SearchProgress["best"];
  const onProgress = (progress: SearchProgress): void => {
    if (fits(progress)) shownBest = progress.best;
    given.onProgress?.({ ...progress, best: shownBest });
  };
  const found = await run({ ...given, ...changes, onProgress });
  if (!fits(found)) onProgress({ ...found, phase: "searching" });
  const result = fits(found) ? found : { ...found, ...(await shorten(found, searched, rules.stepLimit, given.signal)) };
  return { ...result, warnings: [...notes, ...result.warnings] };
}
