import { catalog } from "./catalog.ts";
import { PhasewalkError } from "./errors.ts";
import { frontSlot } from "./pool.ts";

/**
 * Reads a sequence as people type it, a pasted `opt` command included, into its steps. Rejects with
 * a suggestion if a pass is unknown.
 */
export function parseSequence(text: string | string[]): Promise<string[]> {
  return frontSlot.call("parse", { text: [text].flat().join(",") });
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
