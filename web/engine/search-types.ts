// What searches take and give.
import type { Baseline } from "./catalog-types.ts";
import type { ProgramChoice } from "./program.ts";
import type { Validation } from "./validate.ts";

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

export interface Scored {
  actions: string[];
  /** The count that the reward measures. Lower is better. */
  cost: number;
  reward: number;
}

export interface Best extends Scored {
  /** Text for LLVM 19's `opt -passes=`. */
  pipeline: string;
  /** Whether that line, run from the start in a new instance, gave the same code. */
  verified: boolean;
}

export interface Rejected extends Scored {
  /** The step that was blamed, and left out from then on. */
  culprit: string;
  reason: string;
}

interface Report {
  phase: "baselines" | "searching" | "verifying" | "validating" | "done";
  evaluations: number;
  seconds: number;
  /** It was cut short, by the signal or by a limit. */
  stopped: boolean;
  /** Failed passes, dead workers and the like. The search went on. */
  warnings: string[];
}

/** A new best, and when it was found. The first is the start. */
export interface CurvePoint {
  seconds: number;
  evaluations: number;
  cost: number;
}

export interface QTable {
  version: 1;
  actions: string[];
  featuresIndices: number[];
  /** `action` is a position in `actions`. */
  entries: { features: number[]; step: number; action: number; value: number }[];
}

/** What tabular Q adds to its progress. Random search gives `episodes` too. */
export interface Learning {
  episodes: number;
  /** The fields of each log line. */
  learning: { episode: number; reward: number; entries: number; change: number }[];
}

/** What tabular Q adds to its result, whose `best` is what the finished table chooses. */
export interface Learnt extends Learning {
  bestSeen: Scored;
  /** Each step of that choice, with what every action is worth there. An untried action has null. */
  greedyPath: { features: number[]; values: (number | null)[]; action: string }[];
  table: QTable;
}

export interface SearchProgress extends Report, Partial<Learning> {
  /** The leader, which may yet fail the check. Absent while the phase is "baselines". */
  best?: Scored;
  baselines?: Partial<Record<Baseline, number>>;
  curve?: CurvePoint[];
}

export interface SearchResult extends Report, Partial<Learnt> {
  best: Best;
  /** `search` gives all three, unless it is stopped before -O3 has been measured. */
  baselines: Partial<Record<Baseline, number>>;
  curve: CurvePoint[];
  /** The check that `best` has passed, wherever one could be made. Absent with `validate: false`, as `rejected` is. */
  validation?: Validation;
  /** The candidates that scored better than `best`, and failed the check. */
  rejected?: Rejected[];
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

export type EdgeKind = "unpruned" | "self_pruned" | "cross_pruned" | "back_pruned" | "dropped";

export interface ExploreFields {
  /** The start included. */
  states: number;
  /** What each depth added. The last is unfinished until its counts sum to `edgesInDepth`. */
  depths: Record<EdgeKind, number>[];
  edgesInDepth: number;
  /** The four rows of statistics. A count too large to keep is null. */
  statistics: { label: string; counts: Record<EdgeKind, number | null> }[];
  top: Scored[];
}

export interface ExploreGraph {
  /** Numbered as they were made. Node 0 is the start. */
  nodes: { fingerprint: string; cost: number; reward: number; dropped: boolean }[];
  /** A node's `unpruned` edge is the first that reached it. */
  edges: { source: number; action: string; target: number; kind: Exclude<EdgeKind, "dropped"> }[];
}

/** With `graph`, `graphGrowth` is what was added since the last progress. */
export type ExploreProgress = SearchProgress & Partial<ExploreFields> & { graphGrowth?: ExploreGraph };
export type ExploreResult = SearchResult & ExploreFields & { graph?: ExploreGraph };

export interface ExploreOptions extends CommonSearchOptions<ExploreProgress> {
  episodeLength?: number | undefined;
  /** The width of the beam. 0 keeps every state. */
  topn?: number | undefined;
  showTopn?: number | undefined;
  maxStates?: number | undefined;
  /** Puts every state and edge in the result. */
  graph?: boolean | undefined;
}
