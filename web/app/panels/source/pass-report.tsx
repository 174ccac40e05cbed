// What the pass in the editor did: under the editor, so that its author need not leave it.
import { batch } from "@preact/signals";
import { type Diagnostic, readDiagnostics, type StepOutput } from "phasewalk";
import type { JSX } from "preact";
import { NamesWarning, Printed } from "../../panel-parts/step-output.tsx";
import { WrongStep } from "../../programs/validation.tsx";
import {
  changeSetting,
  choice,
  editedChoice,
  insertSteps,
  retrySteps,
  select,
  sequenceCheck,
  steps,
  trace,
  view,
  wrongPosition,
} from "../../state/index.ts";
import { type Async, Button, Failure, formatCount, Note, plural } from "../../ui/index.ts";

/** The position after the last use of a step in the sequence, or 0. */
export const positionOfStep = (step: string | undefined): number =>
  steps.value.findLastIndex(({ name, disabled }) => !disabled && name.toLowerCase() === step?.toLowerCase()) + 1;

function showChanges(position: number): void {
  batch(() => {
    select(position);
    changeSetting("from", undefined);
    view.value = "changes";
  });
}

function Fault({
  report,
  position,
  onPick,
}: {
  report: StepOutput;
  position: number;
  onPick: (place: Diagnostic) => void;
}): JSX.Element {
  const [place] = readDiagnostics(report.fault ?? "");
  const action = place ? (
    <Button onClick={() => onPick({ ...place })}>Go to line {place.line}</Button>
  ) : (
    report.ir !== undefined && <Button onClick={() => showChanges(position)}>Show it in the IR</Button>
  );
  return (
    <Note kind="error" actions={action}>
      {place ? place.message : `The pass failed: ${report.fault}`}
    </Note>
  );
}

function Summary({ report, position }: { report: StepOutput; position: number }): JSX.Element {
  const [before, after] = [trace.value[position - 1]?.state, trace.value[position]?.state];
  const error = trace.value[position]?.error;
  if (error) return <Failure error={`The step failed. ${error}`} retry={retrySteps} />;
  const hasChanged = before && after && after !== before && after.changed;
  const effect = hasChanged
    ? `It changes the code, from ${formatCount(before.instructions)} to ${plural(after.instructions, "instruction")}.`
    : "It changes nothing.";
  return (
    <p class="hint" role="status">
      {after && effect} {report.notes.length > 0 && `It makes ${plural(report.notes.length, "note")}. `}
      {(hasChanged || report.notes.length > 0) && (
        <button type="button" class="link-button" onClick={() => showChanges(position)}>
          See {hasChanged ? "the changes" : "them"}
        </button>
      )}
    </p>
  );
}

interface PassReportProps {
  step: string;
  result: Async<StepOutput | undefined>;
  onPick: (place: Diagnostic) => void;
}

export function PassReport({ step, result, onPick }: PassReportProps): JSX.Element {
  const position = positionOfStep(step);
  const report = editedChoice.value === choice.value ? result.value : undefined;
  const wrong = wrongPosition.value === position ? sequenceCheck.value : undefined;
  function content(): JSX.Element {
    if (position === 0) {
      return (
        <Note actions={<Button onClick={() => insertSteps([step])}>Add it</Button>}>
          This pass is the step <code>{step}</code>, which is not in the sequence.
        </Note>
      );
    }
    if (result.status === "failed") return <Failure {...result} />;
    if (!report)
      return (
        <p class="hint" role="status">
          Running the pass…
        </p>
      );
    return (
      <>
        {report.fault ? (
          <Fault report={report} position={position} onPick={onPick} />
        ) : (
          <Summary report={report} position={position} />
        )}
        {wrong && <WrongStep validation={wrong} />}
        <NamesWarning report={report} />
        {report.output && <Printed label="Output" text={report.output} />}
      </>
    );
  }
  return (
    <section class="source-report pass-report" aria-label="What the pass did">
      {content()}
    </section>
  );
}
