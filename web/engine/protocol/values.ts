// Reading the core's replies. core/service/message.h is the other end.
import { type ErrorKind, PhasewalkError } from "../base/errors.ts";
import { writeBitcodeFile } from "./host.ts";

export type Vector = Uint8Array | Int8Array | Int32Array | Float32Array | Float64Array;

/** An observation. A matrix is an array of its rows. */
export type Value = number | boolean | string | Vector | Value[] | { [key: string]: Value };

export interface Reply {
  json: string;
  blobs: Uint8Array<ArrayBuffer>[];
}

/** What a worker lacks. The engine supplies it and asks again, so users never see these. */
export type Lack = "needs-program" | "needs-steps" | "needs-asset" | "needs-search";

export class Lacking extends Error {
  readonly lack: Lack;

  constructor(lack: Lack, message: string) {
    super(message);
    this.lack = lack;
  }
}

const vectorTypes = {
  bool: Uint8Array,
  bytes: Uint8Array,
  int8: Int8Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

interface EncodedTensor {
  $tensor: keyof typeof vectorTypes | "str";
  shape: number[];
  blob: number;
}

function decodeTensor({ $tensor, shape }: EncodedTensor, buffer: ArrayBuffer): Value {
  if ($tensor === "str") return new TextDecoder().decode(buffer);
  const elements: Vector = new vectorTypes[$tensor](buffer);
  const [rows = 0, width] = shape;
  if (width === undefined) return elements;
  return Array.from({ length: rows }, (_, row) => elements.subarray(row * width, (row + 1) * width));
}

function decodeDictionary(entries: [string, Value][]): Value {
  const dictionary = Object.fromEntries(entries);
  return dictionary.$file instanceof Uint8Array ? writeBitcodeFile(dictionary.$file) : dictionary;
}

/** Tells without parsing, which the router of a search would otherwise not need to do. */
export function lacksData({ json }: Reply): boolean {
  return /^\{"error":\{"kind":"needs-(program|asset)"/.test(json);
}

/** What a reply for which `lacksData` holds is asking for. `name` is that of the asset, if it is one. */
export function readLack({ json }: Reply): { lack: Lack; name: string } {
  const { kind, message } = JSON.parse(json).error;
  return { lack: kind, name: message };
}

/** Returns a reply's result, or throws its error. */
export function readReply<Result>({ json, blobs }: Reply): Result {
  const revive = (_key: string, value: (EncodedTensor & { $dictionary?: [string, Value][] }) | null): unknown => {
    if (value?.$dictionary) return decodeDictionary(value.$dictionary);
    const blob = value?.$tensor && blobs[value.blob];
    return blob ? decodeTensor(value, blob.buffer) : value;
  };
  // A reviver makes parsing several times slower, and most replies have nothing to revive.
  const body: { result: Result; error?: { kind: string; message: string } } = JSON.parse(
    json,
    json.includes('{"$') ? revive : undefined,
  );
  if (!body.error) return body.result;
  const { kind, message } = body.error;
  throw kind.startsWith("needs-") ? new Lacking(kind as Lack, message) : new PhasewalkError(message, kind as ErrorKind);
}
