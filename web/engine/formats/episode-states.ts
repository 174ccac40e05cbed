// The state of an episode, as a row that can be saved, and CSV files of such rows.

import Papa from "papaparse";
import { PhasewalkError } from "../base/errors.ts";
import { refuseUnknown } from "../base/option-checks.ts";
import type { Versions } from "./versions.ts";

export interface EpisodeState extends Versions {
  /** A URI such as `benchmark://phasewalk-v1/qsort?minsize=1`, which holds the program's options. */
  benchmark: string;
  reward?: number | undefined;
  /** Seconds. */
  walltime: number;
  /** In CompilerGym's form: `opt -sroa -gvn input.bc -o output.bc`. */
  commandline: string;
}

const columns = ["benchmark", "reward", "walltime", "commandline"] as const;
/** They follow CompilerGym's columns, and may be absent. */
const versionColumns = ["engine", "llvm"] as const;
const allColumns = [...columns, ...versionColumns];
type Column = (typeof columns)[number];

/** The time taken does not count, and nor does a reward that only one of them has. */
export function statesEqual(a: EpisodeState, b: EpisodeState): boolean {
  const rewardsAgree =
    typeof a.reward !== "number" || typeof b.reward !== "number" || Math.abs(a.reward - b.reward) < 1e-5;
  return a.benchmark === b.benchmark && a.commandline === b.commandline && rewardsAgree;
}

/** CSV in CompilerGym's columns, and then the versions. Leave out the header to append to a file. */
export function writeStates(
  states: Iterable<EpisodeState>,
  { header = true, ...unknown }: { header?: boolean } = {},
): string {
  refuseUnknown(unknown);
  const rows = Array.from(states, (state) => allColumns.map((column) => state[column]));
  const lines = header ? [allColumns, ...rows] : rows;
  return lines.length > 0 ? `${Papa.unparse(lines, { newline: "\n", escapeFormulae: /^[=+\-@\t\r]/ })}\n` : "";
}

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new PhasewalkError("The file is not UTF-8 text. Save it as CSV in UTF-8.");
  }
}

/** Where each column is, if the row is a header. */
function readHeader(row: string[], where: string): number[] | undefined {
  const names = row.map((cell) => cell.toLowerCase().replace(/[\s_-]/g, ""));
  if (!columns.some((column) => names.includes(column))) return undefined;
  const missing = columns.filter((column) => !names.includes(column));
  if (missing.length > 0) throw new PhasewalkError(`${where}: the header has no column '${missing.join("', '")}'.`);
  const repeated = columns.find((column) => names.indexOf(column) !== names.lastIndexOf(column));
  if (repeated) throw new PhasewalkError(`${where}: the header has the column '${repeated}' twice.`);
  // Rows that are appended to a file without the versions bring them in two more cells.
  const absentPlace = (index: number): number => row.length + index - columns.length;
  return allColumns.map((column, index) => (names.includes(column) ? names.indexOf(column) : absentPlace(index)));
}

function readNumber(cell: string, column: Column, where: string, hasDecimalComma: boolean): number | undefined {
  if (cell === "") return undefined;
  if (/^-?[1-9]\d{0,2},\d{3}$/.test(cell) && !hasDecimalComma) {
    throw new PhasewalkError(
      `${where}: the comma in the ${column} '${cell}' may mark thousands or decimals. Use a point.`,
    );
  }
  // Spreadsheets in many languages write a decimal comma.
  const text = cell.replace(",", ".").replace("\u2212", "-");
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text)) return Number(text);
  throw new PhasewalkError(`${where}: the ${column} '${cell.slice(0, 40)}' is not a number.`);
}

interface Layout {
  /** Of each of `allColumns`. */
  places: number[];
  width: number;
  /** Spreadsheets part cells with semicolons where the comma is taken. */
  hasDecimalComma: boolean;
}

function readRow(row: string[], { places, width, hasDecimalComma }: Layout, where: string): EpisodeState {
  const isVersion = (cell: string, place: number): boolean => places.includes(place) && /^\d+\.\d+\.\d+/.test(cell);
  const hasStrayCell = row.some((cell, place) => place >= width && cell !== "" && !isVersion(cell, place));
  if (row.length <= Math.max(...places.slice(0, columns.length)) || hasStrayCell) {
    throw new PhasewalkError(`${where}: there are ${row.length} cells, not ${width}.`);
  }
  const [benchmark = "", reward = "", walltime = "", commandline = "", engine, llvm] = places.map((place) =>
    // The apostrophe that kept a spreadsheet from taking the cell for a formula.
    row[place]?.replace(/^'(?=[=+\-@])/, ""),
  );
  if (benchmark === "") throw new PhasewalkError(`${where}: the benchmark is missing.`);
  const state = {
    benchmark,
    reward: readNumber(reward, "reward", where, hasDecimalComma),
    walltime: readNumber(walltime, "walltime", where, hasDecimalComma) ?? 0,
    commandline,
    ...(engine && { engine }),
    ...(llvm && { llvm }),
  };
  if (state.walltime < 0) throw new PhasewalkError(`${where}: the walltime is negative.`);
  // Even an episode without steps has one, whereas a row of totals has none.
  if (commandline === "") throw new PhasewalkError(`${where}: the commandline is missing.`);
  return state;
}

/** Reads CSV as `writeStates`, an editor or a spreadsheet saves it. The header is optional. */
export function readStates(csv: string | Uint8Array): EpisodeState[] {
  const text = (typeof csv === "string" ? csv : decode(csv))
    .replaceAll("\ufeff", "")
    .replace(/\r\n?/g, "\n")
    .replace(/^"?sep=.*/i, "");
  // The separator is what follows a column's name. Without a header it is the first, as a URI holds none.
  const afterName = text.match(/(?:benchmark|reward|time|line)"? *([,;\t|]) *"?(?:benchmark|reward|wall|command)/i);
  const delimiter = (afterName ?? text.match(/[^\s,;] *([,;\t|])/))?.[1] ?? ",";
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
  if (errors[0]) throw new PhasewalkError(`Row ${(errors[0].row ?? 0) + 1}: a quoted cell does not end properly.`);

  const states: EpisodeState[] = [];
  let layout: Layout = { places: [...allColumns.keys()], width: columns.length, hasDecimalComma: delimiter === ";" };
  let mayBeTitle = afterName !== null;
  for (const [index, cells] of data.entries()) {
    const row = cells.map((cell) => cell.trim());
    const where = `Row ${index + 1}`;
    // Files that were joined have a header each.
    const places = readHeader(row, where);
    if (places) [layout, mayBeTitle] = [{ ...layout, places, width: row.length }, false];
    else if (row.filter(Boolean).length > (mayBeTitle ? 2 : 0)) states.push(readRow(row, layout, where));
  }
  return states;
}
