// The student's progress, kept in this browser. Tabs share it. attempts.ts decides what is written to it.
import { computed } from "@preact/signals";
import { progressVersion, writeDocument } from "../../../classroom/documents.ts";
import { mergeTask, type Progress, readProgress, type TaskProgress, untouched } from "../../../classroom/progress.ts";
import { Collection, messageOf, notify, type SavedFile } from "../../state/index.ts";
import { ifAllowed } from "../../state/storage/afresh.ts";
import { allWordings, keepAssignment } from "./library.ts";

type Student = Pick<Progress, "name" | "tasks">;

/** Where the release 0.1 kept the file's text, in localStorage. */
const releasedKey = "phasewalk-progress";
const key = "student";
const nobody: Student = { name: "", tasks: {} };

const stored = new Collection<Student>({ name: "progress", version: 1, asFile: progressFile });

export const student = computed(() => stored.entries.value.get(key) ?? nobody);

function change(apply: (old: Student) => Student): Promise<boolean> {
  return stored.change(key, (old = nobody) => apply(old));
}

export function progressOf(task: string): TaskProgress {
  return student.value.tasks[task] ?? untouched;
}

/** `apply` must be pure. It is run again on what is stored, which another tab may have changed. */
export function changeTask(task: string, apply: (old: TaskProgress) => TaskProgress): void {
  const before = student.peek().tasks[task] ?? untouched;
  if (JSON.stringify(apply(before)) === JSON.stringify(before)) return;
  void change((old) => ({ ...old, tasks: { ...old.tasks, [task]: apply(old.tasks[task] ?? untouched) } }));
}

export function rememberName(name: string): void {
  void change((old) => ({ ...old, name }));
}

export function progressFile(): SavedFile {
  const assignments = allWordings.peek();
  const progress: Progress = { phasewalk: "progress", version: progressVersion, ...student.peek(), assignments };
  return { name: "phasewalk.progress.json", data: writeDocument(progress) };
}

/** Resolves to whether it was stored. */
export function importProgress({ name, tasks, assignments }: Progress): Promise<boolean> {
  for (const assignment of assignments) void keepAssignment(assignment);
  return change((old) => {
    const merged = Object.entries(tasks).map(([task, theirs]) => [
      task,
      mergeTask(old.tasks[task] ?? untouched, theirs),
    ]);
    return { name: old.name || name, tasks: { ...old.tasks, ...Object.fromEntries(merged) } };
  });
}

export async function loadProgress(): Promise<void> {
  await stored.load(key);
  const released = ifAllowed(() => localStorage.getItem(releasedKey));
  try {
    if (released && (await importProgress(readProgress(released)))) localStorage.removeItem(releasedKey);
  } catch (error) {
    notify(`The progress that this browser held is left as it is. ${messageOf(error)}`, "warning");
  }
}
