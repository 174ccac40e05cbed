// The options of MLGO's calls. docs/mlgo.md is the manual.

import type { OpenChoice } from "../program/open-program.ts";
import type { Policy, ProblemName, Quantiles, RewardStatistics, TrainingProgress } from "../protocol/mlgo-types.ts";

export interface ProblemChoice extends OpenChoice {
  problem: ProblemName;
  /** The seconds that one compilation may take. 300 unless told. */
  deadline?: number | undefined;
}

export interface TraceOptions extends ProblemChoice {
  /** The first decisions. An illegal one is refused, and so are more than the compilation asks for. */
  decisions?: number[] | undefined;
  /** Makes the rest. Without one, LLVM's heuristic does. */
  policy?: Policy | undefined;
  /** Adds the `lr_use_def_*` features: 34 KB for each decision. */
  useDefs?: boolean | undefined;
  /** Fails unless the code passes LLVM's machine verifier. */
  verify?: boolean | undefined;
}

export interface ReplayOptions extends ProblemChoice {
  decisions?: number[] | undefined;
  scene?: boolean | undefined;
  assembly?: boolean | undefined;
  advisor?: Policy | undefined;
  /** Adds the `lr_use_def_*` features to `next`. */
  useDefs?: boolean | undefined;
}

export interface PreprocessOptions {
  problem: ProblemName;
  quantiles: Quantiles;
  /** Both are on unless told. */
  withSqrt?: boolean | undefined;
  withZScore?: boolean | undefined;
}

export interface CollectOptions extends Omit<TraceOptions, "decisions"> {
  /** From the last collection on this program. */
  statistics?: RewardStatistics | undefined;
  /** How much of the moving average is kept: 1 unless told. */
  decay?: number | undefined;
}

export interface TrainOptions {
  problem: ProblemName;
  /** The bundled programs in C unless told. */
  programs?: OpenChoice[] | undefined;
  /** Goes on from this policy, without cloning or probing. */
  resume?: Policy | undefined;
  /** It ends at whichever comes first. Without either, after 60 seconds. */
  seconds?: number | undefined;
  generations?: number | undefined;
  /** The most compilations to spend on probing. */
  probes?: number | undefined;
  seed?: number | undefined;
  workers?: number | undefined;
  /** Aborting it resolves soon, with the best policy so far. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: TrainingProgress) => void) | undefined;
}
