// Checking that steps keep a program's meaning. The core's checker serves any program, and a wasm32 program that has
// a `main` is also linked and run.
import { compareMainRuns, faultOf, firstWrong } from "./compare-runs.ts";
import { type ChosenState, openState } from "./emit.ts";
import { evaluatorSlots, frontSlot } from "./pool.ts";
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

function withoutEvidence(status: Validation["status"], summary: string): Validation {
  return { status, errors: [], summary, coverage: 0, inputs: 0 };
}

/** The checker's verdict alone. */
async function check({ program, steps, deadline }: ChosenState, signal?: AbortSignal): Promise<Validation> {
  // Not the front slot, so that a page stays quick meanwhile.
  const slot = evaluatorSlots(1)[0] ?? frontSlot;
  const settings = { program, deadline, ...(signal && { unwanted: signal }) };
  const verdict = await slot.call("check", { steps }, settings).catch(faultOf);
  if (typeof verdict !== "string") return verdict;

  const fails = (count: number): Promise<boolean> =>
    slot.call("evaluate", { steps: steps.slice(0, count), cost: "IrInstructionCount" }, settings).then(
      () => false,
      () => true,
    );
  const step = !signal?.aborted && (await fails(steps.length)) ? await firstWrong(steps.length, fails, signal) : 0;
  const action = steps[step - 1];
  if (!action || signal?.aborted) return withoutEvidence("not-checked", `Not checked. ${verdict}`);
  const failure = withoutEvidence("failed", `Failed. The program first goes wrong at step ${step}, ${action}.`);
  return { ...failure, errors: [verdict], culprit: { step, action } };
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
