// Taking the steps of --actions, for the subcommands that follow one sequence.
import { type Command, InvalidArgumentError } from "commander";
import { type Environment, PhasewalkError, parseSequence, type StepResult } from "phasewalk";
import { readInputText } from "./program.ts";

export interface StepFlags {
  actions?: string;
  reward?: string;
  deadline?: number;
}

export function parseNumber(text: string): number {
  if (text.trim() === "" || Number.isNaN(Number(text))) throw new InvalidArgumentError("It must be a number.");
  return Number(text);
}

/** The text itself, or with `@FILE`, the file's. */
export function textOrFile(text: string): string {
  return text.startsWith("@") ? readInputText(text.slice(1)) : text;
}

export function addStepOptions(command: Command): Command {
  return command
    .option("--actions <list>", "the steps: names, LLVM pipeline elements, an opt command, or @FILE", textOrFile)
    .option("--reward <name>", "see `phasewalk list rewards`")
    .option("--deadline <seconds>", "how long one pass may take (default: 30)", parseNumber);
}

/** Takes the steps one by one from reset, and rejects at the first that fails. */
export async function takeSteps(
  env: Environment,
  text = "",
  onStep: (action: string, result: StepResult) => Promise<void> | void = () => {},
): Promise<void> {
  const steps = await parseSequence(text);
  await env.reset();
  for (const [index, action] of steps.entries()) {
    const result = await env.step(action);
    if (result.info.error_details) throw new PhasewalkError(`Step ${index + 1}: ${result.info.error_details}`, "step");
    await onStep(action, result);
  }
}
