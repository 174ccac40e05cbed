// From LLVM's features to the network's examples. The core does the preprocessing.
import { PhasewalkError } from "../base/errors.ts";
import { buildQuantiles, preprocess } from "../mlgo/mlgo-data.ts";
import type { Vector } from "../protocol/documents.ts";
import type { Channels, Features, Quantiles } from "../protocol/mlgo-types.ts";
import { type Example, inChunks, type Outcome, type Sequence } from "./batch.ts";
import { flagNames, mostSlots, positions, slotChannels, stateWidth } from "./shape.ts";
import type { EncoderTrace } from "./types.ts";

const frequency = "lr_use_def_freq";
/** Preprocessed with its padding, a decision takes 44 KB. */
const decisionsAtOnce = 64;

const lengthOf = (opcodes: Vector): number => opcodes.findLastIndex((opcode) => opcode !== 0) + 1;
const isOfPosition = (name: string): boolean => !name.startsWith("lr_use_def_");

function narrowed(decisions: { features: Features }[], wanted: (name: string) => boolean): { features: Features }[] {
  return decisions.map(({ features }) => ({
    features: Object.fromEntries(Object.entries(features).filter(([name]) => wanted(name))),
  }));
}

function checkUseDefs(features: Features): void {
  for (const name of ["lr_use_def_opcode", frequency, ...flagNames]) {
    const rows = features?.[name];
    if (!Array.isArray(rows) || rows.length !== positions || rows.some((row) => row.length !== mostSlots)) {
      throw new PhasewalkError(`The encoder needs ${name}, of shape (33, 64). Trace regalloc with useDefs: true.`);
    }
  }
}

/** The real slots' frequencies, repeated to fill whole decisions. With the padding, most quantiles would be 0. */
function packedFrequencies(decisions: { features: Features }[]): { features: Features }[] {
  const real = decisions.flatMap(({ features }) =>
    (features[frequency] as Vector[]).flatMap((row, position) => {
      const opcodes = (features.lr_use_def_opcode as Vector[])[position] as Vector;
      return [...row.subarray(0, lengthOf(opcodes))];
    }),
  );
  const size = positions * mostSlots;
  const filled = Array.from({ length: Math.ceil(real.length / size) * size }, (_, at) => real[at % real.length] ?? 0);
  return inChunks(filled, size).map((values) => ({
    features: { [frequency]: inChunks(values, mostSlots).map((row) => Float32Array.from(row)) },
  }));
}

/** Rounded as a model's file holds them. */
export async function quantilesOf(traces: EncoderTrace[]): Promise<Quantiles> {
  const decisions = traces.flatMap((trace) => trace.decisions);
  for (const { features } of decisions) checkUseDefs(features);
  const exact = {
    ...(await buildQuantiles("regalloc", narrowed(decisions, isOfPosition))),
    ...(await buildQuantiles("regalloc", packedFrequencies(decisions))),
  };
  return Object.fromEntries(Object.entries(exact).map(([name, values]) => [name, values.map(Math.fround)]));
}

/** Preprocesses the features that are `wanted`, and hands `convert` each decision's share of the channels. */
async function withChannels<Result>(
  decisions: { features: Features }[],
  wanted: (name: string) => boolean,
  quantiles: Quantiles,
  convert: (channels: Channels, index: number) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const chunk of inChunks(decisions, decisionsAtOnce)) {
    const channels = Object.entries(await preprocess(narrowed(chunk, wanted), { problem: "regalloc", quantiles }));
    for (const index of chunk.keys()) {
      const own = channels.map(([name, { width, values }]) => {
        const size = values.length / chunk.length;
        return [name, { width, values: values.subarray(index * size, (index + 1) * size) }];
      });
      results.push(convert(Object.fromEntries(own), results.length));
    }
  }
  return results;
}

export function sequencesOf(decisions: { features: Features }[], quantiles: Quantiles): Promise<Sequence[][]> {
  for (const { features } of decisions) checkUseDefs(features);
  const isFrequency = (name: string): boolean => name === frequency;
  return withChannels(decisions, isFrequency, quantiles, (preprocessed, index) => {
    const rowsOf = (name: string): Vector[] => decisions[index]?.features[name] as Vector[];
    const { width, values } = preprocessed[frequency] as Channels[string];
    return rowsOf("lr_use_def_opcode").map((padded, position) => {
      const opcodes = Int32Array.from(padded.subarray(0, lengthOf(padded)));
      const flags = flagNames.map((name) => rowsOf(name)[position] as Vector);
      const channels = new Float32Array(opcodes.length * slotChannels);
      for (const slot of opcodes.keys()) {
        const at = (position * mostSlots + slot) * width;
        channels.set([...flags.map((row) => row[slot] ?? 0), ...values.subarray(at, at + width)], slot * slotChannels);
      }
      return { opcodes, channels };
    });
  });
}

function outcomesOf({ decisions }: EncoderTrace, quantiles: Quantiles): Promise<Outcome[]> {
  return withChannels(decisions, isOfPosition, quantiles, (preprocessed, index) => {
    const { features, action } = decisions[index] as EncoderTrace["decisions"][number];
    const parts = Object.values(preprocessed);
    const isChoice = Number.isInteger(action) && action >= 0 && action < positions;
    if (parts.reduce((sum, { width }) => sum + width, 0) !== stateWidth || !isChoice) {
      throw new PhasewalkError("The encoder's heads need each decision's 21 features, and its action from 0 to 32.");
    }
    const state = new Float32Array(positions * stateWidth);
    for (let position = 0, at = 0; position < positions; position++) {
      for (const { width, values } of parts) {
        state.set(values.subarray(position * width, (position + 1) * width), at);
        at += width;
      }
    }
    return { state, mask: Float32Array.from(features.mask as Vector), action };
  });
}

/** A function's last decision has no next one, and so is no example. */
export async function examplesOf(
  traces: Iterable<EncoderTrace> | AsyncIterable<EncoderTrace>,
  quantiles: Quantiles,
): Promise<Example[]> {
  const examples: Example[] = [];
  for await (const trace of traces) {
    const all = await sequencesOf(trace.decisions, quantiles);
    const outcomes = await outcomesOf(trace, quantiles);
    for (const [index, sequences] of all.entries()) {
      const [now, next] = [outcomes[index], outcomes[index + 1]];
      const goesOn = trace.decisions[index]?.key === trace.decisions[index + 1]?.key;
      if (now && next && goesOn) examples.push({ sequences, now, next });
    }
  }
  if (examples.length === 0) throw new PhasewalkError("No function here has two eviction decisions in a row.");
  return examples;
}
