// Traces as training data: quantiles, preprocessed channels and files.

import { PhasewalkError } from "../base/errors.ts";
import { refuseUnknown } from "../base/option-checks.ts";
import type { Vector } from "../protocol/documents.ts";
import type { Channels, Features, Problem, ProblemName, Quantiles, Trace } from "../protocol/mlgo-types.ts";
import { sideSlot } from "../workers/pool.ts";
import { findProblem } from "./mlgo.ts";
import type { PreprocessOptions } from "./mlgo-options.ts";

type Observed = { features: Features }[];

/** Each feature that the decisions have, in the signature's order, with its values in one flat array. */
function* columnsOf(problem: Problem, decisions: Observed) {
  for (const spec of [...problem.features, ...problem.useDefFeatures]) {
    if (decisions[0]?.features[spec.name] === undefined) continue;
    const size = spec.shape.reduce((product, length) => product * length, 1);
    const values = new Float64Array(decisions.length * size);
    for (const [index, { features }] of decisions.entries()) {
      const value = features[spec.name] ?? [];
      const rows = (typeof value === "number" ? [[value]] : spec.shape.length < 2 ? [value] : value) as Vector[];
      if (rows.reduce((count, row) => count + row.length, 0) !== size) {
        throw new PhasewalkError(`Decision ${index + 1} needs ${spec.name} of shape (${spec.shape.join(", ")}).`);
      }
      for (const [at, row] of rows.entries()) values.set(row, index * size + at * row.length);
    }
    yield { spec, values };
  }
}

const asFloat32Bytes = (values: Float64Array): Uint8Array<ArrayBuffer> =>
  new Uint8Array(new Float32Array(values).buffer);

/** 1,000 quantiles of each normalised feature. */
export async function buildQuantiles(problem: ProblemName, decisions: Observed): Promise<Quantiles> {
  const quantiles: Quantiles = {};
  for (const { spec, values } of columnsOf(findProblem(problem), decisions)) {
    const built = await sideSlot.call("buildQuantiles", {
      problem,
      feature: spec.name,
      values: asFloat32Bytes(values),
    });
    if (built) quantiles[spec.name] = built;
  }
  return quantiles;
}

export async function preprocess(decisions: Observed, options: PreprocessOptions): Promise<Channels> {
  const { problem, quantiles, withSqrt, withZScore, ...unknown } = options;
  refuseUnknown(unknown);
  const channels: Channels = {};
  for (const { spec, values } of columnsOf(findProblem(problem), decisions)) {
    const column = { problem, feature: spec.name, values: asFloat32Bytes(values) };
    const channel = await sideSlot.call("preprocess", {
      column,
      quantiles: quantiles[spec.name],
      withSqrt,
      withZScore,
    });
    channels[spec.name] = { width: channel.width, values: new Float32Array(channel.values.buffer) };
  }
  return channels;
}

/** Reads upstream's `<feature>.buckets`. */
export function readBuckets(file: string | Uint8Array): Promise<number[]> {
  return sideSlot.call("readBuckets", { file });
}

export function writeBuckets(quantiles: number[]): Promise<string> {
  return sideSlot.call("writeBuckets", { quantiles });
}

/** One NumPy archive of traces of one problem. docs/mlgo.md lists its arrays. */
export async function tracesToNpz(traces: Trace[]): Promise<Uint8Array<ArrayBuffer>> {
  const [name, another] = new Set(traces.map(({ problem }) => problem));
  if (!name || another) throw new PhasewalkError("An archive holds one or more traces, all of one problem.");
  const problem = findProblem(name);
  const decisions = traces.flatMap(({ decisions }) => decisions);

  const trajectories: { trace: number; key: string; cost: number | undefined; decisions: number }[] = [];
  const owners = traces.flatMap(({ decisions, costs }, trace) =>
    decisions.map(({ key }, index) => {
      if (key !== decisions[index - 1]?.key) trajectories.push({ trace, key, cost: costs[key], decisions: 0 });
      (trajectories.at(-1) as { decisions: number }).decisions++;
      return trajectories.length - 1;
    }),
  );
  const whole = (name: string, values: number[]) => ({ spec: { name, dtype: "int64" as const, shape: [] }, values });
  const { features, useDefFeatures, action, timeStep } = problem;
  const signature = { version: 1, problem: name, features, useDefFeatures, action, timeStep, trajectories };
  function* columns() {
    yield* columnsOf(problem, decisions);
    yield whole(
      action.name,
      decisions.map((decision) => decision.action),
    );
    yield whole(
      "heuristic",
      decisions.map((decision) => decision.heuristic),
    );
    yield whole("trajectory", owners);
  }
  const { writeNpz } = await import("./npz.js");
  return writeNpz(columns(), decisions.length, signature);
}
