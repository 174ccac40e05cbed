// Keeping a program that somebody else sent from running until its user says so. It can still be
// compiled, stepped and linked.
import { PhasewalkError } from "./errors.ts";
import type { ProgramChoice } from "./program.ts";
import { filesOf } from "./program-files.ts";

export class HeldError extends PhasewalkError {}

const held = new WeakSet<object>();

/** The objects that bring code, which a choice with other options shares. A macro can hold any code. */
function codeOf({ program, D }: ProgramChoice): object[] {
  return [...filesOf(program), ...(Array.isArray(D) ? [D] : [])];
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
