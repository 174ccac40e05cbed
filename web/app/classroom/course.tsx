// The list of lessons, challenges and assignments, with the student's progress.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { readAssignment } from "../../classroom/assignment.ts";
import { writeDocument } from "../../classroom/documents.ts";
import { messageOf } from "../state/index.ts";
import { Button, FileButton, formatCount, Icon, Note, Panel, plural, Section, saveFile } from "../ui/index.ts";
import { bytesOf } from "./files.ts";
import { dropAssignment, library } from "./library.ts";
import { forgetProgress, importProgress, progress, progressOf, storageProblem } from "./progress.ts";
import { course, openTask, type Task, taskOf } from "./tasks.ts";

function asideOf({ kind, assignment: { stepLimit, target = 0, par } }: Task): string {
  if (kind !== "challenge") return "";
  return `${plural(stepLimit, "step")}, par ${formatCount(target)}${par === "optimal" ? " (optimal)" : ""}`;
}

function TaskList({
  label,
  tasks,
  after,
}: {
  label: string;
  tasks: Task[];
  after?: (task: Task) => ComponentChildren;
}): JSX.Element {
  return (
    <ol class="tasks" aria-label={label}>
      {tasks.map((task, index) => {
        const { solved } = progressOf(task.key);
        return (
          <li key={task.key} class={solved ? "met" : undefined}>
            <button type="button" onClick={() => openTask(task)}>
              <span class="tick" aria-hidden="true">
                {solved ? <Icon name="check" /> : index + 1}
              </span>
              <span class="spacer">{task.assignment.title}</span> <span class="hint">{asideOf(task)}</span>
              {solved && <span class="visually-hidden"> (solved)</span>}
            </button>
            {after?.(task)}
          </li>
        );
      })}
    </ol>
  );
}

export function Course(): JSX.Element {
  const [message, setMessage] = useState<{ kind: "info" | "error"; text: string } | undefined>(undefined);
  const lessons = course.filter(({ kind }) => kind === "lesson");
  const unsolved = lessons.filter(({ key }) => !progressOf(key).solved);
  const [next] = unsolved;
  const assignments = [...library.value].map(([key, assignment]): Task => ({ key, kind: "assignment", assignment }));

  const withFile =
    (use: (data: Uint8Array) => void) =>
    ([file]: [File, ...File[]]) =>
      bytesOf(file)
        .then(use)
        .catch((error: unknown) => setMessage({ kind: "error", text: `${file.name}: ${messageOf(error)}` }));
  const onImport = (data: Uint8Array): void => {
    importProgress(data);
    setMessage({ kind: "info", text: "Imported, and joined with what was here." });
  };
  const onForget = (): void => {
    if (confirm("Forget your name and all progress in this browser? Export it first if you want to keep it."))
      forgetProgress();
  };

  return (
    <Panel>
      <Section
        title="How a compiler optimizes"
        hint={`${lessons.length - unsolved.length} of ${lessons.length} lessons solved. You need only a little C.`}
      >
        {next && (
          <div>
            <Button kind="primary" icon="play" onClick={() => openTask(next)}>
              {unsolved.length === lessons.length ? "Start the course" : "Go on"}
            </Button>
          </div>
        )}
        <TaskList label="Lessons" tasks={lessons} />
      </Section>
      <Section title="Challenges" hint="Like golf: reach the par within the step limit.">
        <TaskList label="Challenges" tasks={course.filter(({ kind }) => kind === "challenge")} />
      </Section>
      <Section title="Assignments" hint="Open your teacher's link or file, and it stays in this list.">
        <TaskList
          label="Assignments"
          tasks={assignments}
          after={({ key, assignment }) => (
            <Button icon="trash" label={`Remove ${assignment.title}`} onClick={() => dropAssignment(key)} />
          )}
        />
        <div>
          <FileButton label="Assignment file" onFiles={withFile((data) => openTask(taskOf(readAssignment(data))))}>
            Open an assignment
          </FileButton>
        </div>
      </Section>
      <Section title="Your progress" hint="It is kept in this browser only. Export it to take it to another computer.">
        <div class="row">
          <Button
            icon="download"
            onClick={() => saveFile("phasewalk.progress.json", writeDocument(progress.value), "application/json")}
          >
            Export
          </Button>
          <FileButton label="Progress file" onFiles={withFile(onImport)}>
            Import
          </FileButton>
          <Button kind="quiet" onClick={onForget}>
            Start afresh
          </Button>
        </div>
        {storageProblem.value && <Note kind="warning">{storageProblem.value}</Note>}
        {message && <Note kind={message.kind}>{message.text}</Note>}
      </Section>
    </Panel>
  );
}
