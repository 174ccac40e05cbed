// Marking a class's hand-ins.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type Assignment, fileOfPass, rewardOf, targetOf } from "../../../classroom/assignment.ts";
import { gather } from "../../../classroom/gather.ts";
import { readForMarking } from "../../../classroom/marking-file.ts";
import { nameOfStored } from "../../../classroom/program.ts";
import { messageOf } from "../../state/index.ts";
import { Button, Field, FileButton, formatCount, Note, Panel, plural, Section, Select } from "../../ui/index.ts";
import { bytesOf } from "../common/files.ts";
import { hiddenOf } from "../common/hidden-programs.ts";
import { library } from "../common/library.ts";
import { TextArea } from "../common/text-area.tsx";
import { Marks } from "./marks.tsx";
import { NewTarget } from "./new-target.tsx";
import {
  addFiles,
  addPasted,
  choose,
  loadPiles,
  pile,
  pileHash,
  removeBatches,
  setRowRemoved,
  showPile,
  subjects,
} from "./pile.ts";

export { addFiles, loadPiles as load };

const pauseMilliseconds = 300;
const mostBatchesUnfolded = 4;
const times = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function describe(assignment: Assignment): string {
  const { program, pass, passes, stepLimit, goals } = assignment;
  const target = targetOf(assignment);
  const hidden = hiddenOf(pileHash.value)?.programs.length;
  const rules = pass
    ? [
        fileOfPass(pass),
        hidden ? plural(hidden, "hidden program") : "no hidden programs, unless you open its marking file",
      ]
    : [passes ? passes.join(" ") : "any pass", `at most ${plural(stepLimit, "step")}`];
  return [
    [program, ...(pass?.programs ?? [])].map(nameOfStored).join(", "),
    ...rules,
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
      if (data !== "") choose(readForMarking(await data));
      setLink("");
      setError("");
    } catch (problem) {
      setError(messageOf(problem));
    }
  };
  const options = subjects.value.map(({ hash, title }) => ({
    value: hash,
    label: hash ? `${title} (${hash.slice(0, 6)})` : "Files that hold no hand-in",
  }));
  return (
    <Section title="1. The assignment" hint="Use your own copy, and never one that a student sent.">
      <div class="row">
        {options.length > 0 && (
          <Select label="Assignment" hideLabel value={pileHash.value} options={options} onChange={showPile} />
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

/** What holds a link leaves the box and joins the list, so that the next paste cannot overwrite it. */
function PasteBox(): JSX.Element {
  const [text, setText] = useState("");
  const [problem, setProblem] = useState("");
  useEffect(() => {
    let isCurrent = true;
    const take = async (): Promise<void> => {
      const found = text.trim() === "" ? [] : await gather({ name: "Pasted", data: text });
      if (!isCurrent) return;
      const hasLink = found.some(({ handIn, source, isBlankRow }) => handIn || (source !== "Pasted" && !isBlankRow));
      setProblem(hasLink ? "" : (found[0]?.problem ?? ""));
      if (!hasLink) return;
      addPasted(found);
      setText("");
    };
    const timer = setTimeout(take, pauseMilliseconds);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [text]);
  return (
    <>
      <TextArea
        label="Or paste links"
        rows={2}
        placeholder="One to a line, a spreadsheet's rows, or the text of mails"
        value={text}
        onChange={setText}
      />
      {problem && <Note kind="warning">{problem}</Note>}
    </>
  );
}

function HandIns(): JSX.Element {
  const { batches } = pile.value;
  const keys = batches.map(([key]) => key);
  const list = (
    <ul class="kept-rows" aria-label="Added so far">
      {batches.map(([key, { name, added, entries }]) => (
        <li key={key}>
          <div>
            <bdi>{name}</bdi>{" "}
            <span class="hint">
              {plural(entries.length, "row")}, {times.format(added)}
            </span>
          </div>
          <Button icon="trash" label={`Remove ${name}`} onClick={() => removeBatches([key], name)} />
        </li>
      ))}
    </ul>
  );
  return (
    <Section
      title="2. The hand-ins"
      hint="Drop files anywhere on the page: hand-ins, a spreadsheet, saved mail, or a zip. This browser keeps them."
    >
      <div class="row">
        <FileButton label="Hand-in files" multiple onFiles={addFiles}>
          Add files
        </FileButton>
        <span class="spacer" />
        <Button
          kind="quiet"
          icon="trash"
          disabled={keys.length === 0}
          onClick={() => removeBatches(keys, "all hand-ins of this assignment")}
        >
          Clear
        </Button>
      </div>
      <PasteBox />
      {batches.length <= mostBatchesUnfolded ? (
        list
      ) : (
        <details>
          <summary>{batches.length} files, pastes and links</summary>
          {list}
        </details>
      )}
    </Section>
  );
}

function RemovedRows(): JSX.Element | null {
  const removed = pile.value.rows.filter(({ isRemoved }) => isRemoved);
  if (removed.length === 0) return null;
  return (
    <Section title={plural(removed.length, "removed row")} hint="These are neither ranked nor in the CSV.">
      <ul class="kept-rows" aria-label="Removed rows">
        {removed.map((row) => (
          <li key={JSON.stringify(row.copies)}>
            <div>
              <bdi>{row.handIn?.name ?? row.sender}</bdi> <span class="hint">{row.source}</span>
            </div>
            <Button onClick={() => setRowRemoved(row, false)}>Put back</Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export default function Marking(): JSX.Element {
  const assignment = library.value.get(pileHash.value)?.assignment;
  const rows = pile.value.rows.filter(({ isRemoved }) => !isRemoved);
  const { name, title } = rows.find(({ handIn }) => handIn)?.handIn ?? {};
  return (
    <Panel>
      <div class="mark-inputs">
        <AssignmentChoice assignment={assignment} />
        <HandIns />
      </div>
      {assignment && <NewTarget key={pileHash.value} assignment={assignment} />}
      {assignment && rows.length > 0 && (
        <Marks
          key={`${pileHash.value} ${assignment.newTarget}`}
          assignment={assignment}
          hidden={hiddenOf(pileHash.value)}
          rows={rows}
        />
      )}
      {!assignment && rows.length > 0 && (
        <Note>
          {name
            ? `${name}'s hand-in answers '${title}', which this browser does not have. Open that assignment to mark it.`
            : `${rows[0]?.source}: ${rows[0]?.problem}`}
        </Note>
      )}
      <RemovedRows />
    </Panel>
  );
}
