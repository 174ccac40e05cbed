// Fitting the step policy: for each opening and ending, a linear model of what it gains on a program.
import type { Pupil } from "./pupil.ts";

/** It keeps weights small where the programs say little. */
const ridge = 1;
/** Index of Autophase's TotalInsts. */
const totalInstructions = 51;

/** As core/search/algorithms/evolve/library.cpp makes them. */
function inputsOf(autophase: number[]): number[] {
  const total = Math.max(autophase[totalInstructions] ?? 0, 1);
  return [...autophase.map((count) => Math.sqrt(count / total)).with(totalInstructions, Math.log(total) / 8), 1];
}

/** Ridge regression by coordinate descent, on centred inputs. The last weight is the constant. */
export function fitLinear(rows: number[][], targets: number[]): number[] {
  const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  const dot = (a: number[], b: number[]): number => a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);
  const columns = (rows[0] ?? []).slice(0, -1).map((_, at) => rows.map((row) => row[at] ?? 0));
  const means = columns.map(mean);
  const centred = columns.map((column, at) => column.map((value) => value - (means[at] ?? 0)));
  const weights = columns.map(() => 0);
  const meanTarget = mean(targets);
  let residuals = targets.map((target) => target - meanTarget);
  for (let sweep = 0; sweep < 200; sweep++) {
    for (const [at, column] of centred.entries()) {
      const weight = weights[at] ?? 0;
      const change = (dot(column, residuals) - ridge * weight) / (dot(column, column) + ridge);
      weights[at] = weight + change;
      residuals = residuals.map((residual, row) => residual - change * (column[row] ?? 0));
    }
  }
  return [...weights, meanTarget - dot(weights, means)];
}

/** What each sequence gained on one program, from the state that `inputs` describe. */
interface Observation {
  inputs: number[];
  gains: number[];
}

/** A sequence that loses is simply not taken, and one that fails the check gains only what is left of it. */
async function observe(pupil: Pupil, from: string[], toBeat: number, sequences: string[][]): Promise<Observation> {
  const inputs = inputsOf(await pupil.autophaseAfter(from));
  const gains: number[] = [];
  for (const steps of sequences.map((sequence) => [...from, ...sequence])) {
    const right = (await pupil.score(steps)) < toBeat ? await pupil.rightPartOf(steps) : steps;
    const score = await pupil.score(right);
    gains.push(Math.max(0, toBeat - score));
    if (score < pupil.best.score) pupil.best = { steps: right, score };
  }
  return { inputs, gains };
}

/** The pupils' best is -Oz. Gives the weights of each opening, and then those of each ending. */
export async function fitStepPolicy(
  pupils: AsyncIterable<Pupil>,
  openings: string[][],
  endings: string[][],
): Promise<number[][]> {
  const [ofOpenings, ofEndings]: [Observation[], Observation[]] = [[], []];
  for await (const pupil of pupils) {
    ofOpenings.push(await observe(pupil, [], pupil.best.score, openings));
    ofEndings.push(await observe(pupil, pupil.best.steps, pupil.best.score, endings));
  }
  const weightsOf = (seen: Observation[], index: number): number[] =>
    fitLinear(
      seen.map(({ inputs }) => inputs),
      seen.map(({ gains }) => gains[index] ?? 0),
    );
  return [...openings.map((_, at) => weightsOf(ofOpenings, at)), ...endings.map((_, at) => weightsOf(ofEndings, at))];
}
