// The usual changes to the work.
import type { ProgramChoice } from "phasewalk";
import { edit, newStep, selected, steps } from "./work.ts";

/** The sequence stays, so that it can be tried on another program. */
export function setProgram(next: ProgramChoice): void {
  edit({ choice: next }, selected.peek());
}

export function setReward(name: string): void {
  edit({ reward: name }, selected.peek());
}

export function setSequence(names: string[], position?: number): boolean {
  return edit({ steps: names.map((name) => newStep(name)) }, position);
}

/** Inserts steps at `index`, by default after the selected step, and selects the last of them. */
export function insertSteps(names: string[], index = selected.peek()): void {
  edit({ steps: steps.peek().toSpliced(index, 0, ...names.map((name) => newStep(name))) }, index + names.length);
}

export function removeStep(index: number): void {
  const position = selected.peek();
  edit({ steps: steps.peek().toSpliced(index, 1) }, position > index ? position - 1 : position);
}

export function toggleStep(index: number): void {
  const toggled = steps.peek().map((step, at) => (at === index ? { ...step, disabled: !step.disabled } : step));
  edit({ steps: toggled }, selected.peek());
}

export function moveStep(from: number, to: number, position = selected.peek()): void {
  const step = steps.peek()[from];
  if (!step || from === to || !steps.peek()[to]) return;
  edit({ steps: steps.peek().toSpliced(from, 1).toSpliced(to, 0, step) }, position);
}
