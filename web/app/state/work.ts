// What the user has made, and every way to change it. Each change can be undone.
import { batch, computed, signal } from "@preact/signals";
import { catalog, type ProgramChoice, requireByName } from "phasewalk";
import { notify } from "./notices.ts";

export interface Step {
  /** It stays the same when the step moves. */
  id: number;
  name: string;
  disabled: boolean;
}

export interface Work {
  /** Compared by identity: a new object loads the program again. */
  choice: ProgramChoice;
  reward: string;
  steps: Step[];
}

interface Moment {
  work: Work;
  selected: number;
}

/** The page keeps every state along the sequence at hand, so it takes fewer steps than the engine. */
export const mostSteps = 2000;
export const tooManySteps = `The page takes at most ${mostSteps} steps. The command line takes longer sequences.`;

export const firstWork: Work = { choice: { benchmark: "dijkstra" }, reward: catalog.defaultReward, steps: [] };

export const work = signal<Work>(firstWork);
/** The number of steps before the shown state, disabled ones included. 0 is the program as loaded. */
export const selected = signal(0);
/** A link is being read, so the work is not yet what it will be. */
export const isOpening = signal(false);
/** The sequence as text, while it is being edited as such. */
export const draft = signal<string | undefined>(undefined);
/** Every sequence tried on this program that no other one continues, oldest first. */
export const branches = signal<string[][]>([]);

const past = signal<Moment[]>([]);
const future = signal<Moment[]>([]);
const branchesByChoice = new WeakMap<ProgramChoice, string[][]>();

export const choice = computed(() => work.value.choice);
export const steps = computed(() => work.value.steps);
export const reward = computed(() => requireByName(catalog.rewards, "reward", work.value.reward));
/** The names of the steps that are not disabled. */
export const sequence = computed(() => enabledNames(steps.value));
export const canUndo = computed(() => past.value.length > 0);
export const canRedo = computed(() => future.value.length > 0);

let lastId = 0;

export function newStep(name: string, disabled = false): Step {
  return { id: ++lastId, name, disabled };
}

export function enabledNames(list: Step[]): string[] {
  return list.filter((step) => !step.disabled).map((step) => step.name);
}

export function startsWith(whole: string[], start: string[]): boolean {
  return start.length <= whole.length && start.every((name, index) => name === whole[index]);
}

function recordBranch(next: Work): void {
  const names = enabledNames(next.steps);
  const known = branchesByChoice.get(next.choice) ?? [];
  const isNew = names.length > 0 && !known.some((branch) => startsWith(branch, names));
  branches.value = isNew ? [...known.filter((branch) => !startsWith(names, branch)), names] : known;
  branchesByChoice.set(next.choice, branches.peek());
}

function now(): Moment {
  return { work: work.peek(), selected: selected.peek() };
}

/** Goes to a moment without leaving anything to undo. */
export function arrive(moment: Moment): void {
  batch(() => {
    work.value = moment.work;
    select(moment.selected);
    isOpening.value = false;
    recordBranch(moment.work);
  });
}

/** The one way in which the work changes. The selection goes to the end unless told. False if refused. */
export function edit(changes: Partial<Work>, position = Number.POSITIVE_INFINITY): boolean {
  if (changes.steps && changes.steps.length > mostSteps) {
    notify(tooManySteps);
    return false;
  }
  batch(() => {
    past.value = [...past.peek(), now()];
    future.value = [];
    arrive({ work: { ...work.peek(), ...changes }, selected: position });
  });
  return true;
}

function travel(from: typeof past, to: typeof past): void {
  const moment = from.peek().at(-1);
  if (!moment) return;
  batch(() => {
    from.value = from.peek().slice(0, -1);
    to.value = [...to.peek(), now()];
    arrive(moment);
  });
}

export const undo = (): void => travel(past, future);
export const redo = (): void => travel(future, past);

export function select(position: number): void {
  selected.value = Math.max(0, Math.min(position, work.peek().steps.length));
}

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

/** Puts steps after the selected one unless told, and selects the last of them. */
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
