// One recorded run: its code with the values beside the instructions, and the controls that move through it.
import { EditorView } from "@codemirror/view";
import type { RecordedRun } from "phasewalk";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { CodeView, type RowMark } from "../../ui/editor/code-view.tsx";
import { Button, formatCount } from "../../ui/index.ts";

/** The present instruction, and the latest value of each one that has run in the present call. */
function marksAt({ moments }: RecordedRun, rows: string[], at: number): RowMark[] {
  const now = moments[at];
  const values = new Map<number, string>();
  for (let index = at; now && index >= 0; index--) {
    const { row, depth, value } = moments[index] ?? now;
    if (depth !== now.depth) continue;
    if (!values.has(row)) values.set(row, value);
    if (rows[row - 1]?.startsWith("define ")) break;
  }
  return [...values].map(([line, value]) => ({ line, after: value, tone: line === now?.row ? "lit" : undefined }));
}

interface RunPaneProps {
  title: string;
  run: RecordedRun;
  /** The runs differ, so this one is shown at the place where that was seen. */
  startsAtEnd: boolean;
}

export function RunPane({ title, run, startsAtEnd }: RunPaneProps): JSX.Element {
  const { moments, ir, isCut, ending } = run;
  const last = moments.length - 1;
  const [at, setAt] = useState(startsAtEnd ? last : 0);
  const rows = useMemo(() => ir.split("\n"), [ir]);
  const marks = useMemo(() => marksAt(run, rows, at), [run, at]);
  const reveal = useMemo(() => (at > 0 && moments[at] ? { line: moments[at].row } : undefined), [run, at]);
  /** To the next time that a row runs, or else to its first. */
  const runTo = (line: number): void => {
    const next = moments.findIndex(({ row }, index) => row === line && index > at);
    const found = next >= 0 ? next : moments.findIndex(({ row }) => row === line);
    if (found >= 0) setAt(found);
  };
  return (
    <section class="walk-pane" aria-label={title}>
      <p class="walk-ending">
        <b>{title}</b> it {ending}
      </p>
      <div class="walk-controls">
        <Button icon="left" label="Previous instruction" disabled={at <= 0} onClick={() => setAt(at - 1)} />
        <Button icon="right" label="Next instruction" disabled={at >= last} onClick={() => setAt(at + 1)} />
        <input
          type="range"
          aria-label="Place in the run"
          min={0}
          max={Math.max(0, last)}
          value={at}
          onInput={(event) => setAt(event.currentTarget.valueAsNumber)}
        />
        <span class="hint">
          {formatCount(at + 1)} of {isCut && "the first "}
          {formatCount(moments.length)}
        </span>
      </div>
      <CodeView
        label={`${title} IR`}
        language="ir"
        text={ir}
        marks={marks}
        line={at === 0 ? moments[0]?.row : undefined}
        reveal={reveal}
        extension={EditorView.lineWrapping}
        onPick={runTo}
      />
    </section>
  );
}
