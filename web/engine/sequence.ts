import { frontSlot } from "./pool.ts";

/**
 * Reads a sequence as people type it, a pasted `opt` command included, into its steps. Rejects with
 * a suggestion if a pass is unknown.
 */
export function parseSequence(text: string | string[]): Promise<string[]> {
  return frontSlot.call("parse", { text: [text].flat().join(",") });
}
