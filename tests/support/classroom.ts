// The pinned samples of the classroom's formats, and hand-ins for the sample assignment.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { readAssignment } from "../../web/classroom/assignment.ts";
import { type HandIn, handInLink, makeHandIn } from "../../web/classroom/hand-in.ts";

export const samplePath = (name: string): string => join(import.meta.dirname, "classroom", name);
export const sample = (name: string): string => readFileSync(samplePath(name), "utf8");

/** On collatz: at most four steps of four passes, for a target of 28. */
export const assignment = readAssignment(sample("v2.assignment.json"));
/** The same, as the release 0.1 wrote it. */
export const releasedAssignment = readAssignment(sample("v1.assignment.json"));

export function handIn(name: string, passes: string, score: number): HandIn {
  return makeHandIn(assignment, name, { passes: passes.split(" ").filter(Boolean), answers: {} }, score);
}

export const linkTo = (made: HandIn): string => `https://example.org/phasewalk/${handInLink(made)}`;

/** Each hand-in has its own sequence of four steps, and claims nothing true. */
export function classOf(size: number): HandIn[] {
  const stepsOf = (index: number) => [0, 2, 4, 6].map((shift) => assignment.passes?.[(index >> shift) & 3]);
  return Array.from({ length: size }, (_, index) => handIn(`Élève ${index + 1}`, stepsOf(index).join(" "), 1));
}

export function rowsOf(csv: string | Buffer): Record<string, string>[] {
  return Papa.parse<Record<string, string>>(csv.toString(), { header: true, skipEmptyLines: true }).data;
}
