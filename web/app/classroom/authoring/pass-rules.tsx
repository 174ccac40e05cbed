// The part of the form for an assignment that asks for a pass.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { decodeText } from "../../../classroom/documents.ts";
import { judgePass } from "../../../classroom/pass-bench.ts";
import { nameOfStored, storeProgram } from "../../../classroom/program.ts";
import { choice, firstPass, notify, passFiles, reward, sequence } from "../../state/index.ts";
import { Await, Button, Field, FileButton, formatCount, Note, useAsync } from "../../ui/index.ts";
import { bytesOf } from "../common/files.ts";
import { TextArea } from "../common/text-area.tsx";
import { changeForm, form } from "./draft.ts";
import { assignmentOf, type Form, hiddenIn, type PassForm, rulesOf } from "./form.ts";

/** It takes the steps before the teacher's own pass from the page. */
export function newPassForm(): PassForm {
  const own = sequence.peek().findIndex((step) => step.startsWith("pass<"));
  const before = sequence
    .peek()
    .slice(0, own < 0 ? undefined : own)
    .join(", ");
  const name = passFiles.peek()[0]?.name.replace(/.*\/|\.pass\.js$/gi, "") ?? "mine";
  return {
    name,
    start: firstPass,
    before,
    visible: "",
    hidden: "",
    hiddenTarget: "",
    visibleFiles: [],
    hiddenFiles: [],
  };
}

const change = (changes: Partial<PassForm>): void =>
  changeForm({ pass: { ...(form.peek().pass as PassForm), ...changes } });

function Programs({
  pass,
  which,
  label,
  hint,
}: {
  pass: PassForm;
  which: "visible" | "hidden";
  label: string;
  hint: string;
}): JSX.Element {
  const key = `${which}Files` as const;
  const read = async (file: File) =>
    storeProgram({ target: choice.peek().target, program: { name: file.name, data: await bytesOf(file) } });
  const add = (files: File[]) =>
    Promise.all(files.map(read)).then(
      (added) => change({ [key]: [...(form.peek().pass?.[key] ?? []), ...added] }),
      notify,
    );
  return (
    <div class="stack">
      <Field
        label={label}
        hint={hint}
        placeholder="Bundled programs: qsort, sieve, …"
        value={pass[which]}
        onChange={(text) => change({ [which]: text })}
      />
      <div class="row">
        <FileButton label={`Files of ${which} programs`} multiple onFiles={add}>
          Add files, each a program
        </FileButton>
        {pass[key].map((program, index) => (
          <Button
            key={index}
            kind="quiet"
            icon="trash"
            title="Remove it"
            onClick={() => change({ [key]: pass[key].toSpliced(index, 1) })}
          >
            {nameOfStored(program)}
          </Button>
        ))}
      </div>
    </div>
  );
}

async function tryOwnPass(typed: Form, code: string) {
  // The trial needs a valid assignment, though the form may not have its title and its target yet.
  const trial = { ...typed, title: "Trial", target: "0", goals: [] };
  const assignment = assignmentOf(trial, await rulesOf(trial, choice.peek(), reward.peek().name));
  const { verdict } = await judgePass(
    assignment,
    { passes: [], answers: {}, code },
    hiddenIn(trial, assignment)?.programs,
  );
  return verdict;
}

/** Runs the pass that the page has on all the programs, to tell the teacher what can be reached. */
function Trial({ pass }: { pass: PassForm }): JSX.Element {
  const [file] = passFiles.value;
  const subject = JSON.stringify([pass.before, pass.visible, pass.hidden, pass.visibleFiles, pass.hiddenFiles]);
  const [asked, setAsked] = useState<{ file: unknown; subject: string }>();
  const isAsked = file !== undefined && asked?.file === file && asked.subject === subject;
  const result = useAsync(
    () => (isAsked ? tryOwnPass(form.peek(), decodeText(file.data)) : undefined),
    [isAsked, asked],
  );
  if (!file)
    return (
      <p class="hint">
        To find a target, write a solution of your own: in Source, choose New, and then a pass. Students do not get it.
      </p>
    );
  if (!isAsked) {
    return (
      <div>
        <Button onClick={() => setAsked({ file, subject })}>Score {file.name} on these programs</Button>
      </div>
    );
  }
  return (
    <Await result={result} label="Running your pass on each program…">
      {({ fault, cost, hiddenCost = 0 }) => {
        if (fault) return <Note kind="error">{fault}</Note>;
        const use = (): void =>
          changeForm({
            target: String(cost),
            pass: { ...pass, hiddenTarget: hiddenCost > 0 ? String(hiddenCost) : "" },
          });
        return (
          <Note actions={<Button onClick={use}>Use as targets</Button>}>
            Your pass is right on all of them. It scores {formatCount(cost)} on the visible programs
            {hiddenCost > 0 && `, and ${formatCount(hiddenCost)} on the hidden ones`}.
          </Note>
        );
      }}
    </Await>
  );
}

export function PassRules({ pass }: { pass: PassForm }): JSX.Element {
  const bind = (key: "name" | "start" | "before" | "hiddenTarget") => ({
    value: pass[key],
    onChange: (text: string) => change({ [key]: text }),
  });
  const { unit } = reward.value;
  return (
    <>
      <div class="fields">
        <Field label="Name of the pass" hint={`Students write ${pass.name}.pass.js.`} {...bind("name")} />
        <Field label="Steps before it" placeholder="mem2reg" {...bind("before")} />
      </div>
      <TextArea label="Starting code" rows={7} {...bind("start")} />
      <Programs pass={pass} which="visible" label="Further visible programs" hint="Students are scored on these too." />
      <Programs
        pass={pass}
        which="hidden"
        label="Hidden programs"
        hint="They go in a marking file, which students never get."
      />
      <div class="fields">
        <Field
          label="Target"
          numeric
          hint={`At most so many ${unit}, over the visible programs.`}
          value={form.value.target}
          onChange={(target) => changeForm({ target })}
        />
        <Field
          label="Hidden target"
          numeric
          hint="If it is empty, a pass need only be right on them."
          {...bind("hiddenTarget")}
        />
      </div>
      <Trial pass={pass} />
    </>
  );
}
