// For the subcommands that do one thing with the state at the end of a sequence.
import type { Command } from "commander";
import { catalog, loadProgram, type Program, type ProgramChoice, requireByName, type StateChoice } from "phasewalk";
import { chooseProgram, type ProgramFlags, programCommand, reportProgram } from "./program.ts";
import { addStepOptions, readSteps, type StepFlags } from "./steps.ts";

export type StateFlags = ProgramFlags & StepFlags;

export function addStateOptions(root: Command, name: string, summary: string): Command {
  return addStepOptions(programCommand(root, name, summary));
}

/** `checkOutputs` is called once the program's files have been read, and before any work. */
export async function chooseState(
  paths: string[],
  flags: StateFlags,
  checkOutputs: (choice: ProgramChoice) => void = () => {},
): Promise<StateChoice & { program: Program }> {
  const { reward, deadline } = flags;
  if (reward !== undefined) requireByName(catalog.rewards, "reward", reward);
  const choice = chooseProgram(paths, flags);
  checkOutputs(choice);
  const program = await loadProgram({ ...choice, reward });
  const actions = await readSteps({ program, deadline }, flags.actions);
  reportProgram(program, paths, flags);
  return { program, actions, reward, deadline };
}
