// MLGO: the decisions inside LLVM's inliner and register allocator. docs/mlgo.md is the manual.
import type { ProblemName, Vector } from "./documents.ts";
import type {
  CallSiteScene,
  EpisodeSummary,
  EvictionScene,
  PathStep,
  PlayedEpisode,
  Problem,
  ReplayedEpisode,
  RewardStatistic,
  TrainerReport,
  TrajectoryReward,
} from "./messages.generated.ts";

export type { ProblemName } from "./documents.ts";
export type {
  AssemblyLine,
  CallGraph,
  CallSiteScene,
  EvictionScene,
  FeatureSpec,
  LiveRange,
  PolicyEvaluation,
  Problem,
  TensorSpec,
  TrainingPoint,
} from "./messages.generated.ts";

/** A scalar is a number, shape (33) a vector, and shape (33, 64) an array of its rows. */
export type Features = Record<string, number | Vector | Vector[]>;

/** Each normalised feature's sorted quantiles. */
export type Quantiles = Record<string, number[]>;

/** The text of a policy's file, or "bundled" for the one that is shipped. */
export type Policy = string;

export interface Decision extends PathStep {
  features: Features;
}

export interface Trace extends Omit<EpisodeSummary, "path">, Pick<PlayedEpisode, "object" | "bitcode"> {
  problem: ProblemName;
  /** They are in LLVM's order, so the decisions of one key are neighbours. */
  decisions: Decision[];
}

export type Scene = CallSiteScene | EvictionScene;

/** A list of decisions, and what follows if the heuristic makes the rest. */
export interface DecisionState extends EpisodeSummary, Omit<ReplayedEpisode, "summary" | "next"> {
  decisions: number[];
  /** The question that LLVM asks next, with the actions that it accepts. It is null once LLVM has no more. */
  next: (Omit<Decision, "action"> & { legal: number[] }) | null;
}

export interface DecisionStep {
  /** The next decision's features. Undefined once there is none. */
  observation: Features | undefined;
  /** What the step saved, as a share of the heuristic's cost. An episode's add up to its reward. */
  reward: number;
  done: boolean;
  info: { cost: number; heuristic: number | null; legal: number[] };
}

export interface DecisionEnvironment {
  readonly problem: Problem;
  readonly state: DecisionState;
  /** Starts again, from these decisions if any are given. */
  reset(decisions?: number[]): Promise<Features | undefined>;
  /** An illegal action is refused, and leaves the state as it was. */
  step(action: number): Promise<DecisionStep>;
  multistep(actions: number[]): Promise<DecisionStep>;
  /** Lets a policy make all the remaining decisions, in one call. Without one, the heuristic does. */
  finish(policy?: Policy): Promise<DecisionStep>;
  undo(): Promise<Features | undefined>;
  /**
   * A feature of the next decision, or for regalloc `lr_encoding`: 33 rows of 16, from the live-range
   * encoder, which loads on first use. Undefined once there is no decision.
   */
  observe(name: string): Promise<Features[string] | undefined>;
  fork(): Promise<DecisionEnvironment>;
  close(): Promise<void>;
}

/** A feature's channels, for all the decisions in turn: decisions × its elements × `width`. */
export type Channels = Record<string, { width: number; values: Float32Array }>;

/** By the decisions' key. */
export type RewardStatistics = Record<string, RewardStatistic>;

export interface Collection {
  trajectories: (TrajectoryReward & { decisions: Decision[] })[];
  statistics: RewardStatistics;
}

export interface TrainingProgress extends TrainerReport {
  seconds: number;
}
