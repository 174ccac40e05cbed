// Taking the steps of --actions, for the subcommands that follow one sequence.
import { type Command, InvalidArgumentError } from "commander";
import { type Environment, PhasewalkError, readSequence, type SequenceStart, type StepResult } from "phasewalk";
import { readInputText } from "../io/input-files.ts";
import { note } from "../io/output.ts";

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

export function parsePositive(text: string): number {
  if (parseNumber(text) <= 0) throw new InvalidArgumentError("It must be above 0.");
  return Number(text);
}

export function addStepOptions(command: Command): Command {
  return command
    .option("--actions <list>", "the steps: names, LLVM pipeline elements, an opt command, or @FILE", textOrFile)
    .option("--reward <name>", "see `phasewalk list rewards`")
    .option("--deadline <seconds>", "how long one pass may take (default: 30)", parsePositive);
}

/** The steps of --actions. It tells what was skipped or renamed. */
export async function readSteps({ program, deadline }: SequenceStart, text = ""): Promise<string[]> {
  const { steps, notes } = await readSequence(text, { program, deadline });
  for (const line of notes) note(line);
  return steps;
}

/** Takes the steps one by one from reset, and rejects at the first that fails. */
export async function takeSteps(
  env: Environment,
  steps: string[],
  onStep: (action: string, result: StepResult) => Promise<void> | void = () => {},
): Promise<void> {
  await env.reset();
  for (const [index, action] of steps.entries()) {
    const result = await env.step(action);
    if (result.info.error_details) throw new PhasewalkError(`Step ${index + 1}: ${result.info.error_details}`, "step");
    await onStep(action, result);
  }
}
