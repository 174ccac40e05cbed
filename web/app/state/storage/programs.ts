// Your programs: every program that the user typed, dropped or edited.
//
// A program is filed under the digest of its content, so no write can replace other content. An edit stores the new
// version and deletes the one that it was made from. If another tab has edited that one first, both results are kept.
import { computed } from "@preact/signals";
import { areRunsHeld, filesOf, holdRuns, nameOfProgram, type ProgramChoice } from "phasewalk";
import { notify } from "../base/notices.ts";
import { programDigest, sizeOf } from "../document/digest.ts";
import { linkFileEnding, linkOf, restoreSteps, type StoredSteps, storeSteps, wholeLink } from "../document/spelling.ts";
import { type Change, firstWork, onChange, choice as openChoice, visit, type Work } from "../document/work.ts";
import { Collection, type SavedFile, together } from "./collection.ts";

interface Listing extends StoredSteps {
  /** The name that the user gave it, if any, and that of its first file. */
  title?: string | undefined;
  fileName: string;
  /** A line of its code, to tell it from others of that name. */
  excerpt: string;
  files: number;
  bytes: number;
  /** When it was last changed, in milliseconds since 1970. */
  time: number;
  /** It began as somebody's link, and the user has not yet asked to run it. */
  isHeld: boolean;
  /**
   * A later version has replaced it. Such a version is kept if the edit removed or replaced a whole file, or if
   * `isForUndo`.
   */
  isEarlier?: boolean;
  /** It is not listed, and is kept only because undo and Back cannot carry so large a program across a reload. */
  isForUndo?: boolean;
}

export interface KeptProgram extends Listing {
  key: string;
  name: string;
}

/** Neither the address nor the tab's memory can be relied on to hold a larger program. */
export const largeProgramBytes = 500_000;
/** The oldest earlier versions go once there are more than this, or once they take more room than this. */
export const earlierLimits = { count: 30, bytes: 200_000_000 };
const mostKeptForUndo = 4;

const listings = new Collection<Listing>({ name: "programs", version: 1 });
const sources = new Collection<ProgramChoice>({ name: "sources", version: 1, asFile: fileOf });

let latestWrite: { key: string; done: Promise<boolean> } | undefined;

const allPrograms = computed(() =>
  [...listings.entries.value]
    .map(([key, listing]): KeptProgram => ({ ...listing, key, name: listing.title || listing.fileName }))
    .sort((a, b) => b.time - a.time),
);

/** The latest first. */
export const keptPrograms = computed(() => allPrograms.value.filter(({ isEarlier }) => !isEarlier));
export const earlierVersions = computed(() =>
  allPrograms.value.filter((program) => program.isEarlier && !program.isForUndo),
);

export const openKey = computed(() => programDigest(openChoice.value));

export const loadProgramList = (): Promise<void> => listings.loadAll();
export const isProgramStored = (key: string): boolean => sources.isStored(key);
/** Whether the program was given to storage, which has not yet taken it or has refused it. */
export const isProgramUnderWay = (key: string): boolean => sources.entries.peek().has(key) && !sources.isStored(key);

function fileOf(key: string, choice: ProgramChoice): SavedFile {
  const listing = listings.entries.peek().get(key);
  const name = listing?.title || nameOfProgram(choice.program).replace(/\.\w+$/, "") || "program";
  const work = { ...firstWork, ...(listing && restoreSteps(listing)), choice };
  return { name: name + linkFileEnding, data: `${wholeLink(linkOf(work))}\n` };
}

function excerptOf({ program }: ProgramChoice): string {
  const start =
    filesOf(program)
      .find(({ name }) => name === nameOfProgram(program))
      ?.data.slice(0, 4096) ?? "";
  const text = typeof start === "string" ? start : new TextDecoder().decode(start);
  const firstFunction = text.includes("\0") ? undefined : /^\w.*\(.*/m.exec(text);
  return firstFunction?.[0].slice(0, 120) ?? "";
}

/** Adds the work's program to the list. Resolves to whether the browser took it. */
export function keepProgram(work: Work, title?: string): Promise<boolean> {
  const { choice } = work;
  const key = programDigest(choice);
  void listings.set(key, {
    ...storeSteps(work),
    title: listings.entries.peek().get(key)?.title ?? title,
    fileName: nameOfProgram(choice.program) || "unnamed",
    excerpt: excerptOf(choice),
    files: filesOf(choice.program).length,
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

/**
 * Deals with a version that a later one has replaced: it is deleted, or kept within the limits as an earlier version.
 */
function retire(key: string, isWorthKeeping: boolean): void {
  const listing = listings.entries.peek().get(key);
  if (!listing || listing.isEarlier) return;
  if (!isWorthKeeping && listing.bytes <= largeProgramBytes) {
    drop(key);
    return;
  }
  void listings.set(key, { ...listing, isEarlier: true, isForUndo: !isWorthKeeping, time: Date.now() });
  const forUndo = allPrograms.peek().filter(({ isForUndo }) => isForUndo);
  for (const { key } of forUndo.slice(mostKeptForUndo)) drop(key);
  let room = earlierLimits.bytes;
  for (const [index, { key, bytes }] of earlierVersions.peek().entries()) {
    room -= bytes;
    if (index >= earlierLimits.count || room < 0) drop(key);
  }
}

/** Brings a listed program's steps, and whether it may run, up to date. */
export function updateListing(work: Work): void {
  if (!work.choice.program) return;
  const changes = { ...storeSteps(work), isHeld: areRunsHeld(work.choice), time: Date.now() };
  const key = programDigest(work.choice);
  if (listings.entries.peek().has(key)) void listings.change(key, (old) => old && { ...old, ...changes });
}

const upheavals = new WeakSet<ProgramChoice>();

/** Marks an edit that removes or replaces a whole file, so that the version before it is kept as an earlier version. */
export function markUpheaval(next: ProgramChoice): void {
  upheavals.add(next);
}

/** The latest version of the program, while undo is taking its edits back. */
let undone: { work: Work; title: string | undefined } | undefined;

function follow({ before, after, cause, isRevision }: Change): void {
  const from = programDigest(before.choice);
  const title = listings.entries.peek().get(from)?.title;
  const staysOwn = before.choice === after.choice || (isRevision && after.choice.program !== undefined);
  // If undo goes on past this program's edits to another program, the user wanted that one back, and did not mean to
  // lose the edits. So the latest version is stored again.
  if (cause === "undo" && !staysOwn && undone) void keepProgram(undone.work, undone.title);
  if (cause !== "undo" || !staysOwn) undone = undefined;
  else if (isRevision) undone ??= { work: before, title };

  if (cause === "visit" || !staysOwn) return;
  if (isRevision) void keepProgram(after, title);
  else updateListing(after);
  if (from !== programDigest(after.choice)) retire(from, cause !== "undo" && upheavals.has(after.choice));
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

/** Opens it with the reward, the steps and the decisions that it had. Resolves to whether it is open. */
export async function openProgram(program: KeptProgram): Promise<boolean> {
  if (program.key === openKey.peek()) return true;
  const choice = await requireProgram(program).catch(notify);
  if (choice) visit({ ...restoreSteps(program), choice });
  return choice !== undefined;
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
  return together(listings.remove(key), sources.remove(key));
}
