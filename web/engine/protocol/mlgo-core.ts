// The core's methods for MLGO: core/service/mlgo_methods.cpp and training_methods.cpp.
import type {
  Collection,
  DecisionState,
  PolicyEvaluation,
  RewardStatistics,
  Trace,
  TrainingProgress,
} from "./mlgo-types.ts";
import type { Vector } from "./values.ts";

/** Each feature of some decisions, flat. */
export type Columns = Record<string, Vector>;

/** A policy goes beside it, as a blob. */
export interface EpisodeRequest {
  problem: string;
  decisions?: number[] | undefined;
  useDefs?: boolean | undefined;
  verify?: boolean | undefined;
}

export type CoreTrace = Pick<DecisionState, "path"> & Pick<Trace, "cost" | "costs" | "fingerprint">;

export interface TrainingTurn {
  /** `program` is an index of those that training started with. */
  jobs: { program: number; rollout: object }[];
  /** The policy that the jobs use. */
  candidate: string;
  isDone: boolean;
  progress: Omit<TrainingProgress, "seconds">;
}

/** The feature's values go beside it, as a blob of float32. */
interface ColumnRequest {
  problem: string;
  feature: string;
}

export interface MlgoMethods {
  traceDecisions(request: EpisodeRequest): CoreTrace & Pick<Trace, "object" | "bitcode"> & { columns: Columns };
  evaluatePolicy(request: EpisodeRequest): PolicyEvaluation;
  replayDecisions(
    request: EpisodeRequest & { scene?: boolean | undefined; assembly?: boolean | undefined },
  ): Omit<DecisionState, "decisions" | "next"> & { legal?: number[]; columns?: Columns };
  collectTrajectories(
    request: EpisodeRequest & { statistics?: RewardStatistics | undefined; decay?: number | undefined },
  ): CoreTrace & {
    columns: Columns;
    rewards: Omit<Collection["trajectories"][number], "decisions">[];
    statistics: RewardStatistics;
  };
  buildQuantiles(request: ColumnRequest): number[] | null;
  preprocess(
    request: ColumnRequest & {
      quantiles: number[] | undefined;
      withSqrt: boolean | undefined;
      withZScore: boolean | undefined;
    },
  ): { width: number; values: Float32Array };
  readBuckets(request: object): number[];
  writeBuckets(request: { quantiles: number[] }): string;
  startTraining(request: {
    id: number;
    problem: string;
    programs: string[];
    seed?: number | undefined;
    generations?: number | undefined;
    probes?: number | undefined;
  }): TrainingTurn;
  train(request: { id: number; seconds: number }): TrainingTurn;
  endTraining(request: { id: number }): null;
}
