// Turning the text that people type or paste into a list of steps. The parser itself is in the core.

import { PhasewalkError } from "../base/errors.ts";
import { refuseUnknown } from "../base/option-checks.ts";
import { catalog } from "../protocol/catalog.ts";
import { frontSlot } from "../workers/pool.ts";
import { defaultDeadline } from "../workers/slot.ts";
import { fingerprintAfter } from "./fingerprint.ts";
import type { Program } from "./program.ts";

export interface ReadSequence {
  steps: string[];
  /** What was skipped, renamed or kept together, a sentence or two each. */
  notes: string[];
}

/** The state that a sequence is read for. */
export interface SequenceStart {
  program: Program;
  /** The steps that come first. */
  before?: string[] | undefined;
  /** The seconds that one pass may take. 30 unless told. */
  deadline?: number | undefined;
}

const keptWhole =
  "opt lets these passes share their analyses, and on this program they give other code one by one. " +
  "So they are one step. List them without opt to run them one by one.";

/**
 * Reads a sequence as people type it, pasted `opt` commands included. Rejects with a suggestion if a pass is unknown.
 * Given its `start`, a pasted `-passes=` is split into steps only if they give the code that `opt` gives there.
 */
export async function readSequence(text: string | string[], start?: SequenceStart): Promise<ReadSequence> {
  const { program, before = [], deadline = defaultDeadline, ...unknown }: Partial<SequenceStart> = start ?? {};
  refuseUnknown(unknown);
  const { steps, unsplit, notes } = await frontSlot.call("readSteps", { text: [text].flat().join(",") });
  if (!program || unsplit.join() === steps.join()) return { steps, notes };

  const codeAfter = (more: string[]): Promise<string | undefined> =>
    fingerprintAfter(program, [...before, ...more], deadline).catch(() => undefined);
  const ofOpt = await codeAfter(unsplit);
  // Where opt itself would fail, as on `sroa,licm`, the steps do what was meant or name the pass at fault.
  if (ofOpt === undefined || ofOpt === (await codeAfter(steps))) return { steps, notes };
  return { steps: unsplit, notes: [...notes, keptWhole] };
}

/** The steps of `readSequence`. */
export async function parseSequence(text: string | string[], start?: SequenceStart): Promise<string[]> {
  return (await readSequence(text, start)).steps;
}

/** Whether the steps of a text can depend on its start. Names alone never do. */
export function mayHoldPipeline(text: unknown): text is string {
  return typeof text === "string" && /(passes|p|actions)(=|\s)/.test(text);
}

/** Reads many lists of steps. A worker is asked only about steps that are not spelt as actions, once each. */
export async function parseSequences(sequences: string[][]): Promise<string[][]> {
  if (!Array.isArray(sequences) || !sequences.every(Array.isArray)) {
    throw new PhasewalkError('A sequence is a list of steps here, such as ["sroa", "gvn"].');
  }
  const meanings = new Map(catalog.actions.map(({ name }) => [name, [name]]));
  for (const step of sequences.flat()) if (!meanings.has(step)) meanings.set(step, await parseSequence(step));
  return sequences.map((steps) => steps.flatMap((step) => meanings.get(step) ?? []));
}
