// LLVM's analyses of the state after some steps.
import { openState, type StateChoice } from "../program/emit.ts";
import type { CallingFunction, FunctionAnalysis, InstructionPlace, ValueFacts } from "../protocol/inspect-types.ts";
import { frontSlot } from "../workers/pool.ts";
import type { FunctionOptions } from "./inspect-options.ts";

/** One function's blocks, with their dominators, loops and frequencies. */
export async function analyseFunction({ function: name, ...choice }: FunctionOptions = {}): Promise<FunctionAnalysis> {
  const { steps, ...settings } = await openState(choice);
  return frontSlot.call("analyseFunction", { steps, function: name }, settings);
}

/** The users of an instruction's value, and what LLVM knows of it. */
export async function describeValue(
  options: StateChoice & { function: string; place: InstructionPlace },
): Promise<ValueFacts> {
  const { function: name, place, ...choice } = options;
  const { steps, ...settings } = await openState(choice);
  return frontSlot.call("describeValue", { steps, function: name, place }, settings);
}

export async function callGraph(choice: StateChoice = {}): Promise<CallingFunction[]> {
  const { steps, ...settings } = await openState(choice);
  return frontSlot.call("drawCallGraph", { steps }, settings);
}
