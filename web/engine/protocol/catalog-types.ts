// The rows of the core's tables, as core/service/catalog.cpp writes them.

import type { Problem } from "./mlgo-types.ts";
import type { Target } from "./target.ts";

/** JSON has no infinity. */
export type Bound = number | "inf" | "-inf";
export type DType = "bool" | "int8" | "int32" | "int64" | "float32" | "float64" | "str" | "bytes";

export interface ScalarSpace {
  kind: "Scalar";
  dtype: DType;
  min?: Bound;
  max?: Bound;
}

export type SpaceDescription = { name?: string } & (
  | ScalarSpace
  | {
      kind: "Sequence";
      dtype: DType;
      sizeRange: { min?: Bound; max?: Bound };
      scalarRange?: ScalarSpace;
      opaqueDataFormat?: string;
    }
  | { kind: "Box"; dtype: DType; shape: number[]; low: Bound | Bound[]; high: Bound | Bound[] }
  | { kind: "Dict"; members: [string, SpaceDescription][] }
  | { kind: "Discrete"; n: number }
  | { kind: "NamedDiscrete"; n: number; names: string[] }
  | CommandlineSpace
);

export interface CommandlineSpace {
  kind: "Commandline";
  name?: string;
  n: number;
  names: string[];
  descriptions: string[];
}

export interface Described {
  name: string;
  description: string;
}

export interface ActionInfo extends Described {
  pipeline: string;
  group: string;
  /** Not one of CompilerGym's 124. */
  extra: boolean;
  changesMeaning: boolean;
  /** Its result can depend on addresses in memory, so a replay may differ. */
  unsteady: boolean;
  /** It runs a trained policy, so `opt` does not have it and no set of actions holds it unless named. */
  learned: boolean;
}

export interface ObservationInfo extends Described {
  space: SpaceDescription;
  deterministic: boolean;
  platformDependent: boolean;
}

export type Baseline = "O0" | "O3" | "Oz";

export interface RewardInfo extends Described {
  /** The observation whose decrease it is, and that observation at each baseline. */
  cost: string;
  baselines: Record<Baseline, string>;
  unit: string;
  min: number | null;
  max: number | null;
  successThreshold: number | null;
  deterministic: boolean;
  platformDependent: boolean;
  needsMinsize: boolean;
}

export interface OptionInfo extends Described {
  kind: "integer" | "real" | "flag" | "text";
  default: number | boolean | string | null;
  min: number;
  max: number;
}

export interface AlgorithmInfo extends Described {
  /** The function of the API, and the subcommand, that runs it. */
  command: "search" | "explore" | "minimise";
  /** Its time if it is given no budget. 0 lets it run to its own end. */
  defaultSeconds: number;
  options: OptionInfo[];
}

export interface Preset {
  name: string;
  observationSpace: string | null;
  rewardSpace: string | null;
}

export interface CoreCatalog {
  actions: ActionInfo[];
  observations: ObservationInfo[];
  rewards: RewardInfo[];
  defaultReward: string;
  autophaseFeatures: Described[];
  instCountFeatures: Described[];
  algorithms: AlgorithmInfo[];
  problems: Problem[];
  presets: Preset[];
  limits: { programBytes: number; sequenceSteps: number };
}

export interface BenchmarkInfo extends Described {
  /** The name of its source file. */
  file: string;
  /** At -O0, for wasm32. */
  instructions: number;
  targets: Target[];
}

export interface Catalog extends CoreCatalog {
  version: string;
  benchmarks: BenchmarkInfo[];
  /** The size of the WebAssembly module, which a compressed response does not tell. */
  moduleBytes: number;
}
