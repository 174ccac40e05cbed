// Spaces, as scripts hold them: a description, with methods that ask core/spaces.

import { PhasewalkError } from "../base/errors.ts";
import { refuseUnknown } from "../base/option-checks.ts";
import { requireByName } from "../protocol/catalog.ts";
import type { CommandlineSpace, SpaceDefinition, SpaceDescription, SpaceRecord, Value } from "../protocol/documents.ts";
import { frontSlot } from "../workers/pool.ts";
import type { Slot } from "../workers/slot.ts";

type Kind = SpaceDescription["kind"];
type Member<Of extends Kind> = Of extends "Discrete" | "NamedDiscrete" | "Commandline" ? number : Value;
export type Space<Of extends Kind = Kind> = Extract<SpaceDescription, { kind: Of }> & SpaceMethods<Member<Of>>;

const arrayTypes = ["Uint8Array", "Int8Array", "Int32Array", "BigInt64Array", "Float32Array", "Float64Array"];

/** A copy that can be posted to a worker. It is undefined for what no space can hold. */
function asValue(given: unknown): Value | undefined {
  if (typeof given === "bigint") return Number(given);
  if (typeof given === "number" || typeof given === "string" || typeof given === "boolean") return given;
  if (typeof given !== "object" || given === null) return undefined;
  if (ArrayBuffer.isView(given)) {
    const array = given as Uint8Array;
    return arrayTypes.includes(array[Symbol.toStringTag]) ? array : undefined;
  }
  const entries = (Array.isArray(given) ? [...given.entries()] : Object.entries(given)).map(
    ([key, member]) => [key, asValue(member)] as const,
  );
  if (entries.some(([, member]) => member === undefined)) return undefined;
  return (Array.isArray(given) ? entries.map(([, member]) => member) : Object.fromEntries(entries)) as Value;
}

/** The core reads a space as JSON, which would turn an infinite bound into null. */
function spellingInfinity<Document>(space: Document): Document {
  const spell = (_key: string, part: unknown): unknown =>
    typeof part === "number" && !Number.isFinite(part) ? String(part) : part;
  return JSON.parse(JSON.stringify(space ?? null, spell));
}

class SpaceMethods<Sample> {
  readonly #slot: Slot;
  readonly #space: SpaceDescription;
  #seed = Math.floor(Math.random() * 2 ** 32);
  #draws = 0;

  constructor(space: SpaceDescription, slot: Slot) {
    this.#space = space;
    this.#slot = slot;
  }

  async contains(given: unknown): Promise<boolean> {
    const value = asValue(given);
    return value !== undefined && this.#slot.call("spaceContains", { space: this.#space, value });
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
    return this.#slot.call("sampleSpace", {
      space: this.#space,
      seed: this.#seed,
      draw: this.#draws++,
    }) as Promise<Sample>;
  }

  equals(other: SpaceDefinition): Promise<boolean> {
    return this.#slot.call("spacesAreEqual", { space: this.#space, other: spellingInfinity(other) });
  }

  /** The record of CompilerGym's protocol, ready for `JSON.stringify`. `deserializeSpace` reads it. */
  serialize(): Promise<SpaceRecord> {
    return this.#slot.call("serializeSpace", { space: this.#space });
  }

  /** In a space of names: those of `indices`, joined by spaces. */
  format(indices: Iterable<number>): Promise<string> {
    return this.#slot.call("formatIndices", { space: this.#space, indices: [...indices] });
  }

  /** The inverse of `format`. */
  parse(text: string): Promise<number[]> {
    return this.#slot.call("parseIndices", { space: this.#space, text });
  }
}

/** `slot` is the worker that answers for it. */
export function spaceFrom(description: CommandlineSpace, slot: Slot): Space<"Commandline">;
export function spaceFrom(description: SpaceDescription, slot: Slot): Space;
export function spaceFrom(description: SpaceDescription, slot: Slot): Space {
  return Object.assign(new SpaceMethods<Value>(description, slot), description);
}

const rangeFields = ["min", "max"];
/** They include what a description adds to a definition, so that a description can be given back. */
const fieldsOfKind: Record<Kind, string[]> = {
  Scalar: ["dtype", ...rangeFields],
  Sequence: ["dtype", "sizeRange", "scalarRange", "opaqueDataFormat"],
  Box: ["dtype", "shape", "low", "high"],
  Dict: ["members"],
  Discrete: ["n"],
  NamedDiscrete: ["n", "names"],
  Commandline: ["n", "names", "descriptions"],
};

/** The core has accepted the definition, and it reads a kind in any letter case. */
function refuseUnknownFields(given: SpaceDefinition): void {
  const kinds = Object.keys(fieldsOfKind).map((name) => ({ name }));
  const definition = { ...given, kind: requireByName(kinds, "kind", given.kind).name } as SpaceDefinition;
  refuseUnknown(definition, ["kind", "name", ...fieldsOfKind[definition.kind]]);
  if (definition.kind === "Dict") for (const [, member] of definition.members) refuseUnknownFields(member);
  if (definition.kind !== "Sequence") return;
  refuseUnknown(definition.sizeRange ?? {}, rangeFields);
  refuseUnknownFields({ ...definition.scalarRange, kind: "Scalar" });
}

/** Makes a space, such as `{ kind: "Box", low: 0, high: 1, shape: [3] }`. */
export async function makeSpace<Of extends Kind>(definition: SpaceDefinition & { kind: Of }): Promise<Space<Of>> {
  const description = await frontSlot.call("describeSpace", { space: spellingInfinity(definition) });
  refuseUnknownFields(definition);
  return spaceFrom(description, frontSlot) as Space<Of>;
}

/** Reads what `serialize` gives. A bound that was left out becomes its type's extreme. */
export async function deserializeSpace(record: SpaceRecord): Promise<Space> {
  return spaceFrom(await frontSlot.call("deserializeSpace", { record: spellingInfinity(record) }), frontSlot);
}
