// Openings: whole sequences, improved by hill climbing on all the training programs at once.
import fc from "fast-check";
import type { Goal } from "./goals.ts";
import { type Pupil, workOf } from "./pupil.ts";

/** What one more step must gain on the average program. */
const priceOfStep = 0.00015;

type Draw = (below: number) => number;

function seededDraws(): Draw {
  const numbers = fc.sample(fc.nat(), { seed: 1, numRuns: 1 << 17, unbiased: true });
  let next = 0;
  return (below) => (numbers[next++ % numbers.length] ?? 0) % below;
}

function mutate(steps: string[], pools: string[][], draw: Draw): string[] {
  const pick = <Item>(items: Item[]): Item => items[draw(items.length)] as Item;
  const pool = pick(pools);
  const place = draw(steps.length + 1);
  const drawn = Array.from({ length: 1 + draw(2) }, () => pick(pool));
  const without = steps.toSpliced(place, 1);
  return pick([
    steps.toSpliced(place, 0, ...drawn),
    steps.toSpliced(place, 0, ...drawn),
    [...steps, ...drawn],
    without,
    without.toSpliced(draw(steps.length), 0, ...steps.slice(place, place + 1)),
  ]);
}

/** Beating the earlier openings counts most, and being good in general keeps the result from fitting a few programs. */
async function lossOn(pupil: Pupil, steps: string[]): Promise<number> {
  const score = await pupil.score(steps);
  return 0.7 * Math.min(score, pupil.best.score) + 0.3 * score + priceOfStep * workOf(steps);
}

/** With no credit for wrong code. Checking is slow, so it is kept for a sequence that seems to have gained. */
async function checkedLoss(pupils: Pupil[], steps: string[]): Promise<number> {
  let sum = 0;
  for (const pupil of pupils) {
    const right = await pupil.rightPartOf(steps);
    sum += (await lossOn(pupil, right)) + priceOfStep * (workOf(steps) - workOf(right));
  }
  return sum;
}

/** New steps are drawn from one of `pools`. */
export async function improveOpening(
  pupils: Pupil[],
  seed: string[],
  pools: string[][],
  { effort, hurdles }: Goal,
): Promise<string[]> {
  const draw = seededDraws();
  let steps = seed;
  let losses = new Map<Pupil, number>();
  for (const pupil of pupils) losses.set(pupil, await lossOn(pupil, steps));
  let checked = await checkedLoss(pupils, steps);

  for (let spent = 0; spent < effort; ) {
    const mutant = mutate(steps, pools, draw);
    const shared = mutant.findIndex((step, place) => step !== steps[place]);
    const first = draw(pupils.length);
    const mutantLosses = new Map<Pupil, number>();
    let change = 0;
    for (const pupil of [...pupils.slice(first), ...pupils.slice(0, first)]) {
      if (change >= 0 && hurdles.includes(mutantLosses.size)) break;
      const loss = await lossOn(pupil, mutant);
      mutantLosses.set(pupil, loss);
      change += loss - (losses.get(pupil) ?? 0);
      spent += 1 + (shared < 0 ? 0 : workOf(mutant.slice(shared)));
    }
    const mutantChecked = change < 0 ? await checkedLoss(pupils, mutant) : Infinity;
    if (mutantChecked < checked) [steps, losses, checked] = [mutant, mutantLosses, mutantChecked];
  }
  return steps;
}
