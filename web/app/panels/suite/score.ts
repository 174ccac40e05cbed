// Two sequences on every bundled program.
import { catalog, evaluateAll, findTarget, type ProgramFile } from "phasewalk";
import { messageOf } from "../../state/index.ts";

export interface Score {
  name: string;
  /** As loaded, after the user's sequence, and after the other. */
  costs?: { start: number; own: number; other: number };
  error?: string;
}

export interface Contest {
  own: string[];
  other: string[];
  reward: string;
  target: string;
  minsize: boolean | undefined;
  /** The user's own passes, if there are any. */
  program: ProgramFile[] | undefined;
}

/** So that one program loads while another runs. */
const programsAtOnce = 2;

async function score(name: string, { own, other, ...options }: Contest, signal: AbortSignal): Promise<Score> {
  const results = await evaluateAll({ ...options, benchmark: name, sequences: [[], own, other], signal });
  const [start = 0, ownCost = 0, otherCost = 0] = results.map((result) => {
    if (!result || "error" in result) throw new Error(result?.error);
    return result.cost;
  });
  return { name, costs: { start, own: ownCost, other: otherCost } };
}

export async function scoreAll(
  contest: Contest,
  report: (scores: Score[]) => void,
  stop: AbortSignal,
): Promise<Score[]> {
  const row = findTarget(contest.target);
  const names = catalog.benchmarks.filter(({ targets }) => !row || targets.includes(row.name)).map(({ name }) => name);
  const scores: Score[] = names.map((name) => ({ name }));
  const waiting = names.entries();
  report([...scores]);
  async function work(): Promise<void> {
    for (const [index, name] of waiting) {
      if (stop.aborted) return;
      scores[index] = await score(name, contest, stop).catch((error: unknown) => ({ name, error: messageOf(error) }));
      report([...scores]);
    }
  }
  await Promise.all(Array.from({ length: programsAtOnce }, work));
  return scores;
}

/** Below 1, the user's sequence gives the smaller code. */
export function ratioOf({ costs }: Score): number | undefined {
  return costs && costs.own > 0 && costs.other > 0 ? costs.own / costs.other : undefined;
}
