// The latest search and the latest exploration. They run from the program as loaded, and go on
// while another view is open.
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { type ExploreOptions, type ExploreProgress, type ExploreResult, explore, type ProgramChoice } from "phasewalk";
import { messageOf } from "./notices.ts";
import { chosenOptions } from "./search-settings.ts";
import { choice, reward } from "./work.ts";

export interface Run<Options, Progress, Result> {
  choice: ProgramChoice;
  reward: string;
  options: Options;
  isRunning: boolean;
  /** The latest report, which is the result once there is one. */
  progress?: Progress;
  result?: Result;
  error?: string;
  /** The last lines that the command line would print. */
  log: string[];
}

export interface Runner<Options, Progress, Result> {
  /** Undefined unless it is of today's program and reward. */
  run: ReadonlySignal<Run<Options, Progress, Result> | undefined>;
  /** Resolves to nothing if it failed, or if another run or program has taken its place. */
  start(options: Options): Promise<Result | undefined>;
  /** The best so far becomes the result. */
  stop(): void;
}

const keptLogLines = 500;

/** At most one runs at a time, since each takes all the workers. */
const active = signal<AbortController | undefined>(undefined);
export const isSearching = computed(() => active.value !== undefined);

effect(() => {
  choice.value;
  reward.value;
  active.peek()?.abort();
});

function createRunner<Options extends object, Progress, Result extends Progress>(
  engine: (options: Options) => Promise<Result>,
): Runner<Options, Progress, Result> {
  type ThisRun = Run<Options, Progress, Result>;
  const latest = signal<ThisRun | undefined>(undefined);
  const run = computed(() =>
    latest.value?.choice === choice.value && latest.value.reward === reward.value.name ? latest.value : undefined,
  );
  let own: AbortController | undefined;

  async function start(options: Options): Promise<Result | undefined> {
    active.peek()?.abort();
    const control = new AbortController();
    own = control;
    active.value = control;
    const began: ThisRun = { choice: choice.peek(), reward: reward.peek().name, options, isRunning: true, log: [] };
    latest.value = began;
    const log: string[] = [];
    const update = (changes: Partial<ThisRun>): void => {
      log.splice(0, log.length - keptLogLines);
      if (own === control) latest.value = { ...began, ...latest.peek(), ...changes, log: [...log] };
    };
    try {
      const result = await engine({
        ...began.choice,
        reward: began.reward,
        ...options,
        signal: control.signal,
        onProgress: (progress: Progress) => update({ progress }),
        onLog: (line: string) => log.push(line),
      });
      update({ progress: result, result, isRunning: false });
    } catch (error) {
      update({ error: messageOf(error), isRunning: false });
    }
    if (active.peek() === control) active.value = undefined;
    return own === control ? run.peek()?.result : undefined;
  }

  return { run, start, stop: () => own?.abort() };
}

export const exploration = createRunner<ExploreOptions, ExploreProgress, ExploreResult>(explore);

/** A larger graph would hold up the page as it arrives. */
const mostStatesInGraph = 20_000;

/** With the options of the Explore view. */
export function startExploration(): Promise<ExploreResult | undefined> {
  const options = chosenOptions("explore");
  return exploration.start({ ...options, graph: Number(options.maxStates) <= mostStatesInGraph });
}
