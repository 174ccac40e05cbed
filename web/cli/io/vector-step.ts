// The request `stepMany` of `phasewalk env`: one move in each of many environments, with the observations as raw bytes.
import type { Action, Environment, MakeOptions, Value } from "phasewalk";

/** An action to take, or the options of a reset. */
export type Move = Action | MakeOptions;

/** A result whose bytes follow its line of JSON. */
export class WithTensor {
  readonly fields: object;
  readonly bytes: Uint8Array;

  constructor(fields: object, bytes: Uint8Array) {
    this.fields = fields;
    this.bytes = bytes;
  }
}

async function makeMove(env: Environment, move: Move) {
  if (typeof move === "object") {
    const observation = await env.reset(move);
    return { observation, reward: 0, done: false, info: { benchmark: env.benchmark } };
  }
  return env.step(move);
}

/** The observations as rows of 64-bit floats, if they are numbers or equally long vectors. */
function stack(observations: (Value | undefined)[]): Float64Array | undefined {
  const rows = observations.map((value) => (typeof value === "number" ? Float64Array.of(value) : value));
  const isVector = (row: unknown): row is Float64Array => ArrayBuffer.isView(row) && !(row instanceof Uint8Array);
  if (!rows.every(isVector)) return undefined;
  const width = rows[0]?.length ?? 0;
  if (rows.some(({ length }) => length !== width)) return undefined;
  const stacked = new Float64Array(rows.length * width);
  for (const [index, row] of rows.entries()) stacked.set(row, index * width);
  return stacked;
}

export async function stepMany(moves: { env: Environment; move: Move }[]): Promise<object> {
  const settled = await Promise.allSettled(moves.map(({ env, move }) => makeMove(env, move)));
  const refusal = settled.find((each) => each.status === "rejected");
  if (refusal) {
    // The caller gets no results, so no episode may have gone on without its knowing.
    const stepped = moves.filter(
      ({ move }, index) => typeof move !== "object" && settled[index]?.status === "fulfilled",
    );
    await Promise.all(stepped.map(({ env }) => env.undo()));
    throw refusal.reason;
  }
  const results = settled.flatMap((each) => (each.status === "fulfilled" ? [each.value] : []));
  const observations = results.map(({ observation }) => observation);
  const fields = {
    rewards: results.map(({ reward }) => reward),
    done: results.map(({ done }) => done),
    infos: results.map(({ info }) => info),
  };
  const stacked = stack(observations);
  return stacked ? new WithTensor(fields, new Uint8Array(stacked.buffer)) : { ...fields, observations };
}
