// The student's progress, kept in this browser. Tabs share it.
import { signal } from "@preact/signals";
import {
  mergeProgress,
  noProgress,
  type Progress,
  readProgress,
  type TaskProgress,
  untouched,
} from "../../classroom/progress.ts";
import { messageOf } from "../state/index.ts";

const storageKey = "phasewalk-progress";

export const progress = signal(noProgress);
/** Why progress lasts only as long as this tab. What is stored and cannot be read is never overwritten. */
export const storageProblem = signal<string | undefined>(undefined);

function change(apply: (old: Progress) => Progress, shouldStore = true): void {
  const changed = apply(progress.peek());
  progress.value = changed;
  try {
    const stored = localStorage.getItem(storageKey);
    progress.value = mergeProgress(changed, stored ? readProgress(stored) : noProgress);
    if (shouldStore) localStorage.setItem(storageKey, JSON.stringify(progress.peek()));
    storageProblem.value = undefined;
  } catch (error) {
    const cause = error instanceof DOMException ? "Its storage is full or switched off." : messageOf(error);
    storageProblem.value = `This browser is not keeping your progress, so export it from Course before you leave. ${cause}`;
  }
}

export function progressOf(key: string): TaskProgress {
  return progress.value.tasks[key] ?? untouched;
}

export function record(key: string, changes: Partial<TaskProgress>): void {
  change((old) => {
    const before = old.tasks[key] ?? untouched;
    // Progress may have come from a computer whose clock is ahead.
    const task = { ...before, ...changes, time: Math.max(Date.now(), before.time + 1) };
    return mergeProgress(old, { ...noProgress, tasks: { [key]: task } });
  });
}

export function rememberName(name: string): void {
  change((old) => ({ ...old, name }));
}

export function importProgress(data: string | Uint8Array): void {
  const imported = readProgress(data);
  change((old) => mergeProgress(old, imported));
}

/** For the next student at a shared computer. */
export function forgetProgress(): void {
  progress.value = noProgress;
  try {
    localStorage.removeItem(storageKey);
    storageProblem.value = undefined;
  } catch {
    // Storage is forbidden, so it holds nothing.
  }
}

const reload = (): void => change((old) => old, false);

reload();
addEventListener("storage", ({ key, newValue }) => {
  if (key !== storageKey) return;
  if (newValue === null) progress.value = noProgress;
  else reload();
});
