// Finding hand-ins in text: links, however they were wrapped or quoted, the JSON of files, and rows of a table.
import Papa from "papaparse";
import { kindOf, linesOf, oneLine, openToken, tokenPattern, unwrapped } from "./documents.ts";
import { type HandIn, readHandIn } from "./hand-in.ts";

/** A hand-in, or why what stands in its place is none. */
export interface Found {
  /** Such as "class.csv, row 12". */
  source: string;
  /** What the file says of where it came from: a mail's sender, or the other cells of a row. */
  sender: string;
  handIn?: HandIn;
  problem?: string;
}

type Reading = Pick<Found, "handIn" | "problem">;
type Match = Reading & { firstLine: number; lastLine: number };

const quoted = String.raw`"(?:[^"\\]|\\.){0,4000}"`;
const jsonRest = String.raw`(?:(?:${quoted}|[^{}"]|\{(?:${quoted}|[^{}"]){0,4000}\}){0,40000}\})?`;
const pattern = new RegExp(
  String.raw`${tokenPattern("hand-in").source}|\{\s*"phasewalk"\s*:\s*"hand-in"${jsonRest}`,
  "g",
);

function read(text: string): Reading {
  try {
    return { handIn: readHandIn(text.startsWith("{") ? text : openToken("hand-in", text)) };
  } catch (error) {
    return { problem: (error as Error).message };
  }
}

function scan(text: string): Match[] {
  const lines = linesOf(text).map(unwrapped);
  let line = 0;
  let passed = 0;
  const lineAt = (offset: number): number => {
    while (passed <= offset) passed += (lines[line++] as string).length;
    return line;
  };
  return [...lines.join("").matchAll(pattern)].map(({ 0: found, index }) => ({
    ...read(found),
    firstLine: lineAt(index),
    lastLine: lineAt(index + found.length - 1),
  }));
}

const contentOf = ({ handIn, problem }: Reading): string => JSON.stringify(handIn ?? problem);
const countWhole = (readings: Reading[]): number => readings.filter(({ handIn }) => handIn).length;

/** One mail or row often has a link twice, once shortened for display. */
export function asOneDelivery(readings: Reading[], source: string, sender: string): Found[] {
  const kept = countWhole(readings) > 0 ? readings.filter(({ handIn }) => handIn) : readings.slice(0, 1);
  const distinct = [...new Map(kept.map((reading) => [contentOf(reading), reading])).values()];
  if (distinct.length === 0) return [{ source, sender, problem: "It holds no hand-in." }];
  return distinct.map(({ handIn, problem }) => ({ source, sender, handIn, problem }));
}

function findInLines(name: string, text: string): Found[] {
  const matches = scan(text);
  // Some mail programs write a link as `link<link>`.
  const isEcho = (match: Match, before: Match | undefined): boolean =>
    before?.lastLine === match.firstLine && contentOf(before) === contentOf(match);
  return matches
    .filter((match, index) => !isEcho(match, matches[index - 1]))
    .map(({ handIn, problem, firstLine }) => ({ source: `${name}, line ${firstLine}`, sender: "", handIn, problem }));
}

/** Every row stands for a student, so one without a hand-in is reported, unless it is the heading. */
function findInRows(name: string, text: string): Found[] {
  const [, named, body = ""] = /^(?:"?sep=(.)"?\n)?(.*)$/is.exec(linesOf(text).join("\n")) ?? [];
  const delimiter = named ?? Papa.parse(body, { preview: 20, skipEmptyLines: "greedy" }).meta.delimiter;
  const rows = Papa.parse<string[]>(body, { delimiter })
    .data.map((cells, index) => ({ index, cells: cells.filter((cell) => cell.trim() !== "") }))
    .filter(({ cells }) => cells.length > 0);
  return rows.flatMap(({ index, cells }, position) => {
    const matches = cells.map(scan);
    if (position === 0 && matches.flat().length === 0) return [];
    const sender = oneLine(cells.filter((_, column) => matches[column]?.length === 0).join(" | "));
    return asOneDelivery(matches.flat(), `${name}, row ${index + 1}`, sender);
  });
}

export function findInText(name: string, text: string): Found[] {
  if (kindOf(text)) return asOneDelivery([read(text.trim())], name, "");
  const inLines = findInLines(name, text);
  const inRows = findInRows(name, text);
  const isTable = /\.[ct]sv$/i.test(name) || (inRows.length > 1 && 3 * countWhole(inRows) >= 2 * inRows.length);
  return isTable && countWhole(inRows) >= countWhole(inLines) ? inRows : inLines;
}
