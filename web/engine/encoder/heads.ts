// The five heads: their losses on a batch, and the scores of many batches together.
import * as tf from "@tensorflow/tfjs-core";
import { type Batch, countsOf, type Outcome, stacked, type Vocabulary } from "./batch.ts";
import { type Matrix, takeRows } from "./layers.ts";
import type { Network } from "./network.ts";
import type { Random } from "./random.ts";
import { heads, positions, stateWidth } from "./shape.ts";
import type { EncoderHead, EncoderScores } from "./types.ts";

type Metric = keyof EncoderScores["accuracy"];

/** A head's mean loss over `count` items. One that classifies also has its guess at each, and the right answer. */
interface Verdict {
  loss: tf.Scalar;
  count: number;
  guesses?: number[];
  answers?: number[];
}

export type Verdicts = Record<EncoderHead, Verdict>;

const oneHot = (classes: number[], count: number): tf.Tensor => tf.cast(tf.oneHot(classes, count), "float32");
const actionsOf = (outcomes: Outcome[]): number[] => outcomes.map(({ action }) => action);

function regression(predicted: Matrix, outcomes: Outcome[], weights?: Float32Array): Verdict {
  const [rows] = predicted.shape;
  const errors = tf.square(tf.sub(predicted, tf.tensor2d(stacked(outcomes, "state"), [rows, stateWidth])));
  return { loss: tf.mean(weights ? tf.mul(errors, tf.tensor2d(weights, [rows, 1])) : errors), count: rows };
}

function classification(logits: Matrix, answers: number[]): Required<Verdict> {
  const likelihoods = tf.mul(tf.logSoftmax(logits), oneHot(answers, logits.shape[1]));
  const guesses = [...tf.argMax(logits, 1).dataSync()];
  return { loss: tf.div(tf.sum(likelihoods), -answers.length), count: answers.length, guesses, answers };
}

function maskedOpcodes(network: Network, vocabulary: Vocabulary, slots: Matrix, { selection }: Batch): Verdict {
  if (selection.slots.length === 0) return { loss: tf.scalar(0), count: 0 };
  const logits = network.perceptron("mlm", takeRows(slots, Int32Array.from(selection.slots)));
  const rows = selection.opcodes.map((opcode) => vocabulary.rowOf(opcode));
  const verdict = classification(logits, rows);
  // To guess "some other opcode" is never to be right.
  const guesses = verdict.guesses.map((row) => vocabulary.opcodes[row] ?? -1);
  return { ...verdict, guesses, answers: selection.opcodes };
}

export function judge(network: Network, vocabulary: Vocabulary, batch: Batch, random?: Random): Verdicts {
  const { slots, encodings } = network.run(batch.inputs, random);
  const withBit = (x: Matrix, at: number[]): Matrix =>
    tf.concat([x, tf.reshape<tf.Rank.R2>(oneHot(at, positions), [-1, 1])], 1);
  // No instruction tells that the last position is the range being allocated, which is chosen most often.
  const placed = withBit(encodings, new Array(batch.now.length).fill(positions - 1));
  const informed = withBit(placed, actionsOf(batch.now));
  const choice = (head: EncoderHead, from: Matrix, outcomes: Outcome[]): Verdict =>
    classification(tf.reshape(network.perceptron(head, from), [-1, positions]), actionsOf(outcomes));
  return {
    state: regression(network.perceptron("state", placed), batch.now, stacked(batch.now, "mask")),
    action: choice("action", placed, batch.now),
    next_state: regression(network.perceptron("next_state", informed), batch.next),
    next_action: choice("next_action", informed, batch.next),
    mlm: maskedOpcodes(network, vocabulary, slots, batch),
  };
}

export function totalLoss(verdicts: Verdicts): tf.Scalar {
  return tf.addN(heads.map(({ name, weight }) => tf.mul<tf.Scalar>(verdicts[name].loss, weight)));
}

export class Tally {
  readonly #losses = new Map(heads.map(({ name }) => [name, { sum: 0, count: 0 }]));
  readonly #trials: Record<Metric, { right: number; answers: number[] }> = {
    action: { right: 0, answers: [] },
    next_action: { right: 0, answers: [] },
    mlm: { right: 0, answers: [] },
    mlm_masked: { right: 0, answers: [] },
  };

  add(verdicts: Verdicts, { selection }: Batch): void {
    for (const [name, loss] of this.#losses) {
      const { count, guesses = [], answers = [] } = verdicts[name];
      loss.sum += count * verdicts[name].loss.arraySync();
      loss.count += count;
      for (const [index, answer] of answers.entries()) {
        const metrics = name === "mlm" && selection.isMasked[index] ? [name, "mlm_masked"] : [name];
        for (const trial of metrics.map((metric) => this.#trials[metric as Metric])) {
          trial.right += Number(guesses[index] === answer);
          trial.answers.push(answer);
        }
      }
    }
  }

  scores(): EncoderScores {
    const means = [...this.#losses].map(([name, { sum, count }]) => [name, count && sum / count]);
    const losses = Object.fromEntries(means);
    losses.total = heads.reduce((sum, { name, weight }) => sum + weight * losses[name], 0);
    return { losses, accuracy: this.#shares(({ right }) => right) };
  }

  majority(): EncoderScores["accuracy"] {
    return this.#shares(({ answers }) => Math.max(...countsOf(answers).values()));
  }

  #shares(hits: (trial: { right: number; answers: number[] }) => number): EncoderScores["accuracy"] {
    const trials = Object.entries(this.#trials);
    return Object.fromEntries(
      trials.map(([metric, trial]) => [metric, trial.answers.length && hits(trial) / trial.answers.length]),
    ) as EncoderScores["accuracy"];
  }
}
