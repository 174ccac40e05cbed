// The hand-ins that a teacher has collected over a term, sorted into a pile for each assignment.
import Papa from "papaparse";
import { groupCopies } from "./copies.ts";
import type { Found } from "./find.ts";
import { handInLink } from "./hand-in.ts";

/** An assignment as a hand-in names it. */
export interface Subject {
  hash: string;
  title: string;
}

/** What one table, archive, paste or link held, or the single files that were added together. */
export interface Batch {
  name: string;
  /** Milliseconds since 1970. */
  added: number;
  /** The assignment that most of its hand-ins answer. Its unreadable rows go to that pile too. */
  subject: Subject;
  /** `removedFrom` has the hashes of the piles in which the teacher removed that row. */
  entries: (Found & { removedFrom?: string[] })[];
}

/** One hand-in, however many copies of it came. */
export interface PileRow extends Found {
  copies: { batch: string; index: number }[];
  isRemoved: boolean;
}

export interface Pile {
  /** The batches that belong to the assignment, with their keys, oldest first. */
  batches: [string, Batch][];
  rows: PileRow[];
}

export function commonestSubject(found: Found[]): Subject | undefined {
  const counts = new Map<string, Subject & { count: number }>();
  for (const { assignment: hash, title } of found.flatMap(({ handIn }) => handIn ?? [])) {
    counts.set(hash, { hash, title, count: (counts.get(hash)?.count ?? 0) + 1 });
  }
  const [first] = [...counts.values()].sort((a, b) => b.count - a.count);
  return first && { hash: first.hash, title: first.title };
}

/**
 * The hash of the pile that a subject belongs to. Hand-ins for an unknown version of a known assignment go to that
 * assignment's pile, so that the teacher sees them rejected there.
 */
export function pileHashOf({ hash, title }: Subject, known: Subject[]): string {
  const match = known.find((other) => other.hash === hash) ?? known.findLast((other) => other.title === title);
  return match?.hash ?? hash;
}

/** The assignment's own batches, and its hand-ins that came among those of another, as late ones do. */
export function pileOf(hash: string, all: [string, Batch][], known: Subject[]): Pile {
  const isOwn = ({ subject }: Batch): boolean => pileHashOf(subject, known) === hash;
  const answers = ({ handIn }: Found): boolean => handIn?.assignment === hash;
  const batches = all
    .filter(([, batch]) => isOwn(batch) || batch.entries.some(answers))
    .sort(([, a], [, b]) => a.added - b.added);
  const deliveries = batches.map(([key, batch]) => {
    const entries = batch.entries.map((entry, index) => ({ ...entry, place: { batch: key, index } }));
    return isOwn(batch) ? entries : entries.filter(answers);
  });
  const rows = groupCopies(deliveries).map((copies): PileRow => {
    const { place: _place, removedFrom: _removedFrom, ...first } = copies[0];
    // One removed copy is enough, so that a newer download does not bring a removed row back.
    const isRemoved = copies.some(({ removedFrom }) => removedFrom?.includes(hash));
    return { ...first, copies: copies.map(({ place }) => place), isRemoved };
  });
  return { batches: batches.filter(([, batch]) => isOwn(batch)), rows };
}

/** Returns the batch with its entry at `index` removed from one pile, or put back there. */
export function withRemoval(batch: Batch, index: number, hash: string, isRemoved: boolean): Batch {
  const entry = batch.entries[index];
  if (!entry) return batch;
  const others = entry.removedFrom?.filter((other) => other !== hash) ?? [];
  const removedFrom = isRemoved ? [...others, hash] : others;
  return { ...batch, entries: batch.entries.with(index, { ...entry, removedFrom }) };
}

/** A table of senders and links, which marking reads again. */
export function linksOf(entries: Found[]): string {
  const rows = entries.map(({ sender, source, handIn }) => [sender || source, handIn ? handInLink(handIn) : ""]);
  return `${Papa.unparse([["Sender", "Link"], ...rows], { escapeFormulae: true })}\r\n`;
}
