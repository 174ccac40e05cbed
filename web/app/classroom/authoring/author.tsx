// Setting an assignment, on the program and the reward that the playground has.
import { nameOfProgram } from "phasewalk";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import {
  type Assignment,
  type AssignmentRules,
  assignmentLink,
  hashOfAssignment,
} from "../../../classroom/assignment.ts";
import { writeDocument } from "../../../classroom/documents.ts";
import { makeMarkingFile, readForMarking } from "../../../classroom/marking-file.ts";
import { readNumber } from "../../../classroom/measures.ts";
import { choice, isOpening, messageOf, notify, offerUndo, reward, sequence, session } from "../../state/index.ts";
import {
  Button,
  Checkbox,
  Field,
  FileButton,
  Note,
  Panel,
  Section,
  Segmented,
  Select,
  saveFile,
  useAsync,
} from "../../ui/index.ts";
import { bytesOf, fileStem } from "../common/files.ts";
import { hiddenOf, keepHidden } from "../common/hidden-programs.ts";
import { library } from "../common/library.ts";
import { Markdown } from "../common/markdown.tsx";
import { SendableAssignment } from "../common/sendable.tsx";
import { course, openTask, taskOf } from "../common/tasks.ts";
import { TextArea } from "../common/text-area.tsx";
import { Bundle } from "./bundle.tsx";
import {
  absentSubject,
  changeForm,
  followSubject,
  form,
  keepAsMade,
  loadDraft,
  made,
  moveDraftHere,
  openSubject,
  startFrom,
} from "./draft.ts";
import { assignmentOf, type Form, rulesOf } from "./form.ts";
import { newPassForm, PassRules } from "./pass-rules.tsx";
import { ReachNote, useReach } from "./reach.tsx";

export { loadDraft as load };

function bind<Key extends keyof Form>(key: Key): { value: Form[Key]; onChange: (value: Form[Key]) => void } {
  return { value: form.value[key], onChange: (value) => changeForm({ [key]: value }) };
}

function StartFrom(): JSX.Element {
  const models = [
    ...[...library.value.values()].map(({ assignment }) => ({ assignment, group: "Assignments" })),
    ...[...library.value.values()].flatMap(({ otherWordings }) =>
      otherWordings.map((assignment) => ({ assignment, group: "Other wordings" })),
    ),
    ...course.map(({ assignment }) => ({ assignment, group: "The course" })),
  ];
  const options = models.map(({ assignment, group }, index) => ({
    value: String(index),
    label: assignment.title,
    group,
  }));
  const onFiles = ([file]: [File, ...File[]]) =>
    bytesOf(file)
      .then((data) => {
        const { assignment, hidden } = readForMarking(data);
        if (hidden) keepHidden(assignment, hidden);
        startFrom(assignment);
      })
      .catch((error: unknown) => notify(`${file.name}: ${messageOf(error)}`));
  return (
    <div class="row start-from">
      <Select
        label="Start from"
        hideLabel
        value=""
        options={[{ value: "", label: "Start from…" }, { value: "blank", label: "An empty form" }, ...options]}
        onChange={(key) => startFrom(models[Number(key)]?.assignment)}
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

function AbsentSubject(): JSX.Element | null {
  const subject = absentSubject.value;
  if (!subject || isOpening.value) return null;
  const name = subject.choice.benchmark ?? nameOfProgram(subject.choice.program);
  return (
    <div class="stack">
      <Note kind="warning">
        This draft is on <b>{name}</b>, but the page has another program, or other options or reward.
      </Note>
      <div class="row">
        <Button onClick={() => openSubject(subject)}>Open the draft's program</Button>
        <Button onClick={moveDraftHere}>Move the draft to the page's</Button>
      </div>
    </div>
  );
}

function SequenceRules({
  rules,
  reach,
}: {
  rules: AssignmentRules | undefined;
  reach: ReturnType<typeof useReach>;
}): JSX.Element {
  const typed = form.value;
  return (
    <>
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
      {rules && (
        <ReachNote
          rules={rules}
          reach={reach}
          target={readNumber(typed.target)}
          onTarget={(cost) => changeForm({ target: String(cost) })}
        />
      )}
      <Checkbox label="Show what each pass would gain" checked={typed.previews} onChange={bind("previews").onChange} />
      <Checkbox label="Offer the searches" checked={typed.searches} onChange={bind("searches").onChange} />
    </>
  );
}

function chooseKind(kind: "order" | "write"): void {
  const { pass } = form.peek();
  changeForm({ pass: kind === "write" ? newPassForm() : undefined });
  if (pass) offerUndo("Removed the pass's starting code and programs.", () => changeForm({ pass }));
}

function MarkingFileButton({ assignment }: { assignment: Assignment }): JSX.Element | undefined {
  const hidden = hiddenOf(hashOfAssignment(assignment));
  const save = (): void =>
    hidden &&
    saveFile(
      `${fileStem(assignment.title)}.marking.json`,
      writeDocument(makeMarkingFile(assignment, hidden)),
      "application/json",
    );
  return (
    hidden && (
      <Note
        actions={
          <Button icon="download" onClick={save}>
            Save it
          </Button>
        }
      >
        The marking file has the hidden programs. Mark with it, and keep it from students.
      </Note>
    )
  );
}

function Made({ assignment }: { assignment: Assignment }): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.scrollIntoView({ block: "nearest" }), []);
  return (
    <div class="stack" ref={box}>
      <SendableAssignment assignment={assignment} />
      <MarkingFileButton assignment={assignment} />
      <p class="hint">You need it again for marking. It is listed under Course, but keep a copy of your own.</p>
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
    [open, typed.passes, typed.stepLimit, typed.pass?.before],
  );
  const rules = parsed.value;
  const reach = useReach(typed.pass ? undefined : rules);
  const [refusal, setRefusal] = useState<{ typed: Form; text: string }>();
  useEffect(() => (isOpening.value ? undefined : followSubject()), [isOpening.value]);

  const make = (): void => {
    if (!rules) return;
    try {
      const assignment = assignmentOf(typed, rules, reach.isOptimal ? reach.best?.cost : undefined);
      // It throws if the assignment is over its limit.
      assignmentLink(assignment);
      keepAsMade(assignment);
    } catch (problem) {
      setRefusal({ typed, text: messageOf(problem) });
    }
  };

  return (
    <Panel>
      <Section
        title="Set an assignment"
        hint={
          !absentSubject.value && (
            <>
              It is on <b>{open?.program.name ?? "…"}</b>, scored in {reward.value.unit}. To change that, use Program,
              Your code and Goal at the top of the page.
            </>
          )
        }
      >
        <AbsentSubject />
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
        <Segmented
          label="What students do"
          value={typed.pass ? "write" : "order"}
          options={[
            { value: "order", label: "Order passes" },
            { value: "write", label: "Write a pass" },
          ]}
          onChange={chooseKind}
        />
        {typed.pass ? <PassRules pass={typed.pass} /> : <SequenceRules rules={rules} reach={reach} />}
        <OtherGoals />
        {parsed.status === "failed" && <Note kind="error">{parsed.error}</Note>}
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
      {made.value ? (
        <Made assignment={made.value} />
      ) : (
        <div class="stack">
          <div>
            <Button kind="primary" icon="link" disabled={!rules || !!absentSubject.value} onClick={make}>
              Make the link
            </Button>
          </div>
          {absentSubject.value && <p class="hint">First choose its program, at the top of this form.</p>}
          {refusal?.typed === typed && <Note kind="error">{refusal.text}</Note>}
        </div>
      )}
      <Bundle />
    </Panel>
  );
}
