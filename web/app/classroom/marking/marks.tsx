// The ranked table of one pile of hand-ins.
import { areRunsHeld, releaseRuns } from "phasewalk";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type Assignment, rewardOf } from "../../../classroom/assignment.ts";
import { attemptIn } from "../../../classroom/goals.ts";
import { gradebookOf } from "../../../classroom/gradebook.ts";
import { makeHandIn } from "../../../classroom/hand-in.ts";
import { type Mark, markAll, summaryOf } from "../../../classroom/marking.ts";
import type { Hidden } from "../../../classroom/marking-file.ts";
import type { PileRow } from "../../../classroom/piles.ts";
import { llvmIsLoaded } from "../../state/index.ts";
import { useLatest } from "../../ui/hooks/use-latest.ts";
import { Button, type Column, formatCount, Note, Section, saveFile, Table, useAsync } from "../../ui/index.ts";
import { fileStem } from "../common/files.ts";
import { heldChoice, reviewHandIn } from "../common/tasks.ts";
import { setRowRemoved } from "./pile.ts";

const tones = { passed: "good", review: "flags", missed: "muted", rejected: "bad" };

type MarkedRow = Mark & { row: PileRow };

/** With its steps as they were replayed. */
const handInOf = (assignment: Assignment, mark: Mark) =>
  makeHandIn(assignment, mark.name, attemptIn(mark), mark.score ?? 0);

function columnsFor(assignment: Assignment): Column<MarkedRow>[] {
  return [
    { title: "Rank", cell: ({ rank }) => rank ?? "–" },
    { title: "Name", cell: ({ name }) => <bdi>{name || "–"}</bdi> },
    { title: "Result", cell: ({ result }) => <b class={tones[result]}>{result}</b> },
    { title: "Score", numeric: true, cell: ({ score }) => (score === null ? "" : formatCount(score)) },
    { title: "Steps", numeric: true, cell: ({ score, passes }) => (score === null ? "" : passes.length) },
    {
      title: "Notes",
      cell: ({ reason, flags }) => (
        <>
          {reason} <span class="flags">{flags.join(" ")}</span>
        </>
      ),
    },
    {
      title: "From",
      cell: ({ source, sender }) => <span class="hint">{[source, sender].filter(Boolean).join(": ")}</span>,
    },
    {
      title: "Replay",
      cell: (mark) =>
        (mark.score !== null || mark.code !== undefined) && (
          <button
            type="button"
            class="link-button"
            aria-label={`Open the steps of ${mark.name}`}
            onClick={() => reviewHandIn(assignment, handInOf(assignment, mark))}
          >
            Open
          </button>
        ),
    },
    {
      title: "Remove",
      cell: ({ name, source, row }) => (
        <Button
          icon="trash"
          label={`Remove the row of ${name || source}`}
          // The next row slides under the pointer, and a double click must not take that one too.
          onClick={({ detail }) => detail > 1 || setRowRemoved(row, true)}
        />
      ),
    },
  ];
}

interface MarksProps {
  assignment: Assignment;
  hidden: Hidden | undefined;
  rows: PileRow[];
}

export function Marks({ assignment: given, hidden, rows }: MarksProps): JSX.Element {
  // Storage gives a new copy at each write. The first stays, since it knows whether its program may run.
  const assignment = useMemo(() => given, []);
  const [done, setDone] = useState(0);
  const program = heldChoice(assignment);
  const result = useAsync(
    async (signal) => {
      setDone(0);
      await llvmIsLoaded;
      const rowOf = new Map<Mark, PileRow | undefined>();
      const marks = await markAll(assignment, rows, {
        signal,
        hidden,
        onMark: (mark, index) => rowOf.set(mark, rows[index]),
        onProgress: (count) => signal.aborted || setDone(count),
      });
      return marks.map((mark): MarkedRow => ({ ...mark, row: rowOf.get(mark) as PileRow }));
    },
    [JSON.stringify([rows, hidden])],
  );
  // The last table stays in sight while a changed pile is marked, and cannot be saved.
  const marks = useLatest(result.value);
  if (result.status === "failed") {
    const retry = (): void => {
      releaseRuns(program);
      result.retry?.();
    };
    return (
      <Note
        kind="error"
        actions={
          result.retry && (
            <Button onClick={retry}>{areRunsHeld(program) ? "Try again, and let it run" : "Try again"}</Button>
          )
        }
      >
        {result.error}
      </Note>
    );
  }
  const progress = result.status === "pending" && (
    <div class="row">
      <progress value={done} max={rows.length} aria-label="Marking" />
      Marked {done} of {rows.length}…
    </div>
  );
  if (!marks) return <>{progress}</>;
  const save = (): void => saveFile(`${fileStem(assignment.title)}.marks.csv`, gradebookOf(marks), "text/csv");
  return (
    <Section
      title={progress ? "Marking again…" : summaryOf(marks)}
      hint={`Each score is from a replay here, in ${rewardOf(assignment).unit}. Lower is better.`}
      actions={
        progress || (
          <Button kind="primary" icon="download" onClick={save}>
            Save CSV
          </Button>
        )
      }
    >
      <Table label="Marks" rows={marks} columns={columnsFor(assignment)} />
    </Section>
  );
}
