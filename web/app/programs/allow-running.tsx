import { HeldError } from "phasewalk";
import type { JSX } from "preact";
import { allowRunning, loadFailure } from "../state/index.ts";
import { Button } from "../ui/index.ts";

/** For a link whose reward can only be measured by running its program. */
export function AllowRunning(): JSX.Element | null {
  return loadFailure.value instanceof HeldError ? <Button onClick={allowRunning}>Allow it to run</Button> : null;
}
