// A marking file: an assignment that asks for a pass, with the programs that students never see. It is a document of
// its own, and never a part of the assignment, so no link, hand-in or export of progress can carry it along.
import * as v from "valibot";
import { type Assignment, assignmentSchema, programList, readAssignment, targetSchema } from "./assignment.ts";
import { checked, headOf, kindOf, readDocument, readText } from "./documents.ts";

const markingSchema = v.pipe(
  v.strictObject({
    ...headOf("marking", 1),
    assignment: assignmentSchema,
    hidden: v.strictObject({
      programs: programList,
      /** The highest sum of costs on those that passes. Without it, a pass need only be right on them. */
      target: v.optional(targetSchema),
    }),
  }),
  v.check(
    ({ assignment }) => assignment.pass !== undefined,
    "Only an assignment that asks for a pass has hidden programs.",
  ),
);

export type MarkingFile = v.InferOutput<typeof markingSchema>;
export type Hidden = MarkingFile["hidden"];

export function makeMarkingFile(assignment: Assignment, hidden: Hidden): MarkingFile {
  return checked(markingSchema, { phasewalk: "marking", version: 1, assignment, hidden });
}

/** What a teacher marks with: a marking file, or an assignment's file or link. */
export function readForMarking(data: string | Uint8Array): { assignment: Assignment; hidden?: Hidden } {
  const text = readText(data);
  return kindOf(text) === "marking"
    ? readDocument("marking", markingSchema, text)
    : { assignment: readAssignment(text) };
}
