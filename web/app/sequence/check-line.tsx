// One line under the timeline: whether the sequence keeps the program's meaning, and how much code that rests on.
import type { JSX } from "preact";
import { last, select, sequenceCheck, wrongPosition } from "../state/index.ts";

export function CheckLine(): JSX.Element | null {
  const verdict = sequenceCheck.value;
  if (!verdict && !last.value?.actions.length) return null;
  return (
    <p class="hint check-line" data-testid="sequence-check" data-status={verdict?.status} title={verdict?.summary}>
      {!verdict && "Checking that the code is still right…"}
      {verdict?.status === "not-checked" && verdict.summary}
      {verdict?.status === "passed" && (
        <>
          <span class="good">Same results</span> on test inputs that ran {Math.floor(100 * verdict.coverage)}% of the
          code.
        </>
      )}
      {verdict?.status === "failed" && (
        <button type="button" class="link-button" onClick={() => select(wrongPosition.peek())}>
          <span class="bad">Step {wrongPosition.value} makes wrong code.</span>
        </button>
      )}
    </p>
  );
}
