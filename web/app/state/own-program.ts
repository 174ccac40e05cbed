// Editing the user's own program, and allowing one that came in a link to run.
import { batch, computed, effect, signal } from "@preact/signals";
import {
  areRunsHeld,
  type ProgramChoice,
  type ProgramFile,
  type ProgramOptions,
  releaseRuns,
  watchCompiler,
} from "phasewalk";
import { setProgram } from "./document/edits.ts";
import { applyEdits, choice, editChoice, editedChoice, undo, type Work, work } from "./document/work.ts";
import { loadError, retryLoading, session } from "./shown.ts";
import { keepProgram, keptPrograms, markUpheaval, openKey, updateListing } from "./storage/programs.ts";

const pauseMilliseconds = 600;

const releases = signal(0);

/** It came in a link, and the user has not yet asked to run it. */
export const isHeld = computed(() => releases.value >= 0 && areRunsHeld(editedChoice.value));

/** The share of clang and the linker that has arrived, while they load. */
export const compilerDownload = signal<number | undefined>(undefined);

/** They have arrived, so linking needs no download. */
export const hasCompiler = signal(false);

/** What a change did to whole files, by their names. */
interface FileChange {
  added?: string[];
  replaced?: string[];
  removed?: string[];
  /** The files that were added or put in place of others. */
  arrived?: ProgramFile[];
  /** The name of the program that a new one left among Your programs. */
  left?: string | undefined;
}

const latestFileChange = signal<{ change: FileChange; after: Work } | undefined>(undefined);

/** For as long as it is the last change, and so the one that undo takes back. */
export const fileChange = computed(() => {
  const { change, after } = latestFileChange.value ?? {};
  return after === work.value && after.choice === editedChoice.value ? change : undefined;
});

export function editOptions(changes: ProgramOptions): void {
  editChoice({ ...editedChoice.peek(), ...changes });
}

/** Changes the program's options as one step of undo, at once, and keeps the sequence. */
export function reviseProgram(next: ProgramChoice): void {
  batch(() => {
    applyEdits();
    editChoice(next);
    applyEdits();
  });
}

export function editFiles(files: ProgramFile[]): void {
  editChoice({ ...editedChoice.peek(), benchmark: undefined, program: files });
}

/** One step of undo, at once. If a file's text is lost by it, the version before stays among Your programs. */
export function changeFiles(files: ProgramFile[], change: FileChange): void {
  batch(() => {
    applyEdits();
    editFiles(files);
    if (change.replaced?.length || change.removed?.length) markUpheaval(editedChoice.peek());
    applyEdits();
    latestFileChange.value = { change, after: work.peek() };
  });
}

/** Each takes the place of its namesake among `present`, or else goes at the end. */
export function addFiles(arrived: ProgramFile[], present: ProgramFile[]): void {
  const byName = new Map(arrived.map((file) => [file.name, file]));
  const fresh = arrived.filter(({ name }) => !present.some((old) => old.name === name));
  changeFiles([...present.map((old) => byName.get(old.name) ?? old), ...fresh], {
    added: fresh.map(({ name }) => name),
    replaced: present.map(({ name }) => name).filter((name) => byName.has(name)),
    arrived,
  });
}

/** A new program, which joins Your programs beside the one that was open. */
export function startProgram(next: ProgramChoice): void {
  batch(() => {
    setProgram(next);
    void keepProgram(work.peek());
  });
}

/** A new program. Of the options, only those that suit any program stay. */
export function openFiles(files: ProgramFile[]): void {
  batch(() => {
    applyEdits();
    const { target, minsize } = choice.peek();
    const left = keptPrograms.peek().find(({ key }) => key === openKey.peek())?.name;
    startProgram({ program: files, target, minsize });
    if (left) latestFileChange.value = { change: { left }, after: work.peek() };
  });
}

/** Takes back the addition of these files, and makes them a program of their own. */
export function openFilesInstead(files: ProgramFile[]): void {
  batch(() => {
    undo();
    openFiles(files);
  });
}

/** Call it only on a click. */
export function allowRunning(): void {
  if (!isHeld.peek()) return;
  releaseRuns(choice.peek());
  releaseRuns(editedChoice.peek());
  releases.value++;
  updateListing(work.peek());
  if (loadError.peek()) retryLoading();
}

export function followEdits(): void {
  watchCompiler(({ loaded, total, failed }) => {
    compilerDownload.value = loaded < total && !failed ? Math.floor((100 * loaded) / total) / 100 : undefined;
    hasCompiler.value = loaded >= total;
  });
  effect(() => {
    // Clang cannot be interrupted, so edits gather until it has finished with the last.
    if (editedChoice.value === choice.value || !(session.value || loadError.value)) return;
    const timer = setTimeout(applyEdits, pauseMilliseconds);
    return () => clearTimeout(timer);
  });
  // A phone may end a hidden tab without another event.
  document.addEventListener("visibilitychange", () => document.hidden && applyEdits());
}
