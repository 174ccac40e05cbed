// The steps as text to edit: one on each line, and a disabled one as `# off: gvn`.
import { parseSequence } from "phasewalk";
import { newStep, type Step } from "../state/index.ts";

const disabledLine = /^[ \t]*#[ \t]*off:(.*)/im;

export function writeSteps(steps: Step[]): string {
  return steps.map(({ name, disabled }) => (disabled ? `# off: ${name}` : name)).join("\n");
}

export async function readSteps(text: string): Promise<Step[]> {
  const steps: Step[] = [];
  // What the pattern captures is at the odd places.
  for (const [index, part] of text.split(disabledLine).entries()) {
    for (const name of part.trim() ? await parseSequence(part) : []) steps.push(newStep(name, index % 2 === 1));
  }
  return steps;
}
