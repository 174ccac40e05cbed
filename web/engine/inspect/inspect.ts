// Looking inside steps. Each call works on a copy, so no environment or search can tell.

import { PhasewalkError } from "../base/errors.ts";
import { checkDeadline } from "../base/option-checks.ts";
import { openProgram } from "../program/open-program.ts";
import { parseSequences } from "../program/sequence.ts";
import type { ControlFlow, PassTrace, Remark } from "../protocol/inspect-types.ts";
import type { Excerpt, WatchRequest } from "../protocol/messages.generated.ts";
import { frontSlot, sideSlot } from "../workers/pool.ts";
import { type CallSettings, defaultDeadline } from "../workers/slot.ts";
import type { ControlFlowOptions, StepOptions } from "./inspect-options.ts";

async function settingsFor(options: ControlFlowOptions | StepOptions): Promise<CallSettings> {
  const { deadline = defaultDeadline } = options;
  checkDeadline(deadline);
  return { program: await openProgram(options), deadline };
}

async function stepRequest(options: StepOptions): Promise<WatchRequest> {
  const [before = [], [step, another] = []] = await parseSequences([options.before ?? [], [options.step]]);
  if (step === undefined || another !== undefined) {
    throw new PhasewalkError("The option step takes one step. To watch several, put them in module(...).");
  }
  return { before, step };
}

/** The control-flow graph of one function in two states, with what differs marked. */
export async function compareControlFlow(options: ControlFlowOptions): Promise<ControlFlow> {
  const [before = [], after = []] = await parseSequences([options.before ?? [], options.after]);
  return frontSlot.call("controlFlow", { before, after, function: options.function }, await settingsFor(options));
}

/** What LLVM says of a step: what it did, what it declined to do, and why. */
export async function collectRemarks(options: StepOptions): Promise<Remark[]> {
  return sideSlot.call("remarks", await stepRequest(options), await settingsFor(options));
}

/** Every pass that a step really runs, with the code before and after each. */
export async function tracePasses(options: StepOptions): Promise<PassTrace> {
  const request = await stepRequest(options);
  const { runs, code: allCode, fingerprint } = await sideSlot.call("tracePasses", request, await settingsFor(options));
  // The code can be many megabytes, so only the parts that are asked for are decoded.
  const textOf = ({ start, end }: Excerpt): string => new TextDecoder().decode(allCode.subarray(start, end));
  return {
    runs: runs.map(({ code, ...run }) => ({ ...run, changed: !!code })),
    fingerprint,
    code(index) {
      const excerpts = runs[index]?.code;
      return excerpts && { before: textOf(excerpts[0]), after: textOf(excerpts[1]) };
    },
  };
}
