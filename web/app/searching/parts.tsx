// What the views of the searches have in common.
import "./searching.css";
import type { SearchProgress } from "phasewalk";
import type { JSX } from "preact";
import { type Run, sequence, setSequence } from "../state/index.ts";
import { Button, Note, plural } from "../ui/index.ts";

export type AnyRun = Run<unknown, SearchProgress, unknown>;

const mostNamesShown = 40;
const phases = {
  baselines: "Measuring LLVM's own levels…",
  searching: "Searching…",
  verifying: "Checking the best by a fresh replay…",
  validating: "Running the program before and after…",
  done: "Finished.",
};

export function RunStatus({ run }: { run: AnyRun | undefined }): JSX.Element {
  const { progress, isRunning, error } = run ?? {};
  const ending = progress?.stopped ? "Stopped early. The best so far is kept." : phases.done;
  return (
    <span class="row hint" role="status">
      {isRunning && <span class="spinner" />}
      {run && !error && (isRunning ? phases[progress?.phase ?? "baselines"] : ending)}
    </span>
  );
}

export function RunProblems({ run }: { run: AnyRun | undefined }): JSX.Element {
  return (
    <>
      {run?.error && <Note kind="error">{run.error}</Note>}
      {run?.progress && run.progress.warnings.length > 0 && (
        <Note kind="warning">{run.progress.warnings.join("\n")}</Note>
      )}
    </>
  );
}

export function StepNames({ actions }: { actions: string[] }): JSX.Element {
  if (actions.length === 0) return <span class="muted">No steps</span>;
  return (
    <span class="step-names">
      {actions.slice(0, mostNamesShown).map((name, index) => (
        <code key={index}>{name}</code>
      ))}
      {actions.length > mostNamesShown && (
        <span class="hint">and {plural(actions.length - mostNamesShown, "more step")}</span>
      )}
    </span>
  );
}

export function LoadButton({ actions }: { actions: string[] }): JSX.Element {
  const isLoaded = actions.join() === sequence.value.join();
  return (
    <Button
      icon={isLoaded ? "check" : undefined}
      title="Make this the sequence"
      onClick={() => isLoaded || setSequence(actions)}
    >
      {isLoaded ? "Loaded" : "Load"}
    </Button>
  );
}
