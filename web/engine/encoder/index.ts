// The live-range encoder's API. TensorFlow.js is in a worker, which starts when it is first needed.

import { PhasewalkError } from "../base/errors.ts";
import { refuseUnknown } from "../base/option-checks.ts";
import { readData } from "../base/platform.ts";
import { remember } from "../base/remember.ts";
import type { Features } from "../protocol/mlgo-types.ts";
import { EncoderWorker } from "./client.ts";
import { examplesOf, quantilesOf, sequencesOf } from "./examples.ts";
import { type Model, readModel, writeModel } from "./file.ts";
import { heads, positions, widths } from "./shape.ts";
import type {
  EncoderChoice,
  EncoderDescription,
  EncoderEvaluation,
  EncoderProgress,
  EncoderTrace,
  EncoderTrainingOptions,
} from "./types.ts";
import type { Snapshot } from "./work.ts";

const sharedWorker = new EncoderWorker();
const shipped = new Map<string, Promise<Model>>();
const shippedFile = "lr-encoder-1.safetensors";

async function modelOf({ model, ...unknown }: EncoderChoice): Promise<Model> {
  refuseUnknown(unknown);
  if (model !== undefined) return readModel(model);
  return remember(shipped, shippedFile, () => readData(shippedFile).then(readModel));
}

/** For each decision its `lr_encoding`: 33 rows of 16. */
export async function encodeLiveRanges(
  decisions: { features: Features }[],
  choice: EncoderChoice = {},
): Promise<Float32Array[][]> {
  const { opcodes, weights, quantiles } = await modelOf(choice);
  const values = await sharedWorker.call("encode", [{ opcodes, weights }, await sequencesOf(decisions, quantiles)]);
  const row = (index: number): Float32Array => values.subarray(index * widths.encoding, (index + 1) * widths.encoding);
  return decisions.map((_, decision) => Array.from({ length: positions }, (_, at) => row(decision * positions + at)));
}

/** A model's size, and the losses of its training. It does not load the library. */
export async function describeEncoder(choice: EncoderChoice = {}): Promise<EncoderDescription> {
  const { opcodes, weights, decisions, history } = await modelOf(choice);
  const parameters = Object.values(weights).reduce((sum, { length }) => sum + length, 0);
  return structuredClone({ heads, parameters, opcodes: opcodes.length, decisions, history });
}

/** Every head's loss and accuracy. The seed chooses the slots that `mlm` is asked about. */
export async function evaluateEncoder(
  traces: Iterable<EncoderTrace> | AsyncIterable<EncoderTrace>,
  { seed = 0, ...choice }: EncoderChoice & { seed?: number | undefined } = {},
): Promise<EncoderEvaluation> {
  const { opcodes, weights, quantiles } = await modelOf(choice);
  return sharedWorker.call("evaluate", [{ opcodes, weights }, await examplesOf(traces, quantiles), seed]);
}

/** Trains a new encoder, on a worker of its own. It rejects if it is aborted before its first progress. */
export async function trainEncoder(
  traces: EncoderTrace[],
  { epochs = 8, batchSize = 64, seed = 0, signal, onProgress, ...unknown }: EncoderTrainingOptions = {},
): Promise<EncoderProgress> {
  refuseUnknown(unknown);
  for (const [name, value] of Object.entries({ epochs, batchSize })) {
    if (!Number.isInteger(value) || value < 1 || value > 1000) {
      throw new PhasewalkError(`${name} must be a whole number from 1 to 1000.`);
    }
  }
  const quantiles = await quantilesOf(traces);
  const examples = await examplesOf(traces, quantiles);
  signal?.throwIfAborted();

  const worker = new EncoderWorker();
  let latest: EncoderProgress | undefined;
  function keep(now: Snapshot): EncoderProgress {
    latest = { history: now.history, model: writeModel({ ...now, quantiles, decisions: examples.length }) };
    return latest;
  }
  function report(now: Snapshot): void {
    const progress = keep(now);
    onProgress?.(progress);
  }
  try {
    return keep(await worker.call("train", [examples, { epochs, batchSize, seed }], { onProgress: report, signal }));
  } catch (error) {
    if (signal?.aborted && latest) return latest;
    throw error;
  } finally {
    worker.end();
  }
}
