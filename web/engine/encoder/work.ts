// What the encoder's worker does: encode, evaluate and train.
import * as tf from "@tensorflow/tfjs-core";
import { type Batch, type Example, inChunks, type Sequence, toBatch, toInputs, Vocabulary } from "./batch.ts";
import { judge, Tally, totalLoss } from "./heads.ts";
import { initialWeights, Network, type Weights } from "./network.ts";
import { type Random, seeded, shuffled } from "./random.ts";
import { positions, widths } from "./shape.ts";
import type { EncoderEvaluation, EncoderPoint } from "./types.ts";

export interface Learnt {
  opcodes: number[];
  weights: Weights;
}

export interface Schedule {
  epochs: number;
  batchSize: number;
  seed: number;
}

export type Snapshot = Learnt & { history: EncoderPoint[] };

const decisionsAtOnce = 64;
const peakRate = 0.006;
const warmUpShare = 0.05;
const mostPoints = 48;

function withNetwork<Result>({ opcodes, weights }: Learnt, use: (network: Network) => Result): Result {
  const network = new Network(opcodes.length, weights);
  try {
    return use(network);
  } finally {
    network.dispose();
  }
}

/** Decisions × 33 × 16. */
function encode(learnt: Learnt, decisions: Sequence[][]): Float32Array {
  const vocabulary = new Vocabulary(learnt.opcodes);
  const size = positions * widths.encoding;
  const encodings = new Float32Array(decisions.length * size);
  withNetwork(learnt, (network) => {
    for (const [index, chunk] of inChunks(decisions, decisionsAtOnce).entries()) {
      const values = tf.tidy(() => network.run(toInputs(chunk, vocabulary)).encodings.dataSync());
      encodings.set(values, index * decisionsAtOnce * size);
    }
  });
  return encodings;
}

function evaluate(learnt: Learnt, examples: Example[], seed: number): EncoderEvaluation {
  const vocabulary = new Vocabulary(learnt.opcodes);
  const random = seeded(seed);
  const tally = new Tally();
  withNetwork(learnt, (network) => {
    for (const chunk of inChunks(examples, decisionsAtOnce)) {
      const batch = toBatch(chunk, vocabulary, random);
      tf.tidy(() => tally.add(judge(network, vocabulary, batch), batch));
    }
  });
  return { decisions: examples.length, ...tally.scores(), majority: tally.majority() };
}

/** Its rate rises over the first steps, and then falls to nothing. */
class ScheduledAdam extends tf.AdamOptimizer {
  constructor() {
    super(peakRate, 0.9, 0.98);
  }

  /** The gradients' joint norm is clipped to 1. */
  descend(gradients: tf.NamedTensorMap, progress: number): void {
    this.learningRate = peakRate * Math.min(progress / warmUpShare, (1 - progress) / (1 - warmUpShare));
    const norm = tf.sqrt(tf.addN(Object.values(gradients).map((gradient) => tf.sum(tf.square(gradient)))));
    const scale = 1 / Math.max(1, norm.dataSync()[0] as number);
    this.applyGradients(Object.entries(gradients).map(([name, value]) => ({ name, tensor: tf.mul(value, scale) })));
  }
}

function gradientsOn(batch: Batch, network: Network, vocabulary: Vocabulary, random: Random, tally: Tally) {
  return tf.variableGrads(() => {
    const verdicts = judge(network, vocabulary, batch, random);
    tally.add(verdicts, batch);
    return totalLoss(verdicts);
  }, [...network.variables.values()]).grads;
}

function train(examples: Example[], { epochs, batchSize, seed }: Schedule, report: (now: Snapshot) => void): Snapshot {
  const random = seeded(seed);
  const vocabulary = Vocabulary.of(examples);
  const { opcodes } = vocabulary;
  const steps = Array.from({ length: epochs }, () => inChunks(shuffled(examples, random), batchSize)).flat();
  const history: EncoderPoint[] = [];
  return withNetwork({ opcodes, weights: initialWeights(opcodes.length, random) }, (network) => {
    const adam = new ScheduledAdam();
    let step = 0;
    for (const stretch of inChunks(steps, Math.ceil(steps.length / mostPoints))) {
      const tally = new Tally();
      for (const chunk of stretch) {
        const batch = toBatch(chunk, vocabulary, random);
        const progress = (step++ + 0.5) / steps.length;
        tf.tidy(() => adam.descend(gradientsOn(batch, network, vocabulary, random, tally), progress));
      }
      history.push({ epoch: (epochs * step) / steps.length, ...tally.scores() });
      report({ opcodes, weights: network.weights(), history });
    }
    adam.dispose();
    return { opcodes, weights: network.weights(), history };
  });
}

/** Each is called with its request's arguments, and then a function with which to report progress. */
export const jobs = { encode, evaluate, train };
