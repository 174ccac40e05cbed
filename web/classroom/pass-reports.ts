// Comparing what a student's pass printed or noted with what the solution did. Order and spacing do not count.
import type { StepOutput } from "phasewalk";
import { oneLine } from "./documents.ts";

const quoted = (text: string): string => `“${oneLine(text, 80)}”`;

function linesOf({ output }: StepOutput): string[] {
  return output
    .split("\n")
    .map((line) => line.trim().replace(/\s+/g, " "))
    .filter(Boolean);
}

/** The first difference in a few words, or nothing. */
export function differenceInOutput(own: StepOutput, wanted: StepOutput): string {
  const extra = linesOf(own);
  for (const line of linesOf(wanted)) {
    const index = extra.indexOf(line);
    if (index < 0) return `the line ${quoted(line)} is missing`;
    extra.splice(index, 1);
  }
  return extra[0] === undefined ? "" : `the line ${quoted(extra[0])} is one too many`;
}

/** The words of the notes on each row. */
function wordsByRow({ notes }: StepOutput): Map<number, string[]> {
  const words = new Map<number, string[]>();
  for (const { row, text } of notes)
    words.set(row, [...(words.get(row) ?? []), ...(text.match(/[^\s,]+/g) ?? [])].sort());
  return words;
}

export function differenceInNotes(own: StepOutput, wanted: StepOutput): string {
  const [mine, theirs] = [wordsByRow(own), wordsByRow(wanted)];
  const spell = (words: string[] = []): string => words.join(" ");
  const wrong = [...wanted.notes, ...own.notes].find(({ row }) => spell(mine.get(row)) !== spell(theirs.get(row)));
  if (!wrong) return "";
  const row = (wanted.ir ?? own.ir ?? "").split("\n")[wrong.row - 1]?.replace(/:.*/, "") ?? "";
  return `in ${wrong.function}, ${quoted(row)} should have the note ${quoted(spell(theirs.get(wrong.row)))}, and has ${quoted(spell(mine.get(wrong.row)))}`;
}
