// The catalog: the core's tables, and what the build adds to them.
import type { BaselineNames, CoreCatalog, Described, TargetInfo } from "./messages.generated.ts";

export type { Bound, CommandlineSpace, DType, ScalarSpace, SpaceDescription } from "./documents.ts";
export type {
  ActionInfo,
  AlgorithmInfo,
  CoreCatalog,
  Described,
  ObservationInfo,
  OptionInfo,
  Preset,
  RewardInfo,
  TargetInfo,
} from "./messages.generated.ts";

/** The machines that a program can be compiled for. */
export type Target = TargetInfo["name"];

export type Baseline = keyof BaselineNames;

export interface BenchmarkInfo extends Described {
  /** The name of its source file. */
  file: string;
  /** At -O0, for wasm32. */
  instructions: number;
  targets: Target[];
}

export interface ModuleFiles {
  /** The pieces of one WebAssembly module, in the engine's folder `core`. */
  files: string[];
  /** The size of the module, which a compressed response does not tell. */
  bytes: number;
}

/** The core with one of LLVM's back ends. */
export interface BackEndInfo extends ModuleFiles {
  name: string;
  /** If the module was split, the functions that a first step does not need. */
  rest?: ModuleFiles;
}

export interface Catalog extends CoreCatalog {
  version: string;
  benchmarks: BenchmarkInfo[];
  /** The first is always loaded. Each of the others is downloaded when a program first needs it. */
  backEnds: BackEndInfo[];
}
