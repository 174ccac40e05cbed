// Tries passes two at a time from one state.
import { catalog, type Evaluation, evaluateAll } from "phasewalk";
import type { State } from "../../state/index.ts";

export type Scope = "12" | "24" | "all" | "mine";
export type Results = Map<string, Evaluation | undefined>;

export interface Survey {
  from: State;
  /** The passes that go first. */
  firsts: string[];
  /** Those that do nothing now, but something after one of the firsts. Best first. */
  woken: string[];
  alone: Results;
  /** By the first pass, and then the second. It fills a row at a time. */
  pairs: Map<string, Results>;
}

export const isScored = (result: Evaluation | undefined): result is Exclude<Evaluation, { error: string }> =>
  !!result && "cost" in result;

export function differs(a: Evaluation | undefined, b: Evaluation | undefined): boolean {
  return isScored(a) && isScored(b) && a.fingerprint !== b.fingerprint;
}

/** The passes that change `from`, best first. Of those that give the same code, a short list keeps one. */
function bestOf(from: State, alone: Results, scope: Scope): string[] {
  const active = [...alone].flatMap(([name, result]) =>
    isScored(result) && differs(from, result) ? { name, ...result } : [],
  );
  const ranked = active.sort((a, b) => a.cost - b.cost || a.name.length - b.name.length);
  const distinct = ranked.filter(
    (row, at) => ranked.findIndex((other) => other.fingerprint === row.fingerprint) === at,
  );
  return (scope === "all" ? ranked : distinct.slice(0, Number(scope))).map(({ name }) => name);
}

export async function surveyPairs(
  from: State,
  scope: Scope,
  own: string[],
  report: (survey: Survey) => void,
  signal: AbortSignal,
): Promise<Survey> {
  const safe = catalog.actions.filter((action) => !action.changesMeaning).map(({ name }) => name);
  const names = scope === "mine" ? [...new Set(own)] : safe;
  async function tryAfter(steps: string[]): Promise<Results> {
    const { program, reward } = from.session;
    const sequences = names.map((name) => [...from.actions, ...steps, name]);
    const results = await evaluateAll({ program, reward: reward.name, sequences, signal });
    signal.throwIfAborted();
    return new Map(names.map((name, index) => [name, results[index]]));
  }

  const alone = await tryAfter([]);
  const firsts = scope === "mine" ? names : bestOf(from, alone, scope);
  const idle = names.filter(
    (name) => !firsts.includes(name) && isScored(alone.get(name)) && !differs(from, alone.get(name)),
  );
  const bestChanges = new Map<string, number>();
  let survey: Survey = { from, firsts, woken: [], alone, pairs: new Map() };
  for (const first of firsts) {
    report(survey);
    const row = await tryAfter([first]);
    const start = alone.get(first);
    for (const name of idle) {
      const end = row.get(name);
      if (!isScored(start) || !isScored(end) || !differs(start, end)) continue;
      bestChanges.set(name, Math.min(end.cost - start.cost, bestChanges.get(name) ?? Infinity));
    }
    const woken = [...bestChanges].sort(([, a], [, b]) => a - b).map(([name]) => name);
    survey = {
      ...survey,
      woken,
      pairs: new Map(survey.pairs).set(first, row),
    };
  }
  return survey;
}
