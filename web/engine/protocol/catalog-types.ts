// The catalog: the core's tables, and what the build adds to them.
import type { Target } from "./documents.ts";
import type { BaselineNames, CoreCatalog, Described } from "./messages.generated.ts";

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
} from "./messages.generated.ts";

export type Baseline = keyof BaselineNames;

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
