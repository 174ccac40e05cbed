// Your programs: every program that the user typed, dropped or edited.
//
// A program is filed under the digest of its content, so no write can replace other content. An edit stores the new
// version and deletes the one that it was made from. If another tab has edited that one first, both results are kept.
import { computed } from "@preact/signals";
import { areRunsHeld, holdRuns, nameOfProgram, type ProgramChoice } from "phasewalk";
import { programDigest, sizeOf } from "../document/digest.ts";
import { linkFileEnding, linkOf, restoreSteps, type StoredSteps, storeSteps, wholeLink } from "../document/spelling.ts";
import { type Change, firstWork, onChange, visit, type Work } from "../document/work.ts";
import { notify } from "../notices.ts";
import { Collection, type SavedFile } from "./collection.ts";

interface Listing extends StoredSteps {
  /** The name that the user gave it, if any, and that of its first file. */
  title?: string | undefined;
  fileName: string;
  bytes: number;
  /** When it was last changed, in milliseconds since 1970. */
  time: number;
  /** It began as somebody's link, and the user has not yet asked to run it. */
  isHeld: boolean;
  /** An earlier version of a large program. It is not listed, and is there for undo and Back after a reload. */
  isEarlier?: boolean;
}

export interface KeptProgram extends Listing {
  key: string;
  name: string;
}

/** Neither the address nor the tab's memory can be relied on to hold a larger program. */
export const largeProgramBytes = 500_000;
const mostEarlierVersions = 4;

const listings = new Collection<Listing>({ name: "programs", version: 1 });
const sources = new Collection<ProgramChoice>({ name: "sources", version: 1, asFile: fileOf });

let latestWrite: { key: string; done: Promise<boolean> } | undefined;

/** The latest first. */
export const keptPrograms = computed(() =>
  [...listings.entries.value]
    .filter(([, { isEarlier }]) => !isEarlier)
    .map(([key, listing]): KeptProgram => ({ ...listing, key, name: listing.title || listing.fileName }))
    .sort((a, b) => b.time - a.time),
);

export const loadProgramList = (): Promise<void> => listings.loadAll();
export const isProgramStored = (key: string): boolean => sources.isStored(key);
/** It was given to storage, which has not taken it yet or has refused it. */
export const isProgramUnderWay = (key: string): boolean => sources.entries.peek().has(key) && !sources.isStored(key);

function fileOf(key: string, choice: ProgramChoice): SavedFile {
  const listing = listings.entries.peek().get(key);
  const name = listing?.title || nameOfProgram(choice.program).replace(/\.\w+$/, "") || "program";
  const work = { ...firstWork, ...(listing && restoreSteps(listing)), choice };
  return { name: name + linkFileEnding, data: `${wholeLink(linkOf(work))}\n` };
}

/** Adds the work's program to the list. Resolves to whether the browser took it. */
export function keepProgram(work: Work, title?: string): Promise<boolean> {
  const { choice } = work;
  const key = programDigest(choice);
  void listings.set(key, {
    ...storeSteps(work),
    title: listings.entries.peek().get(key)?.title ?? title,
    fileName: nameOfProgram(choice.program) || "unnamed",
    bytes: sizeOf(choice),
    time: Date.now(),
    isHeld: areRunsHeld(choice),
  });
  latestWrite = { key, done: sources.set(key, choice) };
  return latestWrite.done;
}

/** Stores a program that the address will refer to, unless that has been done. */
export async function ensureStored(work: Work): Promise<void> {
  const key = programDigest(work.choice);
  if (sources.isStored(key)) return;
  await (latestWrite?.key === key ? latestWrite.done : keepProgram(work));
}

function drop(key: string): void {
  void listings.set(key, undefined);
  void sources.set(key, undefined);
}

function retire(key: string): void {
  const listing = listings.entries.peek().get(key);
  if (!listing || listing.bytes <= largeProgramBytes) {
    if (listing) drop(key);
    return;
  }
  void listings.set(key, { ...listing, isEarlier: true, time: Date.now() });
  const earlier = [...listings.entries.peek()].filter(([, { isEarlier }]) => isEarlier);
  for (const [oldest] of earlier.sort(([, a], [, b]) => b.time - a.time).slice(mostEarlierVersions)) drop(oldest);
}

/** Brings a listed program's steps, and whether it may run, up to date. */
export function updateListing(work: Work): void {
  if (!work.choice.program) return;
  const changes = { ...storeSteps(work), isHeld: areRunsHeld(work.choice), time: Date.now() };
  const key = programDigest(work.choice);
  if (listings.entries.peek().has(key)) void listings.change(key, (old) => old && { ...old, ...changes });
}

/** The latest version of the program, while undo is taking its edits back. */
let undone: { work: Work; title: string | undefined } | undefined;

function follow({ before, after, cause, isRevision }: Change): void {
  const from = programDigest(before.choice);
  const title = listings.entries.peek().get(from)?.title;
  const staysOwn = before.choice === after.choice || (isRevision && after.choice.program !== undefined);
  // Undo that goes on to the program before was a way back to that one, and no wish to lose this one's edits.
  if (cause === "undo" && !staysOwn && undone) void keepProgram(undone.work, undone.title);
  if (cause !== "undo" || !staysOwn) undone = undefined;
  else if (isRevision) undone ??= { work: before, title };

  if (cause === "visit" || !staysOwn) return;
  if (isRevision) void keepProgram(after, title);
  else updateListing(after);
  if (from !== programDigest(after.choice)) retire(from);
}

export function followPrograms(): void {
  void loadProgramList();
  onChange(follow);
}

/** Undefined if it is not stored, as when another tab has just changed it. */
export async function readProgram(key: string): Promise<ProgramChoice | undefined> {
  const [listing, choice] = await Promise.all([listings.load(key), sources.load(key)]);
  if (choice && listing?.isHeld !== false) holdRuns(choice);
  return choice;
}

async function requireProgram({ key, name }: KeptProgram): Promise<ProgramChoice> {
  const choice = await readProgram(key);
  if (!choice) throw new Error(`${name} is no longer stored. Another tab may have changed or deleted it.`);
  return choice;
}

/** With the reward, the steps and the decisions that it had. */
export function openProgram(program: KeptProgram): Promise<void> {
  return requireProgram(program).then((choice) => visit({ ...restoreSteps(program), choice }), notify);
}

export async function exportProgram(program: KeptProgram): Promise<SavedFile> {
  return fileOf(program.key, await requireProgram(program));
}

export function renameProgram({ key }: KeptProgram, title: string): void {
  void listings.change(key, (old) => old && { ...old, title: title.trim() || undefined });
}

/** Resolves to the function that brings it back. */
export async function deleteProgram({ key }: KeptProgram): Promise<() => void> {
  await sources.load(key);
  const restorers = [listings.remove(key), sources.remove(key)];
  return () => {
    for (const restore of restorers) restore();
  };
}
