// The progress and the results of searches.
import type { Baseline } from "./catalog-types.ts";
import type { Validation } from "./validation.ts";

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
