// The live-range encoder's part of the API. docs/encoder.md is the manual.
import type { Decision } from "../protocol/mlgo-types.ts";

export type EncoderHead = "state" | "action" | "next_state" | "next_action" | "mlm";

/** Eviction decisions with their `lr_use_def_*` features, in LLVM's order. A `Trace` is one. */
export interface EncoderTrace {
  decisions: Pick<Decision, "key" | "features" | "action">[];
}

export interface EncoderScores {
  /** Each head's own loss, and their weighted sum. */
  losses: Record<EncoderHead | "total", number>;
  /** `mlm_masked` counts only the slots that were given the mask token. */
  accuracy: Record<"action" | "next_action" | "mlm" | "mlm_masked", number>;
}

export interface EncoderEvaluation extends EncoderScores {
  /** How many were scored: a function's last decision has no next one. */
  decisions: number;
  /** The accuracy of always giving the answer that is most often right on these very decisions. */
  majority: EncoderScores["accuracy"];
}

/** The means over the batches since the previous point. */
export interface EncoderPoint extends EncoderScores {
  /** How much training came before, such as 2.5. */
  epoch: number;
}

export interface EncoderDescription {
  heads: { name: EncoderHead; weight: number; description: string }[];
  parameters: number;
  /** How many opcodes it tells apart. */
  opcodes: number;
  /** How many it was trained on. */
  decisions: number;
  history: EncoderPoint[];
}

export interface EncoderChoice {
  /** The bytes of a model's file. The shipped one unless told. */
  model?: Uint8Array | undefined;
}

export interface EncoderProgress {
  history: EncoderPoint[];
  /** The bytes of its file. */
  model: Uint8Array;
}

export interface EncoderTrainingOptions {
  /** 8 unless told. */
  epochs?: number | undefined;
  /** 64 unless told. */
  batchSize?: number | undefined;
  seed?: number | undefined;
  /** Aborting it resolves with the latest progress. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: EncoderProgress) => void) | undefined;
}
