// The document: all that the user has made, as one value with one history.
//
//   work.value                 the program with its options, the reward, the steps and the MLGO decisions
//   edit({ steps, decisions }) the user changes it. One call is one step of undo, however many parts it changes.
//   visit({ choice, steps })   the page shows something that was made elsewhere or earlier: a link, an entry of the browser's
//                              history, a stored program, a hand-in. It can be undone too, but nothing stored is written.
//   editChoice(next)           the user types in the program or its options. That waits for a pause, or for any other change.
//   lastCause.value            which of these, or undo or redo, brought the present work
//   onChange(listener)         is told of every change, in order
//
// The selected step, the view and the settings are not part of the work, and changing them leaves nothing to undo.
// The history outlasts a reload (tab-memory.ts). Only startAfresh (storage/afresh.ts) empties it.
import { batch, computed, signal } from "@preact/signals";
import { areRunsHeld, catalog, holdRuns, type ProblemName, type ProgramChoice, requireByName } from "phasewalk";
import { notify } from "../base/notices.ts";
import { codeDigest } from "./digest.ts";
import { taskRules } from "./rules.ts";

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
  /** For each MLGO problem, the first decisions as a link spells them: "1,0,1". */
  decisions: Record<ProblemName, string>;
}

/** A place in the history. */
export interface Moment {
  work: Work;
  selected: number;
  /**
   * Whether the change from this moment to the next one toward the present edited the program, rather than opening
   * another.
   */
  isRevision?: boolean | undefined;
  /** Steps that were typed and not applied when other steps took their place. */
  draft?: string | undefined;
}

export type Cause = "edit" | "visit" | "undo" | "redo";

export interface Change {
  before: Work;
  after: Work;
  cause: Cause;
  /** `after.choice` is another version of the program `before.choice`, and not another program. */
  isRevision: boolean;
}

/** The page keeps every state along the sequence ready to show, so it allows fewer steps than the engine. */
export const mostSteps = 2000;
export const tooManySteps = `The page takes at most ${mostSteps} steps. The command line takes longer sequences.`;

export const noDecisions: Work["decisions"] = { inlining: "", regalloc: "" };
export const firstWork: Work = {
  choice: { benchmark: "dijkstra" },
  reward: catalog.defaultReward,
  steps: [],
  decisions: noDecisions,
};

const present = signal<Work>(firstWork);
const past = signal<Moment[]>([]);
const future = signal<Moment[]>([]);
const cause = signal<Cause>("visit");
/** The program with what was typed since it last took effect. */
const waiting = signal<ProgramChoice | undefined>(undefined);
const listeners: ((change: Change) => void)[] = [];

/** The number of steps before the shown state, disabled ones included. 0 is the program as loaded. */
export const selected = signal(0);
/** A link is being read, so the work is not yet what it will be. */
export const isOpening = signal(false);
/** The sequence as text, once the user has typed in it and until they apply it. */
export const draft = signal<string | undefined>(undefined);

export const work = computed(() => present.value);
export const lastCause = computed(() => cause.value);
export const choice = computed(() => work.value.choice);
export const editedChoice = computed(() => waiting.value ?? choice.value);
export const steps = computed(() => work.value.steps);
export const reward = computed(() => requireByName(catalog.rewards, "reward", work.value.reward));
/** The names of the steps that are not disabled. */
export const sequence = computed(() => enabledNames(steps.value));
export const canUndo = computed(() => past.value.length > 0 || waiting.value !== undefined);
export const canRedo = computed(() => future.value.length > 0);

let lastId = 0;

export function newStep(name: string, disabled = false): Step {
  return { id: ++lastId, name, disabled };
}

export function enabledNames(list: Step[]): string[] {
  return list.filter((step) => !step.disabled).map((step) => step.name);
}

export function onChange(listener: (change: Change) => void): void {
  listeners.push(listener);
}

export function select(position: number): void {
  selected.value = Math.max(0, Math.min(position, work.peek().steps.length));
}

function now(): Moment {
  return { work: work.peek(), selected: selected.peek() };
}

/** The one place where the work changes. */
function goTo({ work: after, selected: position, isRevision = false }: Moment, why: Cause): void {
  const before = work.peek();
  batch(() => {
    present.value = after;
    cause.value = why;
    select(position);
    isOpening.value = false;
    for (const listener of listeners) listener({ before, after, cause: why, isRevision });
  });
}

function advance(changes: Partial<Work>, position: number, why: Cause, isRevision = false): void {
  const before = work.peek();
  // Decisions mean nothing for other code. Those that answer a lesson stay, since the student will come back to its program.
  const losesDecisions =
    changes.choice && !taskRules.peek() && codeDigest(changes.choice) !== codeDigest(before.choice);
  const after = { ...before, ...(losesDecisions && { decisions: noDecisions }), ...changes };
  // A draft that stayed open while the steps changed would overwrite them when applied, so it closes. Undo brings it
  // back.
  const closesDraft = why === "visit" || after.steps !== before.steps;
  batch(() => {
    past.value = [...past.peek(), { ...now(), isRevision, draft: closesDraft ? draft.peek() : undefined }];
    if (closesDraft) draft.value = undefined;
    future.value = [];
    goTo({ work: after, selected: position, isRevision }, why);
  });
}

export function editChoice(next: ProgramChoice): void {
  if (areRunsHeld(editedChoice.peek())) holdRuns(next);
  waiting.value = next;
}

/** Makes what was typed in the program take effect, and keeps the sequence. */
export function applyEdits(): void {
  const next = waiting.peek();
  if (!next) return;
  batch(() => {
    waiting.value = undefined;
    advance({ choice: next }, selected.peek(), "edit", true);
  });
}

/** Changes the work and selects `position`, by default the end. Returns false if there are too many steps. */
export function edit(changes: Partial<Work>, position = Number.POSITIVE_INFINITY): boolean {
  if (changes.steps && changes.steps.length > mostSteps) {
    notify(tooManySteps);
    return false;
  }
  batch(() => {
    applyEdits();
    advance(changes, position, "edit");
  });
  return true;
}

export function visit(changes: Partial<Work>, position = Number.POSITIVE_INFINITY): void {
  batch(() => {
    applyEdits();
    advance(changes, position, "visit");
  });
}

/**
 * Shows a moment without leaving anything to undo. It is for the page's first moment, and for finishing a visit whose
 * steps had to be read first.
 */
export function arrive(moment: Moment): void {
  goTo({ ...moment, isRevision: false }, "visit");
}

function travel(from: typeof past, to: typeof past, why: Cause): void {
  batch(() => {
    applyEdits();
    const moment = from.peek().at(-1);
    if (!moment) return;
    from.value = from.peek().slice(0, -1);
    // A draft stays open through undo, since the next edit would discard it with all that can be redone.
    const swapsDraft = moment.draft !== undefined || (why === "redo" && moment.work.steps !== work.peek().steps);
    to.value = [
      ...to.peek(),
      { ...now(), isRevision: moment.isRevision, draft: swapsDraft ? draft.peek() : undefined },
    ];
    if (swapsDraft) draft.value = moment.draft;
    goTo(moment, why);
  });
}

export const undo = (): void => travel(past, future, "undo");
export const redo = (): void => travel(future, past, "redo");

/** Each list ends with the moment that is nearest to the present. */
export interface Moments {
  past: Moment[];
  future: Moment[];
}

export function readHistory(): Moments {
  return { past: past.peek(), future: future.peek() };
}

/** Puts the history from before a reload behind whatever has been done since. */
export function restoreHistory(earlier: Moments): void {
  batch(() => {
    if (past.peek().length === 0) future.value = earlier.future;
    past.value = [...earlier.past, ...past.peek()];
  });
}
