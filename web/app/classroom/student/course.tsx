// The list of lessons, challenges and assignments, with the student's progress.
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { readAssignment } from "../../../classroom/assignment.ts";
import { kindOf, readText } from "../../../classroom/documents.ts";
import { readCourse } from "../../../classroom/own-course.ts";
import { readProgress } from "../../../classroom/progress.ts";
import { messageOf, notify, startAfresh } from "../../state/index.ts";
import { Button, FileButton, formatCount, Icon, Note, Panel, plural, Section, saveFile } from "../../ui/index.ts";
import { bytesOf } from "../common/files.ts";
import { library, libraryName, releasedLibraryKey, removeAssignment } from "../common/library.ts";
import { coursesName, keepCourse, ownCourses, removeCourse } from "../common/own-courses.ts";
import { goTo } from "../common/place.ts";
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
  "Only the lists of assignments and courses stay. Export first what you want to keep.";

function onStartAfresh(): void {
  if (!confirm(afreshQuestion)) return;
  void startAfresh({ fragment: "#v=1&classroom=course", spare: [libraryName, coursesName, releasedLibraryKey] });
}

/** For the file of an assignment, or of a teacher's course. */
export function openTaskFile(data: string | Uint8Array): void {
  if (kindOf(readText(data)) === "course") {
    void keepCourse(readCourse(data));
    goTo({ classroom: "course" });
  } else openTask(taskOf(readAssignment(data)));
}

interface SeriesProps {
  title: string;
  /** The name of its list. */
  label: string;
  hint: string;
  tasks: Task[];
  start: string;
  isPrimary?: boolean;
  actions?: ComponentChildren;
}

function Series({ title, label, hint, tasks, start, isPrimary, actions }: SeriesProps): JSX.Element {
  const unsolved = tasks.filter(({ key }) => !progressOf(key).solved);
  const [next] = unsolved;
  return (
    <Section title={title} hint={`${tasks.length - unsolved.length} of ${tasks.length} ${hint}`} actions={actions}>
      {next && (
        <div>
          <Button kind={isPrimary ? "primary" : "plain"} icon="play" onClick={() => openTask(next)}>
            {unsolved.length === tasks.length ? start : "Go on"}
          </Button>
        </div>
      )}
      <TaskList label={label} tasks={tasks} />
    </Section>
  );
}

export function Course(): JSX.Element {
  const [error, setError] = useState("");
  const ofKind = (wanted: Task["kind"]): Task[] => course.filter(({ kind }) => kind === wanted);
  const inCourses = new Set(ownCourses.value.flatMap(({ tasks }) => tasks.map(({ key }) => key)));
  const assignments = [...library.value]
    .filter(([key]) => !inCourses.has(key))
    .map(([key, { assignment }]): Task => ({ key, kind: "assignment", assignment }));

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
      {ownCourses.value.map(({ key, title, tasks }) => (
        <Series
          key={key}
          {...{ title, tasks }}
          label={title}
          hint="tasks solved."
          start="Start this course"
          actions={
            <Button icon="trash" label={`Remove the course ${title}`} onClick={() => removeCourse(key, title)} />
          }
        />
      ))}
      <Series
        title="How a compiler optimizes"
        label="Lessons"
        hint="lessons solved. You need only a little C."
        tasks={ofKind("lesson")}
        start="Start the course"
        isPrimary
      />
      <Series
        title="Write your own pass"
        label="Passes to write"
        hint="lessons solved. You need a little JavaScript, and the first two lessons above."
        tasks={ofKind("pass lesson")}
        start="Write a first pass"
      />
      <Section title="Challenges" hint="Like golf: reach the par within the step limit.">
        <TaskList label="Challenges" tasks={ofKind("challenge")} />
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
          <FileButton label="Assignment file" onFiles={withFile(openTaskFile)}>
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
