// What is said of a question, and of each answer to it.
import type { ProblemName } from "phasewalk";
import type { ComponentChildren, JSX } from "preact";
import { rules } from "../state/index.ts";
import { formatChange } from "../ui/index.ts";
import type { Turn } from "./game.tsx";
import { words } from "./problems.ts";

export function Question({ turn, children }: { turn: Turn; children: ComponentChildren }): JSX.Element {
  return (
    <h2 class="game-question">
      <span class="hint">
        Decision {turn.asked.decisions.length + 1} of {turn.whole.path.length}
      </span>
      <span>{children}</span>
    </h2>
  );
}

/** Who would choose this action. */
export function Backers({ turn, action }: { turn: Turn; action: number }): JSX.Element {
  const { advice } = turn.asked;
  return (
    <span class="backers">
      {turn.question.heuristic === action && <span class="badge">heuristic</span>}
      {rules.value.searches && advice?.action === action && (
        <span class="badge policy">policy {Math.round(100 * (advice.probabilities[action] ?? 0))}%</span>
      )}
    </span>
  );
}

/** The cost after this action, and how it differs from that after the heuristic's. */
export function Outcome({ problem, turn, action }: { problem: ProblemName; turn: Turn; action: number }): JSX.Element {
  const cost = turn.outcomes[action];
  if (cost === undefined) return <span class="outcome muted">{rules.value.previews && "…"}</span>;
  const change = Math.round(10 * (cost - turn.asked.cost)) / 10;
  return (
    <span class="outcome">
      <data value={cost}>{words[problem].format(cost)}</data>
      {change !== 0 && <span class={`delta ${change < 0 ? "good" : "bad"}`}> {formatChange(change)}</span>}
    </span>
  );
}
