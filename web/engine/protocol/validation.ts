// The verdict on whether some steps keep a program's meaning.

export interface Validation {
  /** `not-checked` if no input ran to its end. */
  status: "passed" | "failed" | "not-checked";
  /** What differs, if it failed. */
  errors: string[];
  /** The verdict in one line: what was checked and how much of the code ran, or why nothing did. */
  summary: string;
  /** The share of the original's blocks that the checker ran, from 0 to 1. */
  coverage: number;
  /** How many of the checker's inputs the two versions agreed on. */
  inputs: number;
  /** If it failed: the program is right before this step, which counts from 1, and wrong after it. */
  culprit?: { step: number; action: string };
  /** If the checker failed it: what `function` does on `input` before that step, and after. */
  difference?: { function: string; input: string; before: string; after: string };
}
