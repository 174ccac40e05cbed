// Checking that steps keep a program's meaning. The core's checker serves any program, and a wasm32 program that has
// a `main` is also linked and run.
import { compareMainRuns } from "./compare-runs.ts";
import { type ChosenState, openState } from "./emit.ts";
import { PhasewalkError } from "./errors.ts";
import { evaluatorSlots } from "./pool.ts";
import type { ExecuteOptions } from "./run.ts";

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

export interface ValidateOptions extends ExecuteOptions {
  /** False leaves out linking and running a wasm32 `main`, so that no linker is loaded. */
  run?: boolean | undefined;
}

/** The checker's verdict alone. A step that aborts or hangs rejects. */
function check({ program, steps, deadline }: ChosenState, signal?: AbortSignal): Promise<Validation> {
  // Not the front slot, so that a page stays quick meanwhile.
  const [slot] = evaluatorSlots(1);
  if (!slot) throw new PhasewalkError("There is no worker to check with.", "worker");
  return slot.call("check", { steps }, { program, deadline, ...(signal && { unwanted: signal }) }).catch((error) => {
    if (!signal?.aborted) throw error;
    return { status: "not-checked", errors: [], summary: "Not checked. It was stopped.", coverage: 0, inputs: 0 };
  });
}

/** Adds to the checker's verdict that of running `main`, if the program has one that can be run. */
export async function alsoRunMain(checked: Validation, state: ChosenState, signal?: AbortSignal): Promise<Validation> {
  if (checked.status === "failed" || state.program.whyNotRunnable) return checked;
  const { status, summary, ...found } = await compareMainRuns(state, signal);
  if (status === "not-checked") return { ...checked, summary: `${checked.summary} ${summary}` };
  const lead = status === "failed" ? "Failed." : checked.status === "passed" ? checked.summary : "Passed.";
  return { ...checked, ...found, status, summary: `${lead} ${summary}` };
}

export async function validateSteps(
  state: ChosenState,
  { run = true, signal }: Pick<ValidateOptions, "run" | "signal">,
): Promise<Validation> {
  const checked = await check(state, signal);
  return run ? alsoRunMain(checked, state, signal) : checked;
}

/** Compares the program before and after `actions`, and bisects a difference to the step that causes it. */
export async function validate({ run, signal, ...choice }: ValidateOptions = {}): Promise<Validation> {
  return validateSteps(await openState(choice), { run, signal });
}
