// A student's answer to one assignment, as a file or a link.
import { currentVersions, writeLink } from "phasewalk";
import * as v from "valibot";
import { type Assignment, attemptEntries, hashOfAssignment } from "./assignment.ts";
import { checked, handInVersion, headOf, oneLine, readDocument, versionEntries, writeToken } from "./documents.ts";
import type { Attempt } from "./goals.ts";

const line = v.pipe(
  v.string(),
  v.transform((text) => oneLine(text)),
);

const handInSchema = v.object({
  ...headOf("hand-in", 1, handInVersion),
  ...versionEntries,
  name: v.pipe(line, v.nonEmpty("It has no name.")),
  /** The assignment's title, for people, and its hash, for marking. */
  title: v.optional(line, ""),
  assignment: v.pipe(line, v.toLowerCase()),
  ...attemptEntries,
  /** The cost that the student's page showed. Marking only compares it with the replay's. */
  score: v.optional(v.union([v.number(), line])),
});

export type HandIn = v.InferOutput<typeof handInSchema>;

export function makeHandIn(assignment: Assignment, name: string, attempt: Attempt, score: number): HandIn {
  const bound = { title: assignment.title, assignment: hashOfAssignment(assignment) };
  const head = { phasewalk: "hand-in", version: attempt.code === undefined ? 1 : handInVersion, ...currentVersions };
  return checked(handInSchema, { ...head, name, ...bound, ...attempt, score });
}

export function readHandIn(json: string): HandIn {
  return readDocument("hand-in", handInSchema, json);
}

/** The fragment of the hand-in's link. */
export function handInLink(handIn: HandIn): string {
  return writeLink({ passes: "", extras: { handin: writeToken(handIn) } });
}
