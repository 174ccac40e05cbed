// What a step printed and, for a user's pass, its notes and where it went wrong.
import { remember, type StepOutput, watchStep } from "phasewalk";
import type { JSX } from "preact";
import { type State, steps, trace } from "../state/index.ts";
import type { RowMark } from "../ui/editor/code-view.tsx";
import { type Async, formatCount, Note, useAsync } from "../ui/index.ts";

const mostShown = 200_000;

export function Printed({ label, text }: { label: string; text: string }): JSX.Element {
  return (
    <section class="field" aria-label={label}>
      <h3>{label}</h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <pre class="printed" tabIndex={0}>
        {text.slice(0, mostShown) || <span class="muted">Nothing</span>}
      </pre>
      {text.length > mostShown && (
        <p class="hint">
          The first {formatCount(mostShown)} of {formatCount(text.length)} characters.
        </p>
      )}
    </section>
  );
}

const reports = new WeakMap<State, Map<string, Promise<StepOutput>>>();

function reportOn(before: State, step: string): Promise<StepOutput> {
  const known = reports.get(before) ?? new Map<string, Promise<StepOutput>>();
  reports.set(before, known);
  return remember(known, step, () => watchStep({ program: before.session.program, before: before.actions, step }));
}

export const isOwnPass = (step: string | undefined): boolean => !!step?.startsWith("pass<");

/** The report of the user's pass that ends at this position. It is done and empty for any other step. */
export function usePassReport(position: number): Async<StepOutput | undefined> {
  const { name = "", disabled } = steps.value[position - 1] ?? {};
  const before = trace.value[position - 1]?.state;
  const isRun = isOwnPass(name) && !disabled;
  return useAsync<StepOutput | undefined>(
    () => (isRun ? before && reportOn(before, name) : Promise.resolve(undefined)),
    [before, name, isRun],
  );
}

/** For the IR of the report, which is also that of the state after a pass that ran well. */
export function marksOf({ notes, invalidRows, fault }: StepOutput): RowMark[] {
  const complaint = fault?.replace(/^invalid IR: /, "").split("\n")[0] ?? "";
  return [
    ...notes.map(({ row, text }) => ({ line: row, after: text })),
    ...invalidRows.map((line): RowMark => ({ line, tone: "bad" })),
    ...invalidRows.slice(-1).map((line): RowMark => ({ line, below: { text: complaint, tone: "warning" } })),
  ];
}

export function NamesWarning({ report }: { report: StepOutput | undefined }): JSX.Element | null {
  if (!report?.dependsOnNames) return null;
  return (
    <Note kind="warning">
      This pass acts on the names of local values. The run that counts has only numbers for those, so it does something
      else than this output shows. Compare the values themselves, with ===.
    </Note>
  );
}
