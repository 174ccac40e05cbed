// Decisions as the network takes them.
//
// Nearly all of a decision's 33 × 64 slots are padding. So a batch lists only the real slots, position
// after position, with positions of the same length together. Attention then needs no mask:
//
//   lengths 2, 0, 3, 2   →   slots a0 a1 d0 d1 c0 c1 c2,   groups 2 × 2 and 1 × 3
import type { Random } from "./random.ts";
import { maskToken, positions, slotChannels, stateWidth } from "./shape.ts";

/** One position's instructions. */
export interface Sequence {
  opcodes: Int32Array;
  /** Slots × `slotChannels`. */
  channels: Float32Array;
}

/** What the heads predict of a decision. */
export interface Outcome {
  /** Positions × `stateWidth`. */
  state: Float32Array;
  mask: Float32Array;
  action: number;
}

export interface Example {
  sequences: Sequence[];
  now: Outcome;
  next: Outcome;
}

export interface Group {
  length: number;
  count: number;
}

/** All that the transformer is given. */
export interface Inputs {
  decisions: number;
  groups: Group[];
  /** For each slot: its row of the vocabulary, its place in its sequence, and its position within the batch. */
  tokens: Int32Array;
  places: Int32Array;
  owners: Int32Array;
  channels: Float32Array;
  /** For each position, one over its number of slots, or 0. */
  shares: Float32Array;
}

/** The slots that `mlm` is asked about. */
export interface Selection {
  slots: number[];
  /** As they were before. */
  opcodes: number[];
  isMasked: boolean[];
}

export interface Batch {
  inputs: Inputs;
  selection: Selection;
  now: Outcome[];
  next: Outcome[];
}

const [selectedShare, maskedShare, replacedShare] = [0.2, 0.8, 0.1];
/** A rarer opcode shares the row of the unknown ones, which is how that row is learnt. */
const leastOccurrences = 8;

export class Vocabulary {
  readonly opcodes: number[];
  readonly #rows: Map<number, number>;

  constructor(opcodes: number[]) {
    this.opcodes = opcodes;
    this.#rows = new Map(opcodes.map((opcode, row) => [opcode, row])).set(maskToken, opcodes.length + 1);
  }

  static of(examples: Example[]): Vocabulary {
    const counts = countsOf(examples.flatMap(({ sequences }) => sequences.flatMap(({ opcodes }) => [...opcodes])));
    const common = [...counts].filter(([, count]) => count >= leastOccurrences).map(([opcode]) => opcode);
    return new Vocabulary(common.sort((a, b) => a - b));
  }

  rowOf(opcode: number): number {
    return this.#rows.get(opcode) ?? this.opcodes.length;
  }
}

export function countsOf(values: number[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** `shown` gives the opcode that the network sees in a slot. */
export function toInputs(
  decisions: Sequence[][],
  vocabulary: Vocabulary,
  shown: (opcode: number, slot: number) => number = (opcode) => opcode,
): Inputs {
  const all = decisions.flat().map((sequence, owner) => ({ ...sequence, owner, length: sequence.opcodes.length }));
  const filled = all.filter(({ length }) => length > 0).sort((a, b) => a.length - b.length);
  const slots = filled.reduce((sum, { length }) => sum + length, 0);
  const inputs: Inputs = {
    decisions: decisions.length,
    groups: [...countsOf(filled.map(({ length }) => length))].map(([length, count]) => ({ length, count })),
    tokens: new Int32Array(slots),
    places: new Int32Array(slots),
    owners: new Int32Array(slots),
    channels: new Float32Array(slots * slotChannels),
    shares: Float32Array.from(all, ({ length }) => length && 1 / length),
  };
  let slot = 0;
  for (const { opcodes, channels, owner } of filled) {
    inputs.channels.set(channels, slot * slotChannels);
    for (const [place, opcode] of opcodes.entries()) {
      inputs.tokens[slot] = vocabulary.rowOf(shown(opcode, slot));
      inputs.places[slot] = place;
      inputs.owners[slot++] = owner;
    }
  }
  return inputs;
}

/** Selects a fifth of the slots. Of those, 80% become the mask token, 10% a random opcode, and 10% stay. */
export function toBatch(examples: Example[], vocabulary: Vocabulary, random: Random): Batch {
  const selection: Selection = { slots: [], opcodes: [], isMasked: [] };
  function shown(opcode: number, slot: number): number {
    if (random() >= selectedShare) return opcode;
    const fate = random();
    selection.slots.push(slot);
    selection.opcodes.push(opcode);
    selection.isMasked.push(fate < maskedShare);
    if (fate < maskedShare) return maskToken;
    if (fate >= maskedShare + replacedShare) return opcode;
    return vocabulary.opcodes[Math.floor(random() * vocabulary.opcodes.length)] ?? maskToken;
  }
  const decisions = examples.map(({ sequences }) => sequences);
  return {
    inputs: toInputs(decisions, vocabulary, shown),
    selection,
    now: examples.map(({ now }) => now),
    next: examples.map(({ next }) => next),
  };
}

/** One field of several outcomes, a row for each position. */
export function stacked(outcomes: Outcome[], field: "state" | "mask"): Float32Array {
  const size = positions * (field === "state" ? stateWidth : 1);
  const values = new Float32Array(outcomes.length * size);
  for (const [index, outcome] of outcomes.entries()) values.set(outcome[field], index * size);
  return values;
}

export function inChunks<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
