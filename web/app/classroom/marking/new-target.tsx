// For an assignment that was set before a correction changed its costs: the reason, and a way to set the target anew.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Assignment, rewardOf, whyCostsMoved, withNewTarget } from "../../../classroom/assignment.ts";
import { readNumber } from "../../../classroom/measures.ts";
import { messageOf, offerUndo } from "../../state/index.ts";
import { Button, Field, formatCount, Note } from "../../ui/index.ts";
import { preferWording } from "../common/library.ts";

export function NewTarget({ assignment }: { assignment: Assignment }): JSX.Element | null {
  const [typed, setTyped] = useState("");
  const [error, setError] = useState<string>();
  const reason = whyCostsMoved(assignment);
  if (!reason) return null;

  const { target, newTarget } = assignment;
  const { unit } = rewardOf(assignment);
  const apply = (event: Event): void => {
    event.preventDefault();
    try {
      const cost = readNumber(typed);
      preferWording(withNewTarget(assignment, cost));
      offerUndo(`The target is now ${formatCount(cost)} ${unit}.`, () => preferWording(assignment));
      setTyped("");
      setError(undefined);
    } catch (problem) {
      setError(messageOf(problem));
    }
  };
  return (
    <div class="stack">
      <Note>
        <b>Scores may differ from those that your students saw.</b> {reason}{" "}
        {newTarget === undefined
          ? "So a hand-in that now misses a goal is marked for your review."
          : `You have set the target anew, to ${formatCount(newTarget)} ${unit}.`}
      </Note>
      {target !== undefined && (
        <form class="new-target" onSubmit={apply}>
          <Field
            label="New target"
            numeric
            hint={`The students were given ${formatCount(target)} ${unit}. Their hand-ins stay valid.`}
            value={typed}
            error={error}
            onChange={setTyped}
          />
          <Button type="submit">Set the target</Button>
        </form>
      )}
    </div>
  );
}
