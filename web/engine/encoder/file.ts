// A model's file, in the safetensors format: the length of a JSON header, that header, and float32 values.
import { strFromU8, strToU8 } from "fflate";
import { joinBytes } from "../base/bytes.ts";
import { PhasewalkError } from "../base/errors.ts";
import type { Quantiles } from "../protocol/mlgo-types.ts";
import { weightShapes } from "./shape.ts";
import type { Snapshot } from "./work.ts";

export interface Model extends Snapshot {
  /** It carries those that it was trained with. Each is a float32. */
  quantiles: Quantiles;
  decisions: number;
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

const format = "phasewalk-lr-encoder";
const version = "1";
const quantilesPrefix = "quantiles.";
const lengthBytes = 8;

export function writeModel({ opcodes, weights, quantiles, history, decisions }: Model): Uint8Array {
  const tensors = [
    ...Object.entries(weightShapes(opcodes.length)).map(([name, shape]) => ({ name, shape, values: weights[name] })),
    ...Object.entries(quantiles).map(([name, values]) => ({
      name: quantilesPrefix + name,
      shape: [values.length],
      values,
    })),
  ];
  const data = tensors.map(({ values = [] }) => new Uint8Array(Float32Array.from(values).buffer));
  let end = 0;
  const entries = tensors.map(({ name, shape }, index): [string, Entry] => {
    const start = end;
    end += data[index]?.length ?? 0;
    return [name, { dtype: "F32", shape, data_offsets: [start, end] }];
  });
  const rounded = (_: string, value: unknown): unknown =>
    typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(4)) : value;
  const __metadata__ = { format, version, training: JSON.stringify({ opcodes, decisions, history }, rounded) };
  const text = JSON.stringify({ __metadata__, ...Object.fromEntries(entries) });
  const header = strToU8(text.padEnd(Math.ceil(text.length / lengthBytes) * lengthBytes));
  return joinBytes([new Uint8Array(BigUint64Array.of(BigInt(header.length)).buffer), header, ...data]);
}

function parseModel(bytes: Uint8Array): Model {
  const start = lengthBytes + Number(new DataView(bytes.buffer, bytes.byteOffset).getBigUint64(0, true));
  const { __metadata__: metadata, ...entries } = JSON.parse(strFromU8(bytes.subarray(lengthBytes, start)));
  if (metadata.format !== format) throw new Error();
  if (metadata.version !== version) {
    const found = String(metadata.version).slice(0, 20);
    throw new PhasewalkError(`This encoder is of version ${found}, and this Phasewalk reads version ${version}.`);
  }
  function read(name: string, wanted?: number[]): Float32Array {
    const { dtype, shape, data_offsets: offsets }: Entry = entries[name];
    const values = new Float32Array(Uint8Array.from(bytes.subarray(start + offsets[0], start + offsets[1])).buffer);
    const isWhole = values.length === shape.reduce((size, side) => size * side, 1) && values.every(Number.isFinite);
    if (dtype !== "F32" || !isWhole || String(shape) !== String(wanted ?? shape)) throw new Error();
    return values;
  }
  const { opcodes, decisions, history } = JSON.parse(metadata.training);
  const weights = Object.entries(weightShapes(opcodes.length)).map(([name, shape]) => [name, read(name, shape)]);
  const quantiles = Object.keys(entries)
    .filter((name) => name.startsWith(quantilesPrefix))
    .map((name) => [name.slice(quantilesPrefix.length), [...read(name)]]);
  return {
    opcodes: [...opcodes],
    history: [...history],
    decisions,
    weights: Object.fromEntries(weights),
    quantiles: Object.fromEntries(quantiles),
  };
}

export function readModel(bytes: Uint8Array): Model {
  try {
    return parseModel(bytes);
  } catch (error) {
    if (error instanceof PhasewalkError) throw error;
    throw new PhasewalkError("This is not the file of a live-range encoder, or it is cut off or damaged.");
  }
}
