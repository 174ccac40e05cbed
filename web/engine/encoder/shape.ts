// The sizes of the network, and its heads. A model's file is only good for the version that wrote it.
import type { EncoderHead } from "./types.ts";

export const positions = 33;
export const mostSlots = 64;
/** X86 has 19,817 opcodes, so this is none of them. */
export const maskToken = 19_999;

export const flagNames = [
  "read",
  "write",
  "is_use",
  "is_def",
  "is_implicit",
  "is_renamable",
  "is_ind_var_update",
  "is_hint",
].map((name) => `lr_use_def_${name}`);
/** The flags, and four for the frequency. The opcode is not among them, or `mlm` would see its answer. */
export const slotChannels = flagNames.length + 4;
/** The 21 features of a position, preprocessed. Each of the two stages is one-hot. */
export const stateWidth = 76;

export const widths = { slot: 32, opcode: 32 - slotChannels, feedForward: 128, encoding: 16, head: 128 };
export const layerCount = 2;
export const attentionHeads = 2;

export const heads: { name: EncoderHead; weight: number; description: string }[] = [
  { name: "state", weight: 1, description: "The position's 21 features" },
  { name: "action", weight: 1, description: "The position that is chosen" },
  { name: "next_state", weight: 1, description: "Its features at the function's next decision" },
  { name: "next_action", weight: 1, description: "The position that is chosen next" },
  { name: "mlm", weight: 10, description: "Opcodes that were hidden" },
];

/** A vocabulary's rows are its opcodes, then one for any other opcode, then one for the mask token. */
export function weightShapes(opcodes: number): Record<string, number[]> {
  const dense = (name: string, from: number, to: number) => ({
    [`${name}.kernel`]: [from, to],
    [`${name}.bias`]: [to],
  });
  const norm = (name: string) => ({ [`${name}.gain`]: [widths.slot], [`${name}.bias`]: [widths.slot] });
  const head = (name: EncoderHead, from: number, to: number) => ({
    ...dense(`${name}.hidden`, from, widths.head),
    ...dense(`${name}.output`, widths.head, to),
  });
  const layers = Array.from({ length: layerCount }, (_, layer) => [
    ...["query", "key", "value", "attended"].map((name) => dense(`layer${layer}.${name}`, widths.slot, widths.slot)),
    norm(`layer${layer}.attention_norm`),
    dense(`layer${layer}.hidden`, widths.slot, widths.feedForward),
    dense(`layer${layer}.output`, widths.feedForward, widths.slot),
    norm(`layer${layer}.output_norm`),
  ]);
  return Object.assign(
    { "opcode.embedding": [opcodes + 2, widths.opcode] },
    ...layers.flat(),
    dense("encoding", widths.slot, widths.encoding),
    head("state", widths.encoding + 1, stateWidth),
    head("action", widths.encoding + 1, 1),
    head("next_state", widths.encoding + 2, stateWidth),
    head("next_action", widths.encoding + 2, 1),
    head("mlm", widths.slot, opcodes + 1),
  );
}
