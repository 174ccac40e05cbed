// Checking that steps keep a program's meaning. The core's checker serves any program, and a wasm32 program that has
// a `main` is also linked and run.

import { type ChosenState, openState } from "../program/emit.ts";
import type { Validation } from "../protocol/messages.generated.ts";
import { evaluatorSlots, frontSlot } from "../workers/pool.ts";
import type { RunVerdict } from "./compare-runs.ts";
import { compareMainRuns, faultOf, firstWrong } from "./compare-runs.ts";
import type { ExecuteOptions } from "./execute.ts";

export interface ValidateOptions extends ExecuteOptions {
  /** False leaves out linking and running a wasm32 `main`, so that no linker is loaded. */
  run?: boolean | undefined;
}

function withoutEvidence(status: Validation["status"], summary: string): Validation {
  return { status, errors: [], summary, coverage: 0, inputs: 0 };
}

/** The verdict when no check could be made. `reason` is a sentence. */
export function notChecked(reason: string): Validation {
  return withoutEvidence("not-checked", `Not checked. ${reason}`);
}

/** Returns the checker's verdict alone. If a pass fails on the way, that pass is the culprit. */
async function check({ program, steps, deadline }: ChosenState, signal?: AbortSignal): Promise<Validation> {
  // A check can be slow, so it keeps off the front slot, and a page can go on stepping meanwhile.
  const slot = evaluatorSlots(1)[0] ?? frontSlot;
  const settings = { program, deadline, ...(signal && { unwanted: signal }) };
  const verdict = await slot.call("check", { steps, needsEvidence: false, exempt: [] }, settings).catch(faultOf);
  if (typeof verdict !== "string") return verdict;

  const fails = (count: number): Promise<boolean> =>
    slot.call("evaluate", { steps: steps.slice(0, count), cost: "IrInstructionCount" }, settings).then(
      () => false,
      () => true,
    );
  const step = !signal?.aborted && (await fails(steps.length)) ? await firstWrong(steps.length, fails, signal) : 0;
  const action = steps[step - 1];
  if (!action || signal?.aborted) return notChecked(verdict);
  const failure = withoutEvidence("failed", `Failed. The program first goes wrong at step ${step}, ${action}.`);
  return { ...failure, errors: [verdict], culprit: { step, action } };
}

/** Adds to the checker's verdict that of running `main`, if the program has one that can be run. */
export async function alsoRunMain(checked: Validation, state: ChosenState, signal?: AbortSignal): Promise<Validation> {
  if (checked.status === "failed" || state.program.whyNotRunnable) return checked;
  return withRunVerdict(checked, await compareMainRuns(state, signal));
}

/** Joins the checker's verdict and that of running `main` into one. */
export function withRunVerdict(checked: Validation, { status, summary, ...found }: RunVerdict): Validation {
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
