// A teacher's own course: assignments in an order, as one link or file.
import { writeLink } from "phasewalk";
import * as v from "valibot";
import { type Assignment, assignmentSchema } from "./assignment.ts";
import { checked, documentIn, headOf, oneLine, readDocument, writeToken } from "./documents.ts";

const mostTasks = 100;

const courseSchema = v.strictObject({
  ...headOf("course", 1),
  title: v.pipe(
    v.string(),
    v.transform((text) => oneLine(text)),
    v.nonEmpty("Give the course a title."),
  ),
  tasks: v.pipe(
    v.array(assignmentSchema),
    v.nonEmpty("A course needs a task."),
    v.maxLength(mostTasks, `A course may have ${mostTasks} tasks at most.`),
  ),
});

export type OwnCourse = v.InferOutput<typeof courseSchema>;

export function makeCourse(title: string, tasks: Assignment[]): OwnCourse {
  return checked(courseSchema, { phasewalk: "course", version: 1, title, tasks });
}

/** From its file, or from any text that holds its link. */
export function readCourse(data: string | Uint8Array): OwnCourse {
  return readDocument("course", courseSchema, documentIn("course", data));
}

/** The fragment of the course's link. */
export function courseLink(course: OwnCourse): string {
  return writeLink({ passes: "", extras: { course: writeToken(course) } });
}
