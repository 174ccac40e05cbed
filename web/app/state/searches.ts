// Searching, exploring and minimising. They run from the program as loaded, and go on while another view is open.
// The results of the first two are kept (storage/results.ts).
import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import {
  catalog,
  type ExploreOptions,
  type ExploreProgress,
  type ExploreResult,
  explore,
  type MinimiseOptions,
  minimise,
  type ProgramChoice,
  type SearchOptions,
  type SearchProgress,
  type SearchResult,
  search,
} from "phasewalk";
import { messageOf } from "./base/notices.ts";
import { setting } from "./base/settings.ts";
import { setReward, setSequence } from "./document/edits.ts";
import { choice, reward, sequence, steps } from "./document/work.ts";
import { hasCompiler, isHeld } from "./own-program.ts";
import { keepsRules, withinRules } from "./search-rules.ts";
import { chosenOptions } from "./search-settings.ts";
import { last } from "./shown.ts";
import { type KeptRun, keepResult, keptRunOf } from "./storage/results.ts";
import { currentTarget } from "./target.ts";

export interface SearchRun<Options, Progress, Result> {
  choice: ProgramChoice;
  reward: string;
  options: Options;
  isRunning: boolean;
  /** The latest report, which is the result once there is one. */
  progress?: Progress;
  result?: Result;
  error?: string;
}

export interface Runner<Options, Progress, Result> {
  /** The latest run that this page began. Undefined unless it is of today's program and reward. */
  run: ReadonlySignal<SearchRun<Options, Progress, Result> | undefined>;
  /** Resolves to nothing if it failed, or if another run or program has taken its place. */
  start(options: Options): Promise<Result | undefined>;
  /** The best so far becomes the result. */
  stop(): void;
}

/** At most one runs at a time, since each takes all the workers. */
const active = signal<AbortController | undefined>(undefined);
export const isSearching = computed(() => active.value !== undefined);

effect(() => {
  choice.value;
  reward.value;
  active.peek()?.abort();
});

function isCurrent(run: { choice: ProgramChoice; reward: string } | undefined): boolean {
  return run?.choice === choice.value && run.reward === reward.value.name;
}

/** `auto` was stopped before it had tried anything, so it must not take the place of a better result. */
function isFalseStart(algorithm: string, { stopped, evaluations, best }: SearchResult): boolean {
  const earlier = keptRun(algorithm)?.result.best.cost ?? best.cost;
  return algorithm === "auto" && stopped && evaluations === 0 && earlier < best.cost;
}

/** `algorithmOf` gives the name under which a result is kept. */
function createRunner<Options extends object, Progress, Result extends Progress & SearchResult>(
  engine: (options: Options) => Promise<Result>,
  algorithmOf?: (options: Options) => string,
): Runner<Options, Progress, Result> {
  type ThisRun = SearchRun<Options, Progress, Result>;
  const latest = signal<ThisRun | undefined>(undefined);
  const run = computed(() => (isCurrent(latest.value) ? latest.value : undefined));
  let own: AbortController | undefined;

  async function start(options: Options): Promise<Result | undefined> {
    active.peek()?.abort();
    const control = new AbortController();
    own = control;
    active.value = control;
    const began: ThisRun = { choice: choice.peek(), reward: reward.peek().name, options, isRunning: true };
    latest.value = began;
    const update = (changes: Partial<ThisRun>): void => {
      if (own === control) latest.value = { ...began, ...latest.peek(), ...changes };
    };
    try {
      const result = await engine({
        ...began.choice,
        reward: began.reward,
        // The checker needs no download and no click. A linker does, and so does running what came in a link.
        run: hasCompiler.peek() && !isHeld.peek(),
        ...options,
        signal: control.signal,
        onProgress: (progress: Progress) => update({ progress }),
      });
      batch(() => {
        if (algorithmOf && !isFalseStart(algorithmOf(options), result))
          keepResult(algorithmOf(options), { choice: began.choice, reward: began.reward, options, result });
        update({ progress: result, result, isRunning: false });
      });
    } catch (error) {
      update({ error: messageOf(error), isRunning: false });
    }
    if (active.peek() === control) active.value = undefined;
    return own === control ? run.peek()?.result : undefined;
  }

  return { run, start, stop: () => own?.abort() };
}

/** A larger graph would hold up the page as it arrives. */
const mostStatesInGraph = 20_000;

/** An exploration that outgrows its graph starts again without one, from the workers' caches. It keeps the graph so far. */
async function exploreWithGraph(options: ExploreOptions): Promise<ExploreResult> {
  const { maxStates = Number.POSITIVE_INFINITY, signal } = options;
  if (!(maxStates > mostStatesInGraph)) return explore({ ...options, graph: true });
  const first = await explore({ ...options, graph: true, maxStates: mostStatesInGraph });
  if (!first.stopped || signal?.aborted) return first;
  const whole = await explore({ ...options, graph: false });
  return whole.states > first.states ? { ...whole, graph: first.graph } : first;
}

export const exploration = createRunner<ExploreOptions, ExploreProgress, ExploreResult>(
  (options) => withinRules("explore", options, exploreWithGraph),
  () => "explore",
);

/** With the options of the Explore view. */
export function startExploration(): Promise<ExploreResult | undefined> {
  return exploration.start(chosenOptions("explore"));
}

export const searching = createRunner<SearchOptions, SearchProgress, SearchResult>(
  (given) => withinRules<SearchOptions, SearchResult>(given.algorithm ?? "auto", given, search),
  ({ algorithm = "auto" }) => algorithm,
);
export const minimising = createRunner<MinimiseOptions, SearchProgress, SearchResult>(minimise);

/** The run that is under way, or else the kept result. A run that failed adds its error, and leaves that result in place. */
function liveOrKept<Shown extends SearchRun<object, unknown, unknown>>(
  live: Shown | undefined,
  kept: KeptRun | undefined,
): Shown | undefined {
  if (live?.isRunning || !kept) return live?.result ? undefined : live;
  return { ...kept, isRunning: false, progress: kept.result, error: live?.error } as Shown;
}

const keptRuns = new Map(catalog.algorithms.map(({ name }) => [name, keptRunOf(name)]));

function keptRun(algorithm: string): KeptRun | undefined {
  const kept = keptRuns.get(algorithm)?.value;
  return kept && keepsRules(algorithm, kept.result) ? kept : undefined;
}

/** What the views show of exploring, on today's program and reward. */
export const shownExploration = computed(() => liveOrKept(exploration.run.value, keptRun("explore")));

/** What the views show of one search, on today's program and reward. */
export function shownSearch(algorithm: string): typeof searching.run.value {
  const live = searching.run.value;
  return liveOrKept(live?.options.algorithm === algorithm ? live : undefined, keptRun(algorithm));
}

/** With the algorithm's options as typed, unless `options` says otherwise. */
export function startSearch(algorithm: string, options: SearchOptions = {}): Promise<SearchResult | undefined> {
  return searching.start({ ...chosenOptions(algorithm), ...options, algorithm });
}

/** Makes the result the sequence, unless the user has meanwhile edited theirs or started something else. */
async function adopt(running: Promise<SearchResult | undefined>): Promise<void> {
  const before = steps.peek();
  const result = await running;
  if (!result || steps.peek() !== before || isSearching.peek()) return;
  if (result.best.actions.join() !== sequence.peek().join()) setSequence(result.best.actions);
}

/** A link with no reward means instructions, so this records that the user picked that reward, and did not just get it. */
const goal = setting("goal", "", ["", "chosen"]);

export function chooseReward(name: string): void {
  batch(() => {
    setReward(name);
    goal.value = name === catalog.defaultReward ? "chosen" : "";
  });
}

/** What people want of their own code is fewer bytes, so Beat -Oz looks for that unless they have chosen a goal. */
export const wouldTurnToBytes = computed(
  () =>
    !!choice.value.program && reward.value.name === catalog.defaultReward && !goal.value && !!currentTarget.value.row,
);

/** A result that is no better than the user's own sequence leaves that in place. */
function improveWith(algorithm: string, options: SearchOptions): Promise<void> {
  if (wouldTurnToBytes.peek()) setReward("CodeSizeOz");
  // The user's sequence is weighed at the end, since the reward may just have changed.
  const isBetter = ({ best }: SearchResult): boolean => best.cost < (last.peek()?.cost ?? Infinity);
  return adopt(startSearch(algorithm, options).then((result) => (result && isBetter(result) ? result : undefined)));
}

/** `auto`, which also starts from the user's own sequence. */
export function beatOz(options: SearchOptions = {}): Promise<void> {
  const start = [chosenOptions("auto").start, last.peek()?.actions.join()].filter(Boolean).join("|");
  return improveWith("auto", { ...options, ...(start && { start }) });
}

export const suggest = (): Promise<void> => improveWith("suggest", {});

/** Steps that are disabled or fail go too. */
export function minimiseSequence(): Promise<void> {
  return adopt(minimising.start({ sequence: last.peek()?.actions ?? sequence.peek() }));
}
