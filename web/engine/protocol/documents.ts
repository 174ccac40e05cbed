// The types that the core's messages name but cannot spell, because they have no fixed fields or come from a table.

export type ProblemName = "inlining" | "regalloc";

export type Vector = Uint8Array | Int8Array | Int32Array | Float32Array | Float64Array;

/** An observation. A matrix is an array of its rows. */
export type Value = number | boolean | string | Vector | Value[] | { [key: string]: Value };

/** A search's options on their way from the user. The core checks them against the algorithm's rows. */
export type GivenSearchOptions = object;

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

interface Range {
  min?: Bound;
  max?: Bound;
}

/** A description in which all that has a default may be left out. */
export type SpaceDefinition = { name?: string } & (
  | ({ kind: "Scalar"; dtype?: DType } & Range)
  | {
      kind: "Sequence";
      dtype?: DType;
      sizeRange?: Range;
      scalarRange?: Range & { dtype?: DType };
      opaqueDataFormat?: string;
    }
  | { kind: "Box"; shape: number[]; dtype?: DType; low?: Bound | Bound[]; high?: Bound | Bound[] }
  | { kind: "Dict"; members: [string, SpaceDefinition][] }
  | { kind: "Discrete"; n: number }
  | { kind: "NamedDiscrete"; names: string[] }
  | { kind: "Commandline"; names: string[]; descriptions?: string[] }
);

/** A space in the form of CompilerGym's protocol. */
export type SpaceRecord = Record<string, unknown>;
