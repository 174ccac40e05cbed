// The classroom's pane, beside the playground: the course, one task, or a teacher's tools.
import "./classroom.css";
import type { JSX } from "preact";
import { decodeText, kindOf } from "../../classroom/documents.ts";
import { messageOf, notify, settings } from "../state/index.ts";
import { Button, Lazy, Note, notifyOfImport } from "../ui/index.ts";
import { bytesOf } from "./common/files.ts";
import { loadLibrary } from "./common/library.ts";
import { loadCourses } from "./common/own-courses.ts";
import { goTo, isMarking } from "./common/place.ts";
import { loadProgress } from "./common/progress.ts";
import { followTask, taskInLink } from "./common/tasks.ts";
import { followAttempts } from "./student/attempts.ts";
import { Course, importFile, openTaskFile } from "./student/course.tsx";
import { TaskView } from "./student/task.tsx";

/** What is stored has been read, so that no task starts without the student's attempt. */
export const isReady = Promise.all([loadLibrary().then(loadCourses), loadProgress()]).then(() => {
  followTask();
  followAttempts();
});

/** A tab's code, once it has read what it keeps. */
async function loaded<Code extends { load(): Promise<void> }>(importing: Promise<Code>): Promise<Code> {
  const code = await importing;
  await code.load();
  return code;
}

const loadMarking = () => loaded(import("./marking/mark.tsx"));

const tabs: { name: string; title: string; load(): Promise<{ default(): JSX.Element }> }[] = [
  { name: "course", title: "Course", load: async () => ({ default: Course }) },
  { name: "author", title: "Set a task", load: () => loaded(import("./authoring/author.tsx")) },
  { name: "mark", title: "Mark", load: loadMarking },
];

/** Each goes where it belongs, by what it says that it is. */
export async function takeFiles(files: File[]): Promise<void> {
  const [file] = files;
  if (file && files.length === 1 && !isMarking.peek()) {
    try {
      const text = decodeText(await bytesOf(file));
      if (kindOf(text) === "progress") {
        importFile(text);
        return goTo({ classroom: "course" });
      }
      if (kindOf(text) !== "hand-in" && kindOf(text) !== "marking") return openTaskFile(text);
    } catch (error) {
      return notify(`${file.name}: ${messageOf(error)}`);
    }
  }
  if (!isMarking.peek()) goTo({ classroom: "mark" });
  await loadMarking().then(({ addFiles }) => addFiles(files), notifyOfImport);
}

export function Pane(): JSX.Element {
  const { task, problem } = taskInLink.value;
  const wanted = isMarking.value ? "mark" : settings.value.classroom?.toLowerCase();
  const tab = task ? undefined : (tabs.find(({ name }) => name === wanted) ?? tabs[0]);
  return (
    <>
      <nav class="card-head" aria-label="Classroom">
        {tabs.map(({ name, title }) => (
          <Button key={name} kind="quiet" pressed={name === tab?.name} onClick={() => goTo({ classroom: name })}>
            {title}
          </Button>
        ))}
        <span class="spacer" />
        <Button icon="close" label="Close the classroom" onClick={() => goTo({})} />
      </nav>
      {problem && <Note kind="error">{problem}</Note>}
      {task && <TaskView key={task.key} task={task} />}
      {tab && <Lazy load={tab.load}>{({ default: Content }) => <Content />}</Lazy>}
    </>
  );
}
