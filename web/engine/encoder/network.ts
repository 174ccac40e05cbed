// The transformer. It reads each position's instructions on their own, and gives 16 numbers for the position.
//
//   opcode embedding + sinusoids ┐
//   flags and frequency ─────────┴→ 32 → two layers → slots → mean → dense → encoding
import * as tf from "@tensorflow/tfjs-core";
import type { Group, Inputs } from "./batch.ts";
import { attend, type Matrix, product, sinusoids, standardise, sumRows, takeRows } from "./layers.ts";
import type { Random } from "./random.ts";
import { attentionHeads, layerCount, mostSlots, positions, slotChannels, weightShapes, widths } from "./shape.ts";

export type Weights = Record<string, Float32Array>;

const dropoutRate = 0.1;

/** Glorot's uniform for matrices. */
export function initialWeights(opcodes: number, random: Random): Weights {
  const entries = Object.entries(weightShapes(opcodes)).map(([name, [rows = 0, columns]]) => {
    if (columns === undefined) return [name, new Float32Array(rows).fill(name.endsWith(".gain") ? 1 : 0)];
    // As large as the sinusoids that it is added to.
    const reach = name === "opcode.embedding" ? 1 : Math.sqrt(6 / (rows + columns));
    return [name, Float32Array.from({ length: rows * columns }, () => reach * (2 * random() - 1))];
  });
  return Object.fromEntries(entries);
}

export class Network {
  readonly variables = new Map<string, tf.Variable>();

  constructor(opcodes: number, weights: Weights) {
    for (const [name, shape] of Object.entries(weightShapes(opcodes))) {
      const variable = tf.tidy(() => tf.variable(tf.tensor(weights[name] as Float32Array, shape)));
      this.variables.set(name, variable);
    }
  }

  weights(): Weights {
    return Object.fromEntries([...this.variables].map(([name, values]) => [name, values.dataSync<"float32">()]));
  }

  dispose(): void {
    tf.dispose([...this.variables.values()]);
  }

  /** Each slot's vector, and each position's encoding. With `random` it drops out, as in training. */
  run(inputs: Inputs, random?: Random): { slots: Matrix; encodings: Matrix } {
    const opcodes = takeRows(this.#weight("opcode.embedding"), inputs.tokens);
    const places = takeRows(sinusoids(mostSlots, widths.opcode), inputs.places);
    const channels = tf.tensor2d(inputs.channels, [inputs.tokens.length, slotChannels]);
    let slots = tf.concat([tf.add<Matrix>(opcodes, places), channels], 1);
    for (let layer = 0; layer < layerCount && inputs.groups.length > 0; layer++) {
      slots = this.#layer(`layer${layer}`, slots, inputs.groups, random);
    }
    const sums = sumRows(slots, inputs.owners, inputs.decisions * positions);
    const means = tf.mul<Matrix>(sums, tf.tensor2d(inputs.shares, [inputs.shares.length, 1]));
    return { slots, encodings: this.#dense("encoding", means) };
  }

  /** One hidden layer, with ReLU. */
  perceptron(name: string, x: Matrix): Matrix {
    return this.#dense(`${name}.output`, tf.relu(this.#dense(`${name}.hidden`, x)));
  }

  #weight(name: string): Matrix {
    return this.variables.get(name) as Matrix;
  }

  #dense(name: string, x: Matrix): Matrix {
    return tf.add(product(x, this.#weight(`${name}.kernel`)), this.#weight(`${name}.bias`));
  }

  #layer(name: string, x: Matrix, groups: Group[], random?: Random): Matrix {
    const residual = (norm: string, kept: Matrix, added: Matrix): Matrix => {
      const thinned = random ? tf.dropout(added, dropoutRate, undefined, random()) : added;
      const scaled = tf.mul(standardise(tf.add(kept, thinned)), this.#weight(`${name}.${norm}.gain`));
      return tf.add(scaled, this.#weight(`${name}.${norm}.bias`));
    };
    const project = (role: string): Matrix => this.#dense(`${name}.${role}`, x);
    const attended = attend(project("query"), project("key"), project("value"), attentionHeads, groups);
    const mixed = residual("attention_norm", x, this.#dense(`${name}.attended`, attended));
    return residual("output_norm", mixed, this.perceptron(name, mixed));
  }
}
