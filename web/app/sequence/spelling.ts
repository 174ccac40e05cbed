// The steps as text to edit: one on each line, and a disabled one as `# off: gvn`.
import { readSequence } from "phasewalk";
import { enabledNames, newStep, notify, type Step, session } from "../state/index.ts";

const disabledLine = /^[ \t]*#[ \t]*off:(.*)/im;

export function writeSteps(steps: Step[]): string {
  return steps.map(({ name, disabled }) => (disabled ? `# off: ${name}` : name)).join("\n");
}

/** Reads typed or pasted steps that will come after `before`, and tells the user what was skipped or renamed. */
export async function readTyped(text: string, before: string[]): Promise<string[]> {
  const program = session.peek()?.program;
  const { steps, notes } = await readSequence(text, program && { program, before });
  for (const note of notes) notify(note, "info");
  return steps;
}

export async function readSteps(text: string): Promise<Step[]> {
  const steps: Step[] = [];
  // What the pattern captures is at the odd places.
  for (const [index, part] of text.split(disabledLine).entries()) {
    const names = part.trim() ? await readTyped(part, enabledNames(steps)) : [];
    for (const name of names) steps.push(newStep(name, index % 2 === 1));
  }
  return steps;
}
