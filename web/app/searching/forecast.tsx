// A warning before a search that cannot finish. The figures are rough, so it speaks only when far off.
import { defaultWorkers, make } from "phasewalk";
import type { JSX } from "preact";
import { algorithmNamed, chosenOptions, session } from "../state/index.ts";
import { formatCount, Note, useAsync } from "../ui/index.ts";

/** A typical pass with its bookkeeping, and generating code for a cost in bytes. */
const secondsPerInstruction = { pass: 3e-6, code: 5e-5 };
/** On a given state, most of a large set of passes change nothing. */
const shareThatActs = 1 / 3;
/** Greedy search tries all of CompilerGym's actions at each of a dozen or so steps. */
const greedyEvaluations = 1500;
const patienceSeconds = 600;

function roughDuration(seconds: number): string {
  const units = [
    ["years", 31_557_600],
    ["days", 86_400],
    ["hours", 3600],
    ["minutes", 60],
  ] as const;
  const [name, length] = units.find(([, length]) => seconds >= 2 * length) ?? units[3];
  return seconds / length > 1000
    ? "more than a thousand years"
    : `roughly ${Number((seconds / length).toPrecision(1))} ${name}`;
}

function statesToExplore(actions: number, depth: number, beam: number): { expanded: number; found: number } {
  let [expanded, frontier, found] = [0, 1, 1];
  for (let at = 0; at < depth && frontier >= 1 && Number.isFinite(found); at++) {
    expanded += frontier;
    frontier *= actions * shareThatActs;
    found += frontier;
    if (beam > 0) frontier = Math.min(frontier, beam);
  }
  return { expanded, found };
}

export function Forecast({ algorithm }: { algorithm: string }): JSX.Element | null {
  const defaults = Object.fromEntries(algorithmNamed(algorithm).options.map((option) => [option.name, option.default]));
  const options: Record<string, unknown> = { workers: defaultWorkers, ...defaults, ...chosenOptions(algorithm) };
  const number = (name: string): number => Number(options[name] ?? 0);
  const actions = useAsync(async () => {
    if (algorithm !== "explore") return 0;
    const env = await make("llvm-v0", { actions: String(options.actions) });
    await env.close();
    return env.actionSpace.n;
  }, [algorithm, options.actions]).value;
  if (!session.value || actions === undefined) return null;

  const { program, reward } = session.value;
  const { expanded, found } = statesToExplore(actions, number("episodeLength"), number("topn"));
  const toFinish = {
    explore: actions * expanded,
    greedy: greedyEvaluations,
    "tabular-q": number("episodes") * number("episodeLength") * shareThatActs,
  }[algorithm];
  const evaluations = Math.min(toFinish ?? Infinity, number("evaluations") || (toFinish ?? 0));
  const each = secondsPerInstruction.pass + (reward.unit === "bytes" ? secondsPerInstruction.code : 0);
  const seconds = (evaluations * each * program.instructions) / Math.min(number("workers"), defaultWorkers);
  const bounded = "seconds" in chosenOptions(algorithm) ? Math.min(seconds, number("seconds")) : seconds;

  const warnings = [
    bounded > patienceSeconds && `To finish, this would take ${roughDuration(bounded)}.`,
    algorithm === "explore" &&
      found > 10 * number("maxStates") &&
      `It will reach its limit of ${formatCount(number("maxStates"))} states long before the end.`,
  ].filter(Boolean);
  if (warnings.length === 0) return null;
  const advice = algorithm === "explore" ? "Try fewer actions, a shorter length or a beam." : "Try a smaller budget.";
  return (
    <Note kind="warning">
      {warnings.join(" ")} {advice} Stop keeps the best so far.
    </Note>
  );
}
