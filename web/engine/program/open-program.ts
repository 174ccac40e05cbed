// For calls that are made again and again on one program, which need not load it each time.

import { choiceForReward, type ProgramChoice } from "../source/program-choice.ts";
import { loadProgram, type Program } from "./program.ts";

export interface OpenChoice extends Omit<ProgramChoice, "program"> {
  /** As elsewhere, or a program that is already loaded, such as `env.program`. */
  program?: ProgramChoice["program"] | Program;
}

export async function openProgram(choice: OpenChoice, reward?: string): Promise<Program> {
  const { program } = choice;
  if (!program || !("bitcode" in program)) return loadProgram({ ...choice, program, reward });
  const suitsReward = choiceForReward(program.choice, reward).minsize === program.choice.minsize;
  return suitsReward ? program : loadProgram({ ...program.choice, reward });
}
