// The list of lessons, challenges and assignments, with the student's progress.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { readAssignment } from "../../../classroom/assignment.ts";
import { readProgress } from "../../../classroom/progress.ts";
import { messageOf, notify, startAfresh } from "../../state/index.ts";
import { Button, FileButton, formatCount, Icon, Note, Panel, plural, Section, saveFile } from "../../ui/index.ts";
import { bytesOf } from "../common/files.ts";
import { library, libraryName, releasedLibraryKey, removeAssignment } from "../common/library.ts";
import { importProgress, progressFile, progressOf } from "../common/progress.ts";
import { course, openTask, type Task, taskOf } from "../common/tasks.ts";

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

export function importFile(data: string | Uint8Array): void {
  const imported = readProgress(data);
  void importProgress(imported);
  const counts = `${plural(Object.keys(imported.tasks).length, "task")} and ${plural(imported.assignments.length, "assignment")}`;
  notify(`Imported ${counts}, and joined them with what was here.`, "info");
}

function exportFile(): void {
  const { name, data } = progressFile();
  saveFile(name, data, "application/json");
}

const afreshQuestion =
  "Delete all work in this browser, in every tab? This cannot be undone.\n\n" +
  "Your name, progress, programs, results and agents go, and so do a teacher's draft and hand-ins. " +
  "Only the list of assignments stays. Export first what you want to keep.";

function onStartAfresh(): void {
  if (!confirm(afreshQuestion)) return;
  void startAfresh({ fragment: "#v=1&classroom=course", spare: [libraryName, releasedLibraryKey] });
}

export function Course(): JSX.Element {
  const [error, setError] = useState("");
  const lessons = course.filter(({ kind }) => kind === "lesson");
  const unsolved = lessons.filter(({ key }) => !progressOf(key).solved);
  const [next] = unsolved;
  const assignments = [...library.value].map(
    ([key, { assignment }]): Task => ({ key, kind: "assignment", assignment }),
  );

  const withFile =
    (use: (data: Uint8Array) => void) =>
    ([file]: [File, ...File[]]) =>
      bytesOf(file)
        .then(use)
        .then(
          () => setError(""),
          (problem: unknown) => setError(`${file.name}: ${messageOf(problem)}`),
        );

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
            <Button
              icon="trash"
              label={`Remove ${assignment.title}`}
              onClick={({ detail }) => detail > 1 || removeAssignment(key)}
            />
          )}
        />
        <div>
          <FileButton label="Assignment file" onFiles={withFile((data) => openTask(taskOf(readAssignment(data))))}>
            Open an assignment
          </FileButton>
        </div>
      </Section>
      <Section
        title="Your progress"
        hint="It is kept in this browser only. Export it, with the assignments, to take it to another computer."
      >
        <div class="row">
          <Button icon="download" onClick={exportFile}>
            Export
          </Button>
          <FileButton label="Progress file" onFiles={withFile(importFile)}>
            Import
          </FileButton>
          <Button kind="quiet" onClick={onStartAfresh}>
            Start afresh
          </Button>
        </div>
        {error && <Note kind="error">{error}</Note>}
      </Section>
    </Panel>
  );
}
