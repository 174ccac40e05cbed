// The courses that teachers have made and that were opened here. Their assignments are in the library.
import { computed, effect, untracked } from "@preact/signals";
import { hashOfAssignment } from "../../../classroom/assignment.ts";
import { hashOf } from "../../../classroom/documents.ts";
import { type OwnCourse, readCourse } from "../../../classroom/own-course.ts";
import { Collection, notify, offerUndo, settings } from "../../state/index.ts";
import { keepAssignment, library } from "./library.ts";
import { goTo } from "./place.ts";
import type { Task } from "./tasks.ts";

export const coursesName = "courses";

const stored = new Collection<{ title: string; hashes: string[]; added: number }>({ name: coursesName, version: 1 });

/** Oldest first. An assignment that has been removed from the library is left out. */
export const ownCourses = computed(() =>
  [...stored.entries.value]
    .sort(([, a], [, b]) => a.added - b.added)
    .map(([key, { title, hashes }]) => {
      const tasks = hashes.flatMap((hash): Task[] => {
        const assignment = library.value.get(hash)?.assignment;
        return assignment ? [{ key: hash, kind: "assignment", assignment }] : [];
      });
      return { key, title, tasks };
    }),
);

export function keepCourse({ title, tasks }: OwnCourse): Promise<unknown> {
  const hashes = tasks.map(hashOfAssignment);
  const added = Date.now();
  const course = stored.change(hashOf(JSON.stringify([title, hashes])), (old) => old ?? { title, hashes, added });
  return Promise.all([course, ...tasks.map(keepAssignment)]);
}

export function removeCourse(key: string, title: string): void {
  offerUndo(`Removed the course '${title}'. Its tasks are now under Assignments.`, stored.remove(key));
}

/** Once a link's course is stored, the address drops it, so that a reload does not bring back one that was removed. */
async function takeLink(token: string): Promise<void> {
  await keepCourse(readCourse(token));
  if (settings.peek().course === token) goTo({ classroom: "course" });
}

export async function loadCourses(): Promise<void> {
  await stored.loadAll();
  const linked = computed(() => settings.value.course);
  effect(() => {
    const token = linked.value;
    if (token) untracked(() => void takeLink(token).catch(notify));
  });
}
