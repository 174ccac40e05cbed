// Endings: short runs of steps that pay when added to a program's best sequence so far.
import { type Pupil, workOf } from "./pupil.ts";

const endingsPerRound = 7;

interface Candidate {
  steps: string[];
  /** On each program. */
  gains: number[];
}

async function survey(pupils: Pupil[], endings: string[][]): Promise<Candidate[]> {
  const candidates = endings.map((steps): Candidate => ({ steps, gains: [] }));
  for (const pupil of pupils) {
    for (const { steps, gains } of candidates) {
      const whole = [...pupil.best.steps, ...steps];
      const gain = pupil.best.score - (await pupil.score(whole));
      gains.push(gain > 0 && (await pupil.rightPartOf(whole)).length === whole.length ? gain : 0);
    }
  }
  return candidates;
}

/** Each is the candidate that adds most, for its work, to what those before it gain. */
function cover(candidates: Candidate[]): string[][] {
  const chosen: Candidate[] = [];
  const covered = (pupil: number): number => Math.max(0, ...chosen.map(({ gains }) => gains[pupil] ?? 0));
  const worthOf = ({ steps, gains }: Candidate): number =>
    gains.reduce((sum, gain, pupil) => sum + Math.max(0, gain - covered(pupil)), 0) / (6 + workOf(steps));
  while (chosen.length < endingsPerRound) {
    const best = candidates.reduce((one, other) => (worthOf(other) > worthOf(one) ? other : one));
    if (worthOf(best) === 0) break;
    chosen.push(best);
  }
  return chosen.map(({ steps }) => steps);
}

/** One round. The programs take the endings as a search would, so the next round finds others. */
export async function chooseEndings(pupils: Pupil[], candidates: string[][]): Promise<string[][]> {
  const chosen = cover(await survey(pupils, candidates));
  for (const pupil of pupils) {
    for (const ending of chosen) await pupil.offer([...pupil.best.steps, ...ending]);
  }
  return chosen;
}
