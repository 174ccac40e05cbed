// Dropping the steps that the reward does not need.
import type { JSX } from "preact";
import { last, minimiseSequence, minimising, sequence } from "../state/index.ts";
import { Button, plural } from "../ui/index.ts";

export function MinimiseButton(): JSX.Element {
  const isRunning = minimising.run.value?.isRunning;
  return (
    <Button
      once
      kind="quiet"
      icon={isRunning ? "stop" : "shrink"}
      title={isRunning ? "Keep the shortest so far" : "Drop the steps that the reward does not need"}
      disabled={!isRunning && sequence.value.length === 0}
      onClick={isRunning ? minimising.stop : minimiseSequence}
    >
      {isRunning ? "Stop" : "Minimise"}
    </Button>
  );
}

/** It speaks only for as long as the sequence is the one that it speaks of. */
export function MinimiseOutcome(): JSX.Element {
  const { options, isRunning, progress, result, error } = minimising.run.value ?? {};
  const given = [options?.sequence ?? []].flat();
  if (error && given.join() === last.value?.actions.join()) {
    return (
      <p class="hint bad minimised" role="alert">
        {error}
      </p>
    );
  }
  let text = "";
  if (isRunning) {
    text = `Minimising: ${plural(progress?.best?.actions.length || given.length, "step")} so far…`;
  } else if (result && result.best.actions.join() === sequence.value.join()) {
    const dropped = given.length - result.best.actions.length;
    text = dropped > 0 ? `Dropped ${dropped} of ${plural(given.length, "step")}.` : "Each of these steps is needed.";
    for (const { culprit } of result.rejected ?? []) text += ` ${culprit} made wrong code.`;
    if (result.stopped) text = `Stopped after dropping ${plural(dropped, "step")}.`;
  }
  return (
    <p class="hint minimised" role="status">
      {text}
    </p>
  );
}
