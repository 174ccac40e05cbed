// What searches take and give.
import type { Baseline } from "./catalog-types.ts";
import type { ProgramChoice } from "./program.ts";

export interface CommonSearchOptions<Progress> extends ProgramChoice {
  /** The steps to choose from: a list, "compilergym" for the 124, or "all". */
  actions?: string | string[] | undefined;
  reward?: string | undefined;
  /** As many as the machine has cores, unless told. */
  workers?: number | undefined;
  /** The seconds that one pass may take before it counts as failed. */
  deadline?: number | undefined;
  /** Called about ten times a second. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Called with each line of the text that the command line prints. */
  onLog?: ((line: string) => void) | undefined;
  /** Aborting it ends the search at once, which then resolves with the best that it has seen. */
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

interface Report {
  phase: "baselines" | "searching" | "verifying" | "done";
  evaluations: number;
  seconds: number;
  /** It was cut short, by the signal or by a limit. */
  stopped: boolean;
  /** Failed passes, dead workers and the like. The search went on. */
  warnings: string[];
}

export interface SearchProgress extends Report {
  /** Absent while the phase is "baselines". */
  best?: Scored;
  baselines?: Partial<Record<Baseline, number>>;
}

export interface SearchResult extends Report {
  best: Best;
  baselines: Partial<Record<Baseline, number>>;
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
