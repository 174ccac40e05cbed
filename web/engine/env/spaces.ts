// Spaces, as scripts hold them: a description, with methods that ask core/spaces.

import { PhasewalkError } from "../base/errors.ts";
import type { Bound, CommandlineSpace, DType, SpaceDescription } from "../protocol/catalog-types.ts";
import type { Value } from "../protocol/values.ts";
import { frontSlot } from "../workers/pool.ts";
import type { Slot } from "../workers/slot.ts";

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

type Kind = SpaceDescription["kind"];
type Member<Of extends Kind> = Of extends "Discrete" | "NamedDiscrete" | "Commandline" ? number : Value;
export type Space<Of extends Kind = Kind> = Extract<SpaceDescription, { kind: Of }> & SpaceMethods<Member<Of>>;

const dtypesOfArrays: Record<string, DType> = {
  Uint8Array: "bytes",
  Int8Array: "int8",
  Int32Array: "int32",
  BigInt64Array: "int64",
  Float32Array: "float32",
  Float64Array: "float64",
};

/** core/service/space_methods.cpp is the other end. Undefined for what no space can hold. */
function encodeValue(value: unknown, blobs: Uint8Array[]): unknown {
  if (typeof value === "number") return Number.isFinite(value) ? value : { $number: String(value) };
  if (typeof value === "bigint") return Number(value);
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value !== "object" || value === null) return undefined;
  if (ArrayBuffer.isView(value)) {
    const { length, [Symbol.toStringTag]: type } = value as Uint8Array;
    const dtype = dtypesOfArrays[type];
    const blob = blobs.push(new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice()) - 1;
    return dtype && { $tensor: dtype, length, blob };
  }
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  const encoded = entries.map(([key, member]) => [key, encodeValue(member, blobs)]);
  if (encoded.some(([, member]) => member === undefined)) return undefined;
  return Array.isArray(value) ? encoded.map(([, member]) => member) : { $dictionary: Object.fromEntries(encoded) };
}

/** JSON would turn an infinite bound into null. */
function spellingInfinity(space: unknown): unknown {
  const spell = (_key: string, part: unknown): unknown =>
    typeof part === "number" && !Number.isFinite(part) ? String(part) : part;
  return JSON.parse(JSON.stringify(space ?? null, spell));
}

class SpaceMethods<Sample> {
  readonly #slot: Slot;
  #seed = Math.floor(Math.random() * 2 ** 32);
  #draws = 0;

  constructor(slot: Slot) {
    this.#slot = slot;
  }

  async contains(value: unknown): Promise<boolean> {
    const blobs: Uint8Array[] = [];
    const encoded = encodeValue(value, blobs);
    return encoded !== undefined && this.#ask("contains", { value: encoded }, blobs);
  }

  /** Makes the samples that follow the same on every run and every machine. */
  seed(seed: number): void {
    if (!Number.isSafeInteger(seed) || seed < 0) {
      throw new PhasewalkError(`A seed is a whole number from 0 upwards, not '${seed}'.`);
    }
    this.#seed = seed;
    this.#draws = 0;
  }

  sample(): Promise<Sample> {
    return this.#ask("sample", { seed: this.#seed, draw: this.#draws++ });
  }

  equals(other: SpaceDefinition): Promise<boolean> {
    return this.#ask("equals", { other: spellingInfinity(other) });
  }

  /** The record of CompilerGym's protocol, ready for `JSON.stringify`. `deserializeSpace` reads it. */
  serialize(): Promise<Record<string, unknown>> {
    return this.#ask("serialize");
  }

  /** In a space of names: those of `indices`, joined by spaces. */
  format(indices: Iterable<number>): Promise<string> {
    return this.#ask("format", { indices: [...indices] });
  }

  /** The inverse of `format`. */
  parse(text: string): Promise<number[]> {
    return this.#ask("parse", { text });
  }

  #ask<Result>(operation: string, parts: object = {}, blobs: Uint8Array[] = []): Promise<Result> {
    return this.#slot.call("space", { ...parts, operation, space: this }, { blobs }) as Promise<Result>;
  }
}

/** `slot` is the worker that answers for it. */
export function spaceFrom(description: CommandlineSpace, slot: Slot): Space<"Commandline">;
export function spaceFrom(description: SpaceDescription, slot: Slot): Space;
export function spaceFrom(description: SpaceDescription, slot: Slot): Space {
  return Object.assign(new SpaceMethods<Value>(slot), description);
}

async function readSpace(space: unknown, isSerialized: boolean): Promise<Space> {
  const request = { operation: "describe", space: spellingInfinity(space), isSerialized };
  return spaceFrom((await frontSlot.call("space", request)) as SpaceDescription, frontSlot);
}

/** Makes a space, such as `{ kind: "Box", low: 0, high: 1, shape: [3] }`. */
export function makeSpace<Of extends Kind>(definition: SpaceDefinition & { kind: Of }): Promise<Space<Of>> {
  return readSpace(definition, false) as Promise<Space<Of>>;
}

/** Reads what `serialize` gives. A bound that was left out becomes its type's extreme. */
export function deserializeSpace(record: Record<string, unknown>): Promise<Space> {
  return readSpace(record, true);
}
