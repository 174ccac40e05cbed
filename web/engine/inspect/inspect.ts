// Looking inside steps. Each call works on a copy, so no environment or search can tell.

import { PhasewalkError } from "../base/errors.ts";
import { checkDeadline } from "../base/option-checks.ts";
import { openState } from "../program/emit.ts";
import { openProgram } from "../program/open-program.ts";
import { type Program, withLines } from "../program/program.ts";
import { parseSequences } from "../program/sequence.ts";
import type {
  BackEndTrace,
  ControlFlow,
  PassApi,
  PassTrace,
  Remark,
  StepOutput,
  WalkedRun,
} from "../protocol/inspect-types.ts";
import type { Excerpt, TracedPasses, WatchRequest } from "../protocol/messages.generated.ts";
import { frontSlot, sideSlot } from "../workers/pool.ts";
import { defaultDeadline } from "../workers/slot.ts";
import type {
  ControlFlowOptions,
  FunctionOptions,
  RemarkOptions,
  StepOptions,
  WalkOptions,
} from "./inspect-options.ts";

async function settingsFor(options: ControlFlowOptions | WalkOptions): Promise<{ program: Program; deadline: number }> {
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
export async function collectRemarks(options: RemarkOptions): Promise<Remark[]> {
  const { program, deadline } = await settingsFor(options);
  const settings = { program: options.lines ? await withLines(program) : program, deadline };
  return sideSlot.call("remarks", await stepRequest(options), settings);
}

/** What a step prints. For a user's pass, also its notes and where it went wrong. */
export async function watchStep(options: StepOptions): Promise<StepOutput> {
  return sideSlot.call("watchOutput", await stepRequest(options), await settingsFor(options));
}

function traceOf({ runs, code: allCode, fingerprint }: TracedPasses): PassTrace {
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

/** Every pass that a step really runs, with the code before and after each. */
export async function tracePasses(options: StepOptions): Promise<PassTrace> {
  return traceOf(await sideSlot.call("tracePasses", await stepRequest(options), await settingsFor(options)));
}

/** Every pass of the back end on one function, with its IR and then its machine IR before and after each. */
export async function traceBackEnd({ function: name, ...choice }: FunctionOptions = {}): Promise<BackEndTrace> {
  const { steps, ...settings } = await openState(choice);
  const { passes, ...functions } = await sideSlot.call("traceBackEnd", { steps, function: name }, settings);
  return { ...traceOf(passes), ...functions };
}

/** Runs one function in the checker's interpreter, and records each instruction with its value. */
export async function stepThrough(options: WalkOptions = {}): Promise<WalkedRun> {
  const { step, function: name, input } = options;
  const states =
    step === undefined
      ? { before: (await parseSequences([options.before ?? []]))[0] ?? [] }
      : await stepRequest({ ...options, step });
  const request = {
    ...states,
    function: name,
    input,
    arguments: (options.arguments ?? []).map((each) => String(each).trim()),
  };
  return sideSlot.call("stepThrough", request, await settingsFor(options));
}

/** The classes and functions that a user's pass has under `llvm`. */
export function describePassApi(): Promise<PassApi> {
  return frontSlot.call("passApi", {});
}
