// For calls that are made again and again on one program, which need not load it each time.

import { choiceForReward, type ProgramChoice, splitChoice, withoutUnset } from "../source/program-choice.ts";
import { loadProgram, type Program } from "./program.ts";

export interface OpenChoice extends Omit<ProgramChoice, "program"> {
  /** As elsewhere, or a program that is already loaded, such as `env.program`. */
  program?: ProgramChoice["program"] | Program;
}

export function isLoaded(program: OpenChoice["program"]): program is Program {
  return !!program && "bitcode" in program;
}

/** Options that are given beside a loaded program win over its own. */
function choiceToLoad({ program, ...options }: OpenChoice): ProgramChoice {
  const [given] = splitChoice(options);
  return isLoaded(program) ? { ...program.choice, ...withoutUnset(given) } : { ...given, program };
}

export async function openProgram(options: OpenChoice, reward?: string): Promise<Program> {
  const { program } = options;
  const choice = choiceForReward(choiceToLoad(options), reward);
  const names = Object.keys(choice) as (keyof ProgramChoice)[];
  const isAsLoaded = isLoaded(program) && names.every((name) => choice[name] === program.choice[name]);
  return isAsLoaded ? program : loadProgram(choice);
}
