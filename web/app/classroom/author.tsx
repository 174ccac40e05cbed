// Setting an assignment, on the program and the reward that the playground has.
import { batch } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { type Assignment, assignmentLink, readAssignment } from "../../classroom/assignment.ts";
import { readNumber } from "../../classroom/measures.ts";
import { choice, messageOf, notify, reward, sequence, session } from "../state/index.ts";
import { Button, Checkbox, Field, FileButton, Note, Panel, Section, Select, useAsync } from "../ui/index.ts";
import { bytesOf, fileStem } from "./files.ts";
import { assignmentOf, blankForm, changeForm, type Form, form, formOf, isFormStored, rulesOf } from "./form.ts";
import { isLibraryStored, keepAssignment, library } from "./library.ts";
import { Markdown } from "./markdown.tsx";
import { ReachNote, useReach } from "./reach.tsx";
import { Sendable } from "./sendable.tsx";
import { course, openTask, setUp, taskOf } from "./tasks.ts";
import { TextArea } from "./text-area.tsx";

function bind<Key extends keyof Form>(key: Key): { value: Form[Key]; onChange: (value: Form[Key]) => void } {
  return { value: form.value[key], onChange: (value) => changeForm({ [key]: value }) };
}

function startFrom(assignment: Assignment | undefined): void {
  const { instructions, hints, explanation } = form.peek();
  const known = [...course.map((task) => task.assignment), ...library.peek().values()];
  const isUnsaved =
    instructions + hints + explanation !== "" && !known.some((other) => other.instructions === instructions);
  if (isUnsaved && !confirm("Replace the text that you have typed?")) return;
  batch(() => {
    changeForm(assignment ? formOf(assignment) : { ...blankForm, settings: undefined });
    if (assignment) setUp(assignment, assignment.solution?.passes ?? []);
  });
}

function StartFrom(): JSX.Element {
  const models = [
    ...[...library.value].map(([key, assignment]) => ({ key, assignment, group: "Assignments" })),
    ...course.map((task) => ({ ...task, group: "The course" })),
  ];
  const options = models.map(({ key, assignment, group }) => ({ value: key, label: assignment.title, group }));
  const onFiles = ([file]: [File, ...File[]]) =>
    bytesOf(file)
      .then((data) => startFrom(readAssignment(data)))
      .catch((error: unknown) => notify(`${file.name}: ${messageOf(error)}`));
  return (
    <div class="row start-from">
      <Select
        label="Start from"
        hideLabel
        value=""
        options={[{ value: "", label: "Start from…" }, { value: "blank", label: "An empty form" }, ...options]}
        onChange={(key) => startFrom(models.find((model) => model.key === key)?.assignment)}
      />
      <FileButton label="Assignment to edit" onFiles={onFiles}>
        From a file
      </FileButton>
    </div>
  );
}

function OtherGoals(): JSX.Element {
  const { goals } = form.value;
  return (
    <>
      {goals.map((goal, index) => (
        <div class="other-goal" key={index}>
          <Markdown text={`**Also:** ${goal.text}`} />
          <Button
            icon="trash"
            label={`Remove goal ${index + 1}`}
            onClick={() => changeForm({ goals: goals.toSpliced(index, 1) })}
          />
        </div>
      ))}
    </>
  );
}

function Made({ assignment, fragment }: { assignment: Assignment; fragment: string }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.scrollIntoView({ block: "nearest" }), []);
  return (
    <div class="stack" ref={box}>
      <Sendable
        label="Assignment link"
        fragment={fragment}
        fileName={`${fileStem(assignment.title)}.assignment.json`}
        document={assignment}
      />
      {isLibraryStored.value ? (
        <p class="hint">You need it again for marking. This browser keeps a copy, but keep one of your own.</p>
      ) : (
        <Note kind="warning">You need it again for marking, and this browser cannot keep it. Save the file.</Note>
      )}
      <div>
        <Button icon="eye" onClick={() => openTask(taskOf(assignment))}>
          Try it as a student
        </Button>
      </div>
    </div>
  );
}

export default function Author(): JSX.Element {
  const typed = form.value;
  const open = session.value;
  const parsed = useAsync(
    () => open && rulesOf(typed, choice.value, reward.value.name),
    [open, typed.passes, typed.stepLimit],
  );
  const rules = parsed.value;
  const reach = useReach(rules);
  const [made, setMade] = useState<{ from: unknown[]; assignment?: Assignment; fragment?: string; error?: string }>();
  const { assignment, fragment, error } =
    made?.from[0] === typed && made.from[1] === rules ? made : ({} as Partial<NonNullable<typeof made>>);

  const make = (): void => {
    if (!rules) return;
    try {
      const assignment = assignmentOf(typed, rules, reach.isOptimal ? reach.best?.cost : undefined);
      setMade({ from: [typed, rules], assignment, fragment: assignmentLink(assignment) });
      keepAssignment(assignment);
    } catch (problem) {
      setMade({ from: [typed, rules], error: messageOf(problem) });
    }
  };

  return (
    <Panel>
      <Section
        title="Set an assignment"
        hint={
          <>
            It is on <b>{open?.program.name ?? "…"}</b>, scored in {reward.value.unit}. To change that, use Program,
            Your code and Reward at the top of the page.
          </>
        }
      >
        {!isFormStored.value && (
          <Note kind="warning">
            The browser's storage is full or switched off, so this form lasts only as long as the tab.
          </Note>
        )}
        <StartFrom />
        <Field label="Title" {...bind("title")} />
        <TextArea label="Instructions" rows={5} hint="In Markdown." {...bind("instructions")} />
        {typed.instructions.trim() && (
          <details>
            <summary>Preview</summary>
            <Markdown text={typed.instructions} />
          </details>
        )}
      </Section>
      <Section title="Rules">
        <TextArea
          label="Allowed passes"
          rows={2}
          placeholder="Any pass. Or name some: sroa, gvn, …"
          {...bind("passes")}
        />
        {sequence.value.length > 0 && (
          <button
            type="button"
            class="link-button hint"
            onClick={() => changeForm({ passes: [...new Set(sequence.value)].sort().join(", ") })}
          >
            Allow just those in the sequence
          </button>
        )}
        <div class="fields">
          <Field label="Step limit" numeric {...bind("stepLimit")} />
          <Field label="Target" numeric hint={`At most this many ${reward.value.unit}.`} {...bind("target")} />
        </div>
        <OtherGoals />
        {parsed.status === "failed" && <Note kind="error">{parsed.error}</Note>}
        {rules && (
          <ReachNote
            rules={rules}
            reach={reach}
            target={readNumber(typed.target)}
            onTarget={(cost) => changeForm({ target: String(cost) })}
          />
        )}
        <Checkbox
          label="Show what each pass would gain"
          checked={typed.previews}
          onChange={bind("previews").onChange}
        />
        <Checkbox label="Offer the searches" checked={typed.searches} onChange={bind("searches").onChange} />
      </Section>
      <details open={typed.hints + typed.explanation !== "" || undefined}>
        <summary>Hints and explanation</summary>
        <div class="stack">
          <TextArea label="Hints" rows={4} hint="Shown one at a time. An empty line parts them." {...bind("hints")} />
          <TextArea
            label="Explanation"
            rows={4}
            hint="Shown once it is solved. It travels in the link, so it is no secret."
            {...bind("explanation")}
          />
        </div>
      </details>
      {assignment && fragment ? (
        <Made assignment={assignment} fragment={fragment} />
      ) : (
        <div class="stack">
          <div>
            <Button kind="primary" icon="link" disabled={!rules} onClick={make}>
              Make the link
            </Button>
          </div>
          {error && <Note kind="error">{error}</Note>}
        </div>
      )}
    </Panel>
  );
}
