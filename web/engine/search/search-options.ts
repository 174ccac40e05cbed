// The options that searches take.
import type { ExploreProgress, QTable, SearchProgress } from "../protocol/search-types.ts";
import type { ProgramChoice } from "../source/program-choice.ts";

export interface CommonSearchOptions<Progress> extends ProgramChoice {
  /** The steps to choose from: a list, "compilergym" for the 124, or "all". */
  actions?: string | string[] | undefined;
  reward?: string | undefined;
  /** False gives the best score, whether or not its code is right. */
  validate?: boolean | undefined;
  /** False leaves out linking and running a wasm32 `main`, so that no linker is loaded. The checker still runs. */
  run?: boolean | undefined;
  /** Steps that the answer must not have. */
  exclude?: string | string[] | undefined;
  /** As many as the machine has cores, unless told. */
  workers?: number | undefined;
  /** The seconds that one pass may take before it counts as failed. */
  deadline?: number | undefined;
  /** Called about ten times a second. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Called with each line of the text that the command line prints. */
  onLog?: ((line: string) => void) | undefined;
  /** Aborting it ends the search at once, which then resolves with the best that passes the check. */
  signal?: AbortSignal | undefined;
}

interface Budget {
  /** How long to search. Baselines, checking, minimising and the verifying replay come on top. */
  seconds?: number | undefined;
  /** How many candidates to try. With a seed, this fixes the answer on any number of workers. */
  evaluations?: number | undefined;
  seed?: number | undefined;
}

export interface SearchOptions extends CommonSearchOptions<SearchProgress>, Budget {
  algorithm?: "auto" | "greedy" | "random" | "tabular-q" | (string & {}) | undefined;
  /** auto: sequences of your own to start from as well, apart by `|`. */
  start?: string | string[] | undefined;
  /** greedy and tabular-q. */
  epsilon?: number | undefined;
  /** random. */
  patience?: number | undefined;
  agents?: number | undefined;
  /** tabular-q. */
  episodes?: number | undefined;
  episodeLength?: number | undefined;
  logEvery?: number | undefined;
  learningRate?: number | undefined;
  discount?: number | undefined;
  featuresIndices?: string | (number | string)[] | undefined;
  /** One that was learnt before, or its JSON, to go on from. */
  table?: QTable | string | undefined;
}

export interface MinimiseOptions extends Omit<CommonSearchOptions<SearchProgress>, "actions">, Budget {
  sequence: string | string[];
  method?: "iterative" | "bisection" | "reverse-bisection" | "random" | undefined;
}

export interface ExploreOptions extends CommonSearchOptions<ExploreProgress> {
  episodeLength?: number | undefined;
  /** The width of the beam. 0 keeps every state. */
  topn?: number | undefined;
  showTopn?: number | undefined;
  maxStates?: number | undefined;
  /** Puts every state and edge in the result. */
  graph?: boolean | undefined;
}
