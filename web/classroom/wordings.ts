// An assignment as a browser keeps it. Its hash leaves out the prose, so one assignment may have several wordings.
// No link tells which of them is newer, so one takes another's place only when the user says so, and none is dropped.
import { type Assignment, spellingOf } from "./assignment.ts";

export interface KeptAssignment {
  assignment: Assignment;
  /** Wordings that it had before, or that came in a link or an import, oldest first. */
  otherWordings: Assignment[];
}

export const isSameWording = (a: Assignment, b: Assignment): boolean => a === b || spellingOf(a) === spellingOf(b);

export function wordingsOf({ assignment, otherWordings }: KeptAssignment): Assignment[] {
  return [assignment, ...otherWordings];
}

/** Adds a wording, without changing the one in use. */
export function withWording(kept: KeptAssignment | undefined, wording: Assignment): KeptAssignment {
  if (!kept) return { assignment: wording, otherWordings: [] };
  if (wordingsOf(kept).some((known) => isSameWording(known, wording))) return kept;
  return { ...kept, otherWordings: [...kept.otherWordings, wording] };
}

export function withWordingInUse(kept: KeptAssignment | undefined, wording: Assignment): KeptAssignment {
  const known = kept ? [...kept.otherWordings, kept.assignment] : [];
  return { assignment: wording, otherWordings: known.filter((other) => !isSameWording(other, wording)) };
}
