// Marks as CSV.
import Papa from "papaparse";
import { oneLine } from "./documents.ts";
import type { Mark } from "./marking.ts";

const columns: Record<string, (mark: Mark) => string | number | null> = {
  Rank: ({ rank }) => rank,
  Name: ({ name }) => name,
  Result: ({ result }) => result,
  Score: ({ score }) => score,
  Reward: ({ reward }) => (reward === null ? null : Number(reward.toFixed(4))),
  Steps: ({ passes, score }) => (score === null ? null : passes.length),
  Claimed: ({ claimed }) => claimed,
  Reason: ({ reason }) => reason,
  Flags: ({ flags }) => flags.join(" "),
  Passes: ({ passes }) => oneLine(passes.join(" "), 30_000),
  Source: ({ source }) => source,
  Sender: ({ sender }) => sender,
};

/** Where the list separator is a semicolon, a spreadsheet starts a cell after one, quoted or not. */
function keptAsText(cell: string | number | null): string | number | null {
  return typeof cell === "string" ? cell.replace(/;(?=[\s"]*[=+\-@])/g, ";'") : cell;
}

/** The byte order mark makes Excel read names as UTF-8. Text that looks like a formula gets an apostrophe. */
export function gradebookOf(marks: Mark[]): string {
  const rows = marks.map((mark) => Object.values(columns).map((cell) => keptAsText(cell(mark))));
  return `\uFEFF${Papa.unparse([Object.keys(columns), ...rows], { escapeFormulae: true })}\r\n`;
}
