// What the views of the searches have in common.
import "./searching.css";
import type { SearchProgress, SearchResult } from "phasewalk";
import type { JSX } from "preact";
import { reward, type SearchRun, sequence, setSequence } from "../state/index.ts";
import { Button, formatCount, Note, plural, Section } from "../ui/index.ts";

export type AnyRun = SearchRun<unknown, SearchProgress, unknown>;

const mostNamesShown = 40;
const phases = {
  baselines: "Measuring LLVM's own levels…",
  searching: "Searching…",
  verifying: "Checking the best…",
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

export function LoadButton({ actions, label = "Load" }: { actions: string[]; label?: string }): JSX.Element {
  const isLoaded = actions.join() === sequence.value.join();
  return (
    <Button
      icon={isLoaded ? "check" : undefined}
      title="Make this the sequence"
      onClick={() => isLoaded || setSequence(actions)}
    >
      {isLoaded ? "Loaded" : label}
    </Button>
  );
}

/** Tabular Q answers with what its table chooses, though an episode may have come upon something better. */
export function BestSeen({ result: { best, bestSeen } }: { result: SearchResult }): JSX.Element | null {
  if (!bestSeen || bestSeen.cost >= best.cost) return null;
  return (
    <Section
      title={`The best sequence seen: ${formatCount(bestSeen.cost)} ${reward.value.unit}`}
      hint={`An episode came upon it, but the table has not learnt it: its own choice leaves ${formatCount(best.cost)}.`}
      actions={<LoadButton actions={bestSeen.actions} label="Load the best seen" />}
    >
      <StepNames actions={bestSeen.actions} />
    </Section>
  );
}
