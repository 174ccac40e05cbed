// A program's options, which travel with it under the same names in the API, in links and in URIs.

import { PhasewalkError } from "../base/errors.ts";
import type { Target } from "../protocol/catalog-types.ts";

export interface ProgramOptions {
  /** A name from `catalog.targets`, or a triple of one of them. It is for sources and bundled programs. IR keeps its own triple. */
  target?: Target | (string & {}) | undefined;
  /** Macros, each NAME or NAME=VALUE. */
  D?: string | string[] | undefined;
  /** Folders, among the names of the program's files, in which to look for headers. */
  I?: string | string[] | undefined;
  /** Sources, by their names among the program's files, that are there to be included and are not compiled alone. */
  includeOnly?: string | string[] | undefined;
  /** A standard such as c11 or c++23, for the files of that language. */
  std?: string | undefined;
  cpu?: string | undefined;
  /** Features of the processor to turn on (+name) or off (-name). */
  features?: string | string[] | undefined;
  /** Flags as they are typed for clang, or a whole command. The items of a list are joined by spaces. */
  flags?: string | string[] | undefined;
  /** Marks functions as `clang -Oz` does. */
  minsize?: boolean | undefined;
  /** Makes all other symbols internal. */
  export?: string | string[] | undefined;
  /** For each run: the arguments after the program's name, and the text of standard input. */
  args?: string | string[] | undefined;
  stdin?: string | undefined;
  /** The seconds that a run may take. 5 unless told. */
  runTimeout?: number | undefined;
  /** How many runs the observation Runtime records (1), after how many that it does not (0). */
  runtimeRuns?: number | undefined;
  runtimeWarmups?: number | undefined;
}

/**
 * How each option is written in a URL. `names` are joined by commas in one parameter, a `list` has a parameter for
 * each item, `words` are joined by spaces, and `verbatim` text keeps the spaces around it.
 */
const optionKinds = {
  target: "text",
  D: "list",
  I: "list",
  includeOnly: "list",
  std: "text",
  cpu: "text",
  features: "names",
  flags: "words",
  minsize: "flag",
  export: "names",
  args: "list",
  stdin: "verbatim",
  runTimeout: "number",
  runtimeRuns: "number",
  runtimeWarmups: "number",
} as const satisfies Record<keyof ProgramOptions, string>;

export const optionNames = Object.keys(optionKinds) as (keyof ProgramOptions)[];

export function listOf(list: string | string[] | undefined): string[] {
  return [list ?? []].flat().map(String);
}

export function namesIn(list: string | string[] | undefined): string[] {
  return listOf(list).flatMap((text) => text.split(/[\s,;]+/).filter(Boolean));
}

export function wordsIn(list: string | string[] | undefined): string {
  return listOf(list).join(" ").trim();
}

/** Returns each feature with its sign. A missing sign means +, because a + that is typed in a URL becomes a space. */
export function featuresOf({ features }: ProgramOptions): string[] {
  return namesIn(features).map((name) => (/^[+-]/.test(name) ? name : `+${name}`).toLowerCase());
}

/** The options that are set, as the parameters of a URL. */
export function writeOptions(options: ProgramOptions): [string, string][] {
  return optionNames.flatMap((name) => {
    const value = options[name];
    if (value === undefined || value === false || (name === "target" && value === "wasm32")) return [];
    const texts = listOf(value === true ? "1" : (value as string | string[]));
    if (optionKinds[name] === "list") return texts.map((text): [string, string] => [name, text]);
    const text =
      optionKinds[name] === "words" ? wordsIn(texts) : (optionKinds[name] === "names" ? namesIn(texts) : texts).join();
    return text ? [[name, text] as [string, string]] : [];
  });
}

/** Reads the options among a URL's parameters, whose names may be in any letter case. */
export function readOptions(parameters: [string, string][]): ProgramOptions {
  const entries = optionNames.map((name) => {
    const values = parameters
      .filter(([key]) => key.trim().toLowerCase() === name.toLowerCase())
      .map(([, text]) => text);
    const last = values.at(-1);
    if (last === undefined) return [name, undefined];
    const readings = {
      list: values,
      // It is a list, because only an object can be kept from running.
      words: wordsIn(values) ? [wordsIn(values)] : undefined,
      verbatim: last,
      text: last.trim() || undefined,
      names: namesIn(values).join() || undefined,
      flag: !/^(0|false|no|off)$/i.test(last.trim()) || undefined,
      number: Number(last),
    };
    return [name, readings[optionKinds[name]]];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

export interface RunSettings {
  args: string[];
  stdin: string;
  timeout: number;
  runs: number;
  warmups: number;
}

function checkRange(name: string, given: unknown, least: number, most: number, isWhole: boolean): number {
  const value = Number(given);
  if (value >= least && value <= most && (!isWhole || Number.isInteger(value))) return value;
  const kind = isWhole ? "whole number" : "number";
  throw new PhasewalkError(`The option ${name} takes a ${kind} from ${least} to ${most}, not '${given}'.`);
}

export function runSettingsOf(options: ProgramOptions): RunSettings {
  const { args, stdin = "", runTimeout = 5, runtimeRuns = 1, runtimeWarmups = 0 } = options;
  if (typeof stdin !== "string") throw new PhasewalkError("The option stdin takes text.");
  return {
    args: listOf(args),
    stdin,
    timeout: checkRange("runTimeout", runTimeout, 0.01, 3600, false),
    runs: checkRange("runtimeRuns", runtimeRuns, 1, 1000, true),
    warmups: checkRange("runtimeWarmups", runtimeWarmups, 0, 1000, true),
  };
}
