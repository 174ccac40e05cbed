// Keeping a program that somebody else sent from running until its user says so. It can still be
// compiled, stepped and linked.
import { PhasewalkError } from "../base/errors.ts";
import type { ProgramChoice } from "./program-choice.ts";
import { filesOf } from "./program-files.ts";
import { flagsBringCode } from "./read-flags.ts";

export class HeldError extends PhasewalkError {}

const held = new WeakSet<object>();

/**
 * The parts of a choice that can hold code: its files, its macros and some flags. The hold is put on these objects,
 * and not on the choice, so that it stays when the choice is copied with other options.
 */
function codeOf({ program, D, flags }: ProgramChoice): object[] {
  const lists = [D, flagsBringCode(flags) ? flags : undefined];
  return [...filesOf(program), ...lists.filter((list) => Array.isArray(list))];
}

export function holdRuns(choice: ProgramChoice): void {
  for (const part of codeOf(choice)) held.add(part);
}

export function releaseRuns(choice: ProgramChoice): void {
  for (const part of codeOf(choice)) held.delete(part);
}

export function areRunsHeld(choice: ProgramChoice): boolean {
  return codeOf(choice).some((part) => held.has(part));
}

export function checkMayRun(choice: ProgramChoice): void {
  if (areRunsHeld(choice))
    throw new HeldError("This program came in a link, so it runs only once you choose to run it.");
}
