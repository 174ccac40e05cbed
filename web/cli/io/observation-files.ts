// Writing observations to a file, in the format that its extension names.
import { extname } from "node:path";
import { zipSync } from "fflate";
import { dump, type DType as NumpyType } from "npyjs";
import Papa from "papaparse";
import { type DType, type ObservationDetails, PhasewalkError, type Value } from "phasewalk";
import { toJson } from "./output.ts";
import { writeOutput } from "./output-files.ts";

export interface Observed {
  benchmark: string;
  observations: ObservationDetails[];
  /** For the last state or for every state: the episode's reward so far, and a value of each observation. */
  rows: { step: number; action: string; reward: number; values: Value[] }[];
  eachStep: boolean;
}

const numpyTypes: Partial<Record<DType, NumpyType>> = {
  bool: "b1",
  int8: "i1",
  int32: "i4",
  int64: "i8",
  float32: "f4",
  float64: "f8",
};

function isList(value: Value | undefined): value is Value[] {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof Uint8Array));
}

function column({ rows, eachStep }: Observed, index: number, convert = (value: Value): Value => value): Value {
  const values = rows.map((row) => convert(row.values[index] as Value));
  return eachStep ? values : (values[0] as Value);
}

function requireOne({ observations }: Pick<Observed, "observations">, extension: string): void {
  if (observations.length === 1) return;
  throw new PhasewalkError(`A ${extension} file holds one observation. For several, use .npz, .json or .csv.`);
}

function numpyTypeOf({ name, space }: ObservationDetails): NumpyType {
  const dtype = space && "dtype" in space ? numpyTypes[space.dtype] : undefined;
  if (!dtype) throw new PhasewalkError(`${name} is not an array of numbers. Write it as .json or .csv.`);
  return dtype;
}

function toNpy(observed: Observed, index: number): Uint8Array {
  const details = observed.observations[index] as ObservationDetails;
  const dtype = numpyTypeOf(details);
  const shape: number[] = [];
  let level = [column(observed, index)];
  while (isList(level[0])) {
    const lists = level as Value[][];
    const { length } = level[0];
    if (lists.some((list) => list.length !== length)) {
      throw new PhasewalkError(`${details.name} changes its length from step to step. Write it as .json.`);
    }
    shape.push(length);
    level = lists.flatMap((list) => Array.from(list));
  }
  const elements = dtype === "i8" ? BigInt64Array.from(level as number[], BigInt) : level.map(Number);
  return new Uint8Array(dump(elements, shape, { dtype }));
}

/** One observation stands alone, so that a graph's file is one that NetworkX reads. */
function toJsonFile(observed: Observed): string {
  const entries = observed.observations.map(({ name, space }, index) => {
    const holdsJson = space?.kind === "Sequence" && space.opaqueDataFormat?.startsWith("json://");
    return [name, column(observed, index, holdsJson ? (text) => JSON.parse(String(text)) : undefined)];
  });
  return `${toJson(entries.length === 1 ? entries[0]?.[1] : Object.fromEntries(entries))}\n`;
}

/** A cell for each element of a Box and each member of a Dict. What varies in length is JSON in one cell. */
function cellsOf(name: string, kind: string | undefined, value: Value): [string, unknown][] {
  if (kind === "Box" || kind === "Dict") {
    return Object.entries(value).flatMap(([key, member]) => cellsOf(`${name}.${key}`, undefined, member));
  }
  if (value instanceof Uint8Array) return [[name, Buffer.from(value).toString("base64")]];
  return [[name, typeof value === "object" ? toJson(value) : value]];
}

function toCsv({ benchmark, observations, rows }: Observed): string {
  const records = rows.map(({ values, ...step }) => {
    const cells = observations.flatMap(({ name, space }, index) => cellsOf(name, space?.kind, values[index] as Value));
    return { benchmark, ...step, ...Object.fromEntries(cells) };
  });
  return `${Papa.unparse(records, { newline: "\n", escapeFormulae: /^[=+\-@\t\r]/ })}\n`;
}

interface Format {
  /** Throws if the format cannot hold them, before any pass has run. */
  check?(planned: Pick<Observed, "observations" | "eachStep">, extension: string): void;
  encode(observed: Observed): string | Uint8Array;
}

const formats: Record<string, Format> = {
  ".npy": {
    check(planned, extension) {
      requireOne(planned, extension);
      planned.observations.forEach(numpyTypeOf);
    },
    encode: (observed) => toNpy(observed, 0),
  },
  ".npz": {
    check: ({ observations }) => observations.forEach(numpyTypeOf),
    encode: (observed) =>
      zipSync(Object.fromEntries(observed.observations.map(({ name }, i) => [`${name}.npy`, toNpy(observed, i)]))),
  },
  ".json": { encode: toJsonFile },
  ".csv": { encode: toCsv },
};

/** For any other extension: text or bytes as they are, such as Ir in a .ll file. */
const verbatim: Format = {
  check(planned, extension) {
    requireOne(planned, extension || "plain");
    const { name, default: value } = planned.observations[0] as ObservationDetails;
    if (planned.eachStep || !(typeof value === "string" || value instanceof Uint8Array)) {
      const what = planned.eachStep ? "a value for each step" : name;
      throw new PhasewalkError(
        `To hold ${what}, the file's name must end in one of: ${Object.keys(formats).join(", ")}.`,
      );
    }
  },
  encode: (observed) => column(observed, 0) as string | Uint8Array,
};

/** Checks that the file can hold what is planned, and returns the function that writes it. */
export function observationWriter(
  path: string,
  planned: Pick<Observed, "observations" | "eachStep">,
): (observed: Observed) => void {
  if (planned.observations.length === 0) throw new PhasewalkError("--output needs --observe, to say what to write.");
  const extension = extname(path).toLowerCase();
  const format = formats[extension] ?? verbatim;
  format.check?.(planned, extension);
  return (observed) => writeOutput(path, format.encode(observed));
}
