// Marking a class's hand-ins.
import { areRunsHeld, releaseRuns } from "phasewalk";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { type Assignment, readAssignment, rewardOf } from "../../classroom/assignment.ts";
import type { Found } from "../../classroom/find.ts";
import { gradebookOf } from "../../classroom/gradebook.ts";
import { type Mark, markAll, summaryOf } from "../../classroom/marking.ts";
import { llvmIsLoaded, messageOf } from "../state/index.ts";
import {
  Button,
  type Column,
  Field,
  FileButton,
  formatCount,
  Note,
  Panel,
  plural,
  Section,
  Select,
  saveFile,
  Table,
  useAsync,
} from "../ui/index.ts";
import { bytesOf, fileStem } from "./files.ts";
import { library } from "./library.ts";
import { addFiles, assignmentHash, choose, chosen, files, pasted, pile } from "./pile.ts";
import { heldChoice, openTask, taskOf } from "./tasks.ts";
import { TextArea } from "./text-area.tsx";

export { addFiles };

const mostFileNames = 5;
const tones = { passed: "good", missed: "muted", rejected: "bad" };

function describe(assignment: Assignment): string {
  const { program, passes, stepLimit, target, goals } = assignment;
  return [
    program.benchmark ?? program.files?.[0]?.name,
    passes ? passes.join(" ") : "any pass",
    `at most ${plural(stepLimit, "step")}`,
    target !== undefined && `target ${formatCount(target)} ${rewardOf(assignment).unit}`,
    goals.length > 0 && plural(goals.length, "further goal"),
  ]
    .filter(Boolean)
    .join(" · ");
}

function AssignmentChoice({ assignment }: { assignment: Assignment | undefined }): JSX.Element {
  const [link, setLink] = useState("");
  const [error, setError] = useState("");
  const take = async (data: string | Promise<Uint8Array>): Promise<void> => {
    try {
      if (data !== "") choose(readAssignment(await data));
      setLink("");
      setError("");
    } catch (problem) {
      setError(messageOf(problem));
    }
  };
  const options = [...library.value].map(([hash, { title }]) => ({
    value: hash,
    label: `${title} (${hash.slice(0, 6)})`,
  }));
  return (
    <Section title="1. The assignment" hint="Use your own copy, and never one that a student sent.">
      <div class="row">
        {options.length > 0 && (
          <Select
            label="Assignment"
            hideLabel
            value={assignmentHash.value}
            options={[{ value: "", label: "The one that most hand-ins answer" }, ...options]}
            onChange={(hash) => {
              chosen.value = hash;
            }}
          />
        )}
        <FileButton label="Assignment file" onFiles={([file]) => take(bytesOf(file))}>
          Open its file
        </FileButton>
      </div>
      <Field
        label="Or paste its link"
        value={link}
        onChange={(text) => {
          setLink(text);
          void take(text);
        }}
      />
      {error && <Note kind="error">{error}</Note>}
      {assignment && (
        <p class="hint">
          <b>{assignment.title}</b>: {describe(assignment)}
        </p>
      )}
    </Section>
  );
}

function HandIns(): JSX.Element {
  const names = files.value.map(({ name }) => name);
  const clear = (): void => {
    files.value = [];
    pasted.value = "";
  };
  return (
    <Section
      title="2. The hand-ins"
      hint="Drop files anywhere on the page: hand-ins, a spreadsheet, saved mail, or a zip of them."
    >
      <div class="row">
        <FileButton label="Hand-in files" multiple onFiles={addFiles}>
          Add files
        </FileButton>
        <span class="hint spacer">
          {names.length > mostFileNames ? plural(names.length, "file") : names.join(", ")}
        </span>
        <Button kind="quiet" icon="trash" disabled={names.length === 0 && pasted.value === ""} onClick={clear}>
          Clear
        </Button>
      </div>
      <TextArea
        label="Or paste links"
        rows={3}
        placeholder="One to a line, a spreadsheet's rows, or the text of mails"
        value={pasted.value}
        onChange={(text) => {
          pasted.value = text;
        }}
      />
    </Section>
  );
}

function columnsFor(assignment: Assignment): Column<Mark>[] {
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
        mark.score !== null && (
          <button
            type="button"
            class="link-button"
            aria-label={`Open the steps of ${mark.name}`}
            onClick={() => openTask(taskOf(assignment), mark)}
          >
            Open
          </button>
        ),
    },
  ];
}

function Marks({ assignment, found }: { assignment: Assignment; found: Found[] }): JSX.Element {
  const [done, setDone] = useState(0);
  const program = heldChoice(assignment);
  const result = useAsync(
    async (signal) => {
      setDone(0);
      await llvmIsLoaded;
      return markAll(assignment, found, { signal, onProgress: (count) => signal.aborted || setDone(count) });
    },
    [assignment, found],
  );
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
  if (result.status === "pending") {
    return (
      <div class="row">
        <progress value={done} max={found.length} aria-label="Marking" />
        Marked {done} of {found.length}…
      </div>
    );
  }
  const marks = result.value;
  const save = (): void => saveFile(`${fileStem(assignment.title)}.marks.csv`, gradebookOf(marks), "text/csv");
  return (
    <Section
      title={summaryOf(marks)}
      hint={`Each score is from a replay here, in ${rewardOf(assignment).unit}. Lower is better.`}
      actions={
        <Button kind="primary" icon="download" onClick={save}>
          Save CSV
        </Button>
      }
    >
      <Table label="Marks" rows={marks} columns={columnsFor(assignment)} />
    </Section>
  );
}

export default function Marking(): JSX.Element {
  const assignment = library.value.get(assignmentHash.value);
  const found = pile.value;
  const { name, title } = found.find(({ handIn }) => handIn)?.handIn ?? {};
  return (
    <Panel>
      <div class="mark-inputs">
        <AssignmentChoice assignment={assignment} />
        <HandIns />
      </div>
      {assignment && found.length > 0 && <Marks assignment={assignment} found={found} />}
      {!assignment && found.length > 0 && (
        <Note>
          {name
            ? `${name}'s hand-in answers '${title}', which this browser does not have. Open that assignment to mark it.`
            : `${found[0]?.source}: ${found[0]?.problem}`}
        </Note>
      )}
    </Panel>
  );
}
