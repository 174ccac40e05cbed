// The parts of the network. Rows are slots, and there is no padding: see batch.ts.
import * as tf from "@tensorflow/tfjs-core";
import type { Group } from "./batch.ts";

export type Matrix = tf.Tensor2D;

/** As `tf.matMul`. Its own gradient transposes by flags, which take the wasm backend off its fast path. */
export const product = tf.customGrad((...inputs) => {
  const [left, right, save] = inputs as [Matrix, Matrix, tf.GradSaveFunc];
  save([left, right]);
  return {
    value: tf.matMul<Matrix>(left, right),
    gradFunc(change, saved) {
      const [a, b] = saved as [Matrix, Matrix];
      return [tf.matMul(change, tf.transpose(b)), tf.matMul(tf.transpose(a), change)];
    },
  };
});

const gather = (from: Matrix, rows: Int32Array): Matrix => tf.gather(from, tf.tensor1d(rows, "int32"));

const scatter = (from: Matrix, rows: Int32Array, count: number): Matrix =>
  tf.scatterND<tf.Rank.R2>(tf.tensor2d(rows, [rows.length, 1], "int32"), from, [count, from.shape[1]]);

/** The wasm backend has a gradient for neither `gather` nor `scatterND`, but each is that of the other. */
function withAdjoint(input: Matrix, forward: (x: Matrix) => Matrix, backward: (change: Matrix) => Matrix): Matrix {
  return tf.customGrad((x) => ({ value: forward(x as Matrix), gradFunc: backward }))(input);
}

export function takeRows(from: Matrix, rows: Int32Array): Matrix {
  return withAdjoint(
    from,
    (x) => gather(x, rows),
    (change) => scatter(change, rows, from.shape[0]),
  );
}

/** Adds each row of `from` to the one that `rows` names, of `count` rows of zeros. */
export function sumRows(from: Matrix, rows: Int32Array, count: number): Matrix {
  return withAdjoint(
    from,
    (x) => scatter(x, rows, count),
    (change) => gather(change, rows),
  );
}

/** Each row to a mean of 0 and a variance of 1. */
export function standardise(x: Matrix): Matrix {
  const centred = tf.sub(x, tf.mean(x, 1, true));
  return tf.mul(centred, tf.rsqrt(tf.add(tf.mean(tf.square(centred), 1, true), 1e-6)));
}

/** Scaled dot-product attention, within each position's own slots. */
export function attend(queries: Matrix, keys: Matrix, values: Matrix, heads: number, groups: Group[]): Matrix {
  const [slots, width] = queries.shape;
  const depth = width / heads;
  const sizes = groups.map(({ length, count }) => length * count);
  const inGroups = (x: tf.Tensor): tf.Tensor[] => {
    const byHead = tf.transpose(tf.reshape(x, [slots, heads, depth]), [1, 0, 2]);
    const parts = tf.split(byHead, sizes, 1);
    return groups.map(({ length }, group) => tf.reshape(parts[group] as tf.Tensor, [-1, length, depth]));
  };
  const [byKey, byValue] = [inGroups(keys), inGroups(values)];
  const attended = inGroups(tf.mul(queries, depth ** -0.5)).map((query, group) => {
    const shares = tf.softmax(tf.matMul(query, byKey[group] as tf.Tensor, false, true));
    return tf.reshape(tf.matMul(shares, byValue[group] as tf.Tensor), [heads, -1, depth]);
  });
  return tf.reshape(tf.transpose(tf.concat(attended, 1), [1, 0, 2]), [slots, width]);
}

/** Sines in the even columns and cosines in the odd, with wavelengths from 2π to 10,000 × 2π. */
export function sinusoids(count: number, width: number): Matrix {
  const values = Float32Array.from({ length: count * width }, (_, index) => {
    const column = index % width;
    const angle = Math.floor(index / width) / 10_000 ** ((column - (column % 2)) / width);
    return column % 2 ? Math.cos(angle) : Math.sin(angle);
  });
  return tf.tensor2d(values, [count, width]);
}
