// For the subcommands that do one thing with the state at the end of a sequence.
import type { Command } from "commander";
import { loadProgram, type StateChoice } from "phasewalk";
import { chooseProgram, type ProgramFlags, programCommand, reportProgram } from "./program.ts";
import { addStepOptions, type StepFlags } from "./steps.ts";

export type StateFlags = ProgramFlags & StepFlags;

export function addStateOptions(root: Command, name: string, summary: string): Command {
  return addStepOptions(programCommand(root, name, summary));
}

export async function chooseState(paths: string[], flags: StateFlags): Promise<StateChoice> {
  const { actions, reward, deadline } = flags;
  const program = await loadProgram({ ...chooseProgram(paths, flags), reward });
  reportProgram(program, paths, flags);
  return { program, actions, reward, deadline };
}
