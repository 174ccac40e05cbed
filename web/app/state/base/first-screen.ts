// What the page shows of a bundled program while LLVM downloads. The build computes it with the engine itself
// (web/build/first-screens.ts), for the default target and reward.

export interface FirstScreen {
  /** The prepared module, with its values' names. */
  ir: string;
  /** In instructions, as are the costs of the examples. */
  baselines: Record<"O0" | "O3" | "Oz", number>;
  examples: number[];
}

const passes = ["sroa", "instcombine", "simplifycfg"];
/** The sequences with which the page shows that order matters. */
export const examples = [passes, passes.toReversed()];

export const firstScreenPath = (benchmark: string): string => `first-screens/${benchmark}.json`;
