// Finding hand-ins in text: links, however they were wrapped or quoted, the JSON of files, and rows of a table.
import Papa from "papaparse";
import { kindOf, linesOf, oneLine, openToken, tokenPattern, unwrapped } from "./documents.ts";
import { type HandIn, readHandIn } from "./hand-in.ts";
import { type Row, withoutHeading } from "./table-heading.ts";

/** A hand-in that was found, or the reason why there is none where one was expected. */
export interface Found {
  /** Such as "class.csv, row 12". */
  source: string;
  /** What the file says of where it came from: a mail's sender, or the other cells of a row. */
  sender: string;
  handIn?: HandIn;
  problem?: string;
  /** A table's row with no link in it. */
  isBlankRow?: true;
}

type Reading = Pick<Found, "handIn" | "problem">;
type Match = Reading & { firstLine: number; lastLine: number };

const quoted = String.raw`"(?:[^"\\]|\\.){0,4000}"`;
const jsonRest = String.raw`(?:(?:${quoted}|[^{}"]|\{(?:${quoted}|[^{}"]){0,4000}\}){0,40000}\})?`;
const pattern = new RegExp(
  String.raw`${tokenPattern("hand-in").source}|\{\s*"phasewalk"\s*:\s*"hand-in"${jsonRest}`,
  "g",
);

/** The start of any link to the page, also behind a redirection. It looks ahead to the link's end. */
const pageLink = /(?:#|%23)v(?:=|%3D)?\d(?=((?:(?!#|%23v)\S){0,8000}))/gi;
const parameter = (names: string): RegExp => new RegExp(`(?:&|&amp;|%26)(?:${names})`, "i");
const [holdsWork, holdsHandIn] = [parameter("passes|begun"), parameter("handin")];
const notHandedIn = "It is a link from the address bar or Share, which has no name. Ask for the link under Hand in.";

function read(text: string): Reading {
  try {
    return { handIn: readHandIn(text.startsWith("{") ? text : openToken("hand-in", text)) };
  } catch (error) {
    return { problem: (error as Error).message };
  }
}

/** Each hand-in, and each link to a student's work that was sent in place of one. */
function scan(text: string): Match[] {
  const lines = linesOf(text).map(unwrapped);
  const joined = lines.join("");
  const handIns = [...joined.matchAll(pattern)].map((match) => ({ match, reading: read(match[0]) }));
  const mistaken = [...joined.matchAll(pageLink)]
    .filter(([, rest = ""]) => holdsWork.test(rest) && !holdsHandIn.test(rest))
    .map((match) => ({ match, reading: { problem: notHandedIn } }));
  let line = 0;
  let passed = 0;
  const lineAt = (offset: number): number => {
    while (passed <= offset) passed += (lines[line++] as string).length;
    return line;
  };
  return [...handIns, ...mistaken]
    .sort((a, b) => a.match.index - b.match.index)
    .map(({ match: { 0: found, index }, reading }) => ({
      ...reading,
      firstLine: lineAt(index),
      lastLine: lineAt(index + found.length - 1),
    }));
}

const withoutLinks = (text: string): string => text.replace(/\S+/g, (word) => (isLinkLike(word) ? "" : word)).trim();
const isLinkLike = (word: string): boolean => /:\/\/|#v=|pwh\./.test(word) || word.length > 60;

const contentOf = ({ handIn, problem }: Reading): string => JSON.stringify(handIn ?? problem);
const countWhole = (readings: Reading[]): number => readings.filter(({ handIn }) => handIn).length;

/** Merges what was read from one mail or row, which often has the same link twice, once shortened for display. */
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
  const lines = linesOf(text);
  // A link with no readable hand-in has no name, so its sender is the words beside it, or the line above, where a chat
  // names the writer.
  const wordsAt = (line: number): string =>
    oneLine(withoutLinks(lines[line - 1] ?? "") || withoutLinks(lines[line - 2] ?? ""));
  return matches
    .filter((match, index) => !isEcho(match, matches[index - 1]))
    .map(({ handIn, problem, firstLine }) => ({
      source: `${name}, line ${firstLine}`,
      sender: handIn ? "" : wordsAt(firstLine),
      handIn,
      problem,
    }));
}

function parseRows(text: string): string[][] {
  const [, named, whole = ""] = /^(?:"?sep=(.)"?\n)?(.*)$/is.exec(linesOf(text).join("\n")) ?? [];
  // Escape the commas between a link's passes, so that they do not separate cells.
  const body = whole.replace(/&passes=[^&\s"]*(?=&)/g, (passes) => passes.replaceAll(",", "%2C"));
  // Guess the delimiter from the first link onwards, since a title has no separators and would mislead the guess.
  const fromFirstLink = body.slice(body.lastIndexOf("\n", body.indexOf("pwh.")) + 1);
  const delimiter = named ?? Papa.parse(fromFirstLink, { preview: 20, skipEmptyLines: "greedy" }).meta.delimiter;
  return Papa.parse<string[]>(body, { delimiter }).data;
}

/** Every row below the heading stands for a student, so one without a hand-in is reported. */
function findInRows(name: string, text: string): Found[] {
  const rows = parseRows(text)
    .map((cells, index): Row & { index: number; matches: Match[][] } => {
      const matches = cells.map(scan);
      const linkColumn = matches.findIndex((inCell) => inCell.length > 0);
      return { index, cells: cells.map((cell) => cell.trim()), matches, linkColumn };
    })
    // A row with no letter or digit, such as a ruled line or a chat's code fence, is not a student.
    .filter(({ cells }) => cells.some((cell) => /[\p{L}\p{N}]/u.test(cell)));
  return withoutHeading(rows).flatMap(({ index, cells, matches, linkColumn }) => {
    const words = cells.map((cell, column) => {
      const inCell = matches[column] ?? [];
      return inCell.length === 0 ? cell : countWhole(inCell) > 0 ? "" : withoutLinks(cell);
    });
    const found = asOneDelivery(
      matches.flat(),
      `${name}, row ${index + 1}`,
      oneLine(words.filter(Boolean).join(" | ")),
    );
    return linkColumn < 0 ? found.map((entry): Found => ({ ...entry, isBlankRow: true })) : found;
  });
}

export function findInText(name: string, text: string): Found[] {
  if (kindOf(text)) return asOneDelivery([read(text.trim())], name, "");
  const inLines = findInLines(name, text);
  const inRows = findInRows(name, text);
  const withLinks = inRows.filter(({ isBlankRow }) => !isBlankRow);
  const isTable = /\.[ct]sv$/i.test(name) || (inRows.length > 1 && 3 * withLinks.length >= 2 * inRows.length);
  return isTable && countWhole(inRows) >= countWhole(inLines) ? inRows : inLines;
}
