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
import { applyEdits, choice, editChoice, editedChoice, work } from "./document/work.ts";
import { loadError, retryLoading, session } from "./shown.ts";
import { keepProgram, updateListing } from "./storage/programs.ts";

const pauseMilliseconds = 600;

const releases = signal(0);

/** It came in a link, and the user has not yet asked to run it. */
export const isHeld = computed(() => releases.value >= 0 && areRunsHeld(editedChoice.value));

/** The share of clang and the linker that has arrived, while they load. */
export const compilerDownload = signal<number | undefined>(undefined);

/** They have arrived, so linking needs no download. */
export const hasCompiler = signal(false);

export function editOptions(changes: ProgramOptions): void {
  editChoice({ ...editedChoice.peek(), ...changes });
}

export function editFiles(files: ProgramFile[]): void {
  editChoice({ ...editedChoice.peek(), benchmark: undefined, program: files });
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
  const { target, minsize } = editedChoice.peek();
  startProgram({ program: files, target, minsize });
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
