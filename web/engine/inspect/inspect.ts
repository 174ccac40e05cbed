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
import type { WatchRequest } from "../protocol/messages.generated.ts";
import { refuseAllButChoice } from "../source/program-choice.ts";
import { frontSlot, sideSlot } from "../workers/pool.ts";
import { defaultDeadline } from "../workers/slot.ts";
import type {
  ControlFlowOptions,
  FunctionOptions,
  InspectOptions,
  RemarkOptions,
  StepOptions,
  WalkOptions,
} from "./inspect-options.ts";
import { traceOf } from "./pass-trace.ts";

/** The caller has taken out the options that are its own, so any other that is left is refused. */
async function settingsFor(options: InspectOptions): Promise<{ program: Program; deadline: number }> {
  const { before: _, deadline = defaultDeadline, ...choice } = options;
  refuseAllButChoice(choice);
  checkDeadline(deadline);
  return { program: await openProgram(choice), deadline };
}

async function stepRequest(text: string, options: InspectOptions): Promise<WatchRequest> {
  const [before = [], [step, another] = []] = await parseSequences([options.before ?? [], [text]]);
  if (step === undefined || another !== undefined) {
    throw new PhasewalkError("The option step takes one step. To watch several, put them in module(...).");
  }
  return { before, step };
}

/** The control-flow graph of one function in two states, with what differs marked. */
export async function compareControlFlow(given: ControlFlowOptions): Promise<ControlFlow> {
  const { after: later, function: name, ...options } = given;
  const [before = [], after = []] = await parseSequences([options.before ?? [], later]);
  return frontSlot.call("controlFlow", { before, after, function: name }, await settingsFor(options));
}

/** What LLVM says of a step: what it did, what it declined to do, and why. */
export async function collectRemarks({ step, lines, ...options }: RemarkOptions): Promise<Remark[]> {
  const { program, deadline } = await settingsFor(options);
  const settings = { program: lines ? await withLines(program) : program, deadline };
  return sideSlot.call("remarks", await stepRequest(step, options), settings);
}

/** What a step prints. For a user's pass, also its notes and where it went wrong. */
export async function watchStep({ step, ...options }: StepOptions): Promise<StepOutput> {
  return sideSlot.call("watchOutput", await stepRequest(step, options), await settingsFor(options));
}

/** Every pass that a step really runs, with the code before and after each. */
export async function tracePasses({ step, ...options }: StepOptions): Promise<PassTrace> {
  return traceOf(await sideSlot.call("tracePasses", await stepRequest(step, options), await settingsFor(options)));
}

/** Every pass of the back end on one function, with its IR and then its machine IR before and after each. */
export async function traceBackEnd({ function: name, ...choice }: FunctionOptions = {}): Promise<BackEndTrace> {
  const { steps, ...settings } = await openState(choice);
  const { passes, ...functions } = await sideSlot.call("traceBackEnd", { steps, function: name }, settings);
  return { ...traceOf(passes), ...functions };
}

/** Runs one function in the checker's interpreter, and records each instruction with its value. */
export async function stepThrough(given: WalkOptions = {}): Promise<WalkedRun> {
  const { step, function: name, input, arguments: typed = [], ...options } = given;
  const states =
    step === undefined
      ? { before: (await parseSequences([options.before ?? []]))[0] ?? [] }
      : await stepRequest(step, options);
  const request = {
    ...states,
    function: name,
    input,
    arguments: typed.map((each) => String(each).trim()),
  };
  return sideSlot.call("stepThrough", request, await settingsFor(options));
}

/** The classes and functions that a user's pass has under `llvm`. */
export function describePassApi(): Promise<PassApi> {
  return frontSlot.call("passApi", {});
}
