// The user's own program while it is being edited. An edit waits here until typing pauses, and then
// becomes the work's program, under the same sequence.
import { computed, effect, signal } from "@preact/signals";
import {
  areRunsHeld,
  holdRuns,
  type ProgramChoice,
  type ProgramFile,
  type ProgramOptions,
  releaseRuns,
  watchCompiler,
} from "phasewalk";
import { loadError, retryLoading, session } from "./shown.ts";
import { choice, setProgram } from "./work.ts";

const pauseMilliseconds = 600;

const waiting = signal<{ base: ProgramChoice; next: ProgramChoice } | undefined>(undefined);
const releases = signal(0);

/** The program with the edits that are still waiting. Undo, or another program, drops those. */
export const editedChoice = computed(() => (waiting.value?.base === choice.value ? waiting.value.next : choice.value));

/** It came in a link, and the user has not yet asked to run it. */
export const isHeld = computed(() => releases.value >= 0 && areRunsHeld(editedChoice.value));

/** The share of clang and the linker that has arrived, while they load. */
export const compilerDownload = signal<number | undefined>(undefined);

/** They have arrived, so linking needs no download. */
export const hasCompiler = signal(false);

export function editChoice(next: ProgramChoice): void {
  if (isHeld.peek()) holdRuns(next);
  waiting.value = { base: choice.peek(), next };
}

export function editOptions(changes: ProgramOptions): void {
  editChoice({ ...editedChoice.peek(), ...changes });
}

export function editFiles(files: ProgramFile[]): void {
  editChoice({ ...editedChoice.peek(), benchmark: undefined, program: files });
}

export function applyEdits(): void {
  const next = editedChoice.peek();
  waiting.value = undefined;
  if (next !== choice.peek()) setProgram(next);
}

/** Another program. Of the options, only those that suit any program stay. */
export function openFiles(files: ProgramFile[]): void {
  const { target, minsize } = choice.peek();
  setProgram({ program: files, target, minsize });
}

/** Call it only on a click. */
export function allowRunning(): void {
  if (!isHeld.peek()) return;
  releaseRuns(choice.peek());
  releaseRuns(editedChoice.peek());
  releases.value++;
  if (loadError.peek()) retryLoading();
}

export function followEdits(): void {
  watchCompiler(({ loaded, total, failed }) => {
    compilerDownload.value = loaded < total && !failed ? Math.floor((100 * loaded) / total) / 100 : undefined;
    hasCompiler.value = loaded >= total;
  });
  effect(() => {
    if (waiting.value && waiting.value.base !== choice.value) waiting.value = undefined;
    // Clang cannot be interrupted, so edits gather until it has finished with the last.
    if (!waiting.value || !(session.value || loadError.value)) return;
    const timer = setTimeout(applyEdits, pauseMilliseconds);
    return () => clearTimeout(timer);
  });
}
