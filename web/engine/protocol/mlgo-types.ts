// MLGO: the decisions inside LLVM's inliner and register allocator. docs/mlgo.md is the manual.
import type { Target } from "./target.ts";
import type { Vector } from "./values.ts";

export type ProblemName = "inlining" | "regalloc";

export interface TensorSpec {
  name: string;
  dtype: "int32" | "int64" | "float32";
  /** Empty for a scalar. */
  shape: number[];
  min?: number;
  max?: number;
}

export interface FeatureSpec extends TensorSpec {
  description: string;
  preprocessing: "plain" | "log" | "flagged-log" | "identity" | "discard" | "embedding" | "unused";
}

/** A row of `catalog.problems`. */
export interface Problem {
  name: ProblemName;
  description: string;
  /** What a cost counts. */
  unit: string;
  features: FeatureSpec[];
  /** The `lr_use_def_*` features, which a trace holds when asked. Inlining has none. */
  useDefFeatures: FeatureSpec[];
  action: TensorSpec;
  /** What a time step holds besides the features: `step_type`, `reward` and `discount`. */
  timeStep: TensorSpec[];
  /** The program's option that it turns on, and the target that it takes unless told. */
  needsMinsize: boolean;
  defaultTarget: Target;
}

/** A scalar is a number, shape (33) a vector, and shape (33, 64) an array of its rows. */
export type Features = Record<string, number | Vector | Vector[]>;

/** Each normalised feature's sorted quantiles. */
export type Quantiles = Record<string, number[]>;

/** The text of a policy's file, or "bundled" for the one that is shipped. */
export type Policy = string;

export interface Decision {
  /** Decisions with the same key share a cost: "default" for inlining, the function for regalloc. */
  key: string;
  features: Features;
  action: number;
  /** What LLVM's heuristic chooses here. */
  heuristic: number;
  /** In a few words, such as "sort calls swap". */
  label: string;
}

export interface Trace {
  problem: ProblemName;
  /** In LLVM's order, so those of one key are neighbours. */
  decisions: Decision[];
  /** Bytes of text, or the sum of every function's allocation score. */
  cost: number;
  /** By key, those without decisions included. */
  costs: Record<string, number>;
  /** The object file, and its hash. */
  object: Uint8Array;
  fingerprint: string;
  /** For inlining, the module after -Oz, which can be loaded as a program. */
  bitcode?: Uint8Array | undefined;
}

export interface PolicyEvaluation {
  cost: number;
  /** The cost under LLVM's heuristic. */
  default_cost: number;
  reward: number;
}

export interface CallGraph {
  /** The functions that have a body at this moment. `label` is demangled. */
  functions: { name: string; label: string; instructions: number; local: boolean }[];
  /** Indices of `functions`, and how many direct calls there are between the two. */
  calls: { caller: number; callee: number; count: number }[];
}

/** The module as the inliner sees it when it asks. */
export interface CallSiteScene {
  problem: "inlining";
  graph: CallGraph;
  /** Indices of `graph.functions`. */
  caller: number;
  callee: number;
  callerIr: string;
  calleeIr: string;
  /** The call's line in `callerIr`, from 0. */
  line: number;
}

export interface LiveRange {
  /** Such as "%12". */
  name: string;
  /** The spill weight. Null if it cannot be spilled. */
  weight: number | null;
  stage: string;
  /** From and to, as indices of `instructions`, both included. */
  segments: [number, number][];
  /** The indices of the instructions that read and that write it. */
  reads: number[];
  writes: number[];
}

/** The function as the register allocator sees it when it asks. */
export interface EvictionScene {
  problem: "regalloc";
  function: string;
  /** Machine IR, in order. */
  instructions: string[];
  /** `start` is the index of its first instruction; `frequency` is relative to the entry block. */
  blocks: { name: string; start: number; frequency: number }[];
  /** The range that wants a register. Position 32 leaves it without one, to be split or spilled. */
  range: LiveRange;
  /** The legal positions below 32, each with the ranges that choosing it evicts. */
  candidates: { position: number; register: string; evicts: LiveRange[] }[];
}

export type Scene = CallSiteScene | EvictionScene;

export interface AssemblyLine {
  text: string;
  /** Set where the line stores to, or loads from, a spill slot. */
  mark?: "spill" | "reload";
}

/** A list of decisions, and what follows if the heuristic makes the rest. */
export interface DecisionState {
  decisions: number[];
  /** The question that LLVM asks next, with the actions that it accepts. Null once it has no more. */
  next: (Omit<Decision, "action"> & { legal: number[] }) | null;
  /** Every decision of this compilation, the heuristic's too. */
  path: Omit<Decision, "features">[];
  cost: number;
  costs: Record<string, number>;
  defaultCost: number;
  /** The share of that which was saved. */
  reward: number;
  /** A hash of the object file, for a link to check its replay against. */
  fingerprint: string;
  /** With `scene`, while there is a next decision. */
  scene?: Scene;
  /** With `assembly`: that of each function, by name. */
  assembly?: Record<string, AssemblyLine[]>;
  /** With `advisor`: what it would choose next, and its probability for each action. */
  advice?: { action: number; probabilities: number[] };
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

/** By key. Despite their names, which are upstream's, both hold costs. */
export type RewardStatistics = Record<string, { default_reward: number; moving_average_reward: number }>;

export interface Collection {
  /** `stepReward` is every step's, against the moving average; `reward` is against the heuristic. */
  trajectories: { key: string; decisions: Decision[]; cost: number; stepReward: number; reward: number }[];
  statistics: RewardStatistics;
}

export interface TrainingPoint {
  /** 0 is the cloned policy. Each round of probing and each generation of evolution adds 1. */
  generation: number;
  /** What made this policy. */
  phase: TrainingProgress["phase"];
  seconds: number;
  /** The mean reward over the programs: 0.02 is 2% below the heuristic's cost. */
  reward: number;
  /** The highest so far, which is that of `policy`. */
  best: number;
}

export interface TrainingProgress {
  /** Probing, for inlining, overrules the heuristic callee by callee and learns from the sizes. */
  phase: "tracing" | "cloning" | "probing" | "evolving";
  seconds: number;
  compilations: number;
  /** One for each epoch. `accuracy` is the share of decisions on which it agrees with its teacher. */
  cloning: { epoch: number; loss: number; accuracy: number }[];
  evolution: TrainingPoint[];
  /** Each program that has decisions, with its cost under `policy`. */
  programs: { name: string; decisions: number; defaultCost: number; cost: number }[];
  /** The best so far, as the text of its file, which `resume` takes. Null until cloning has ended. */
  policy: Policy | null;
  warnings: string[];
}
