// The PROGRAM argument and its options, which most subcommands share.
import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import type { Command } from "commander";
import { catalog, PhasewalkError, type Program, type ProgramChoice, type ProgramOptions } from "phasewalk";
import { commonFolder, withIncludes } from "./includes.ts";
import { note } from "./output.ts";

export interface ProgramFlags extends ProgramOptions {
  json?: boolean;
  savePrepared?: string;
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const programArgument: [string, string] = [
  "<program...>",
  "a bundled program's name (see `phasewalk list programs`), or .c, .cpp, .ll and .bc files",
];

export function programCommand(root: Command, name: string, summary: string, argument = programArgument): Command {
  const command = root
    .command(name)
    .description(summary)
    .argument(...argument);
  return addProgramOptions(command).option(
    "--save-prepared <file>",
    "write the prepared module, which exported commands start from, as bitcode",
  );
}

export function addProgramOptions(command: Command): Command {
  return command
    .optionsGroup("Program options:")
    .option("--target <target>", "for sources and bundled programs: wasm32 or x86-64")
    .option("-D <macro>", "define NAME or NAME=VALUE", repeated)
    .option("-I <folder>", "look for headers there", repeated)
    .option("--std <standard>", "such as c11 or c++23; also written -std=")
    .option("--cpu <name>", "the processor to compile for")
    .option("--features <list>", "its features to turn on or off, such as +simd128")
    .option("--minsize", "mark functions as clang -Oz does")
    .option("--export <names>", "make all other symbols internal")
    .option("--args <argument>", "one argument for the program when it runs; repeat it for more", repeated)
    .option("--stdin <file>", "its standard input", readInputText)
    .option("--run-timeout <seconds>", "how long it may run (default: 5)")
    .option("--runtime-runs <number>", "how many runs Runtime records (default: 1)")
    .option("--runtime-warmups <number>", "how many come before those (default: 0)")
    .optionsGroup("Options:")
    .option("--json", "print one JSON object");
}

/** Clang spells this long option with one dash. */
export function respellStd(words: string[]): string[] {
  return words.map((word, index) => (words[index - 1] === "--args" ? word : word.replace(/^-std(?==|$)/, "--std")));
}

function checkInputFile(path: string): string {
  if (!existsSync(path)) throw new PhasewalkError(`There is no file ${path}.`);
  const stats = statSync(path);
  if (stats.isDirectory()) throw new PhasewalkError(`${path} is a folder, not a file.`);
  if (stats.size > catalog.limits.programBytes) {
    throw new PhasewalkError(`${path} is over the limit of ${catalog.limits.programBytes >> 20} MiB for a file.`);
  }
  return path;
}

export function readInputFile(path: string): Buffer {
  return readFileSync(checkInputFile(path));
}

/** A byte order mark stays, as a program's input must. */
export function readInputText(path: string): string {
  const data = readInputFile(path);
  if (!isUtf8(data)) throw new PhasewalkError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  return data.toString();
}

/** The files are named from the folder that holds them all, so that a link shows no more of the disk. */
function readFiles(paths: string[], includeFolders: string[]): Pick<ProgramChoice, "program" | "I"> {
  const folders = includeFolders.map((folder) => resolve(folder));
  const all = withIncludes(
    paths.map((path) => resolve(checkInputFile(path))),
    folders,
  );
  const used = folders.filter((folder) => all.some((path) => commonFolder([folder, path]) === folder));
  const top = commonFolder([...all.map((path) => dirname(path)), ...used]);
  const files = all.map((path) => ({ name: relative(top, path), data: readInputFile(path) }));
  const I = used.map((folder) => relative(top, folder).replaceAll("\\", "/") || ".");
  return { program: files.length === 1 ? files[0] : files, I: I.length > 0 ? I : undefined };
}

/** A bundled name wins over a file of that name, which is most likely an executable built from it. */
export function chooseProgram(paths: string[], flags: ProgramFlags): ProgramChoice {
  const { target, D, std, cpu, features, minsize, args, stdin, runTimeout, runtimeRuns, runtimeWarmups } = flags;
  const running = { args, stdin, runTimeout, runtimeRuns, runtimeWarmups };
  const options = { target, D, std, cpu, features, minsize, export: flags.export, ...running };
  const [first = ""] = paths;
  const isBundled = catalog.benchmarks.some(({ name }) => name === first.toLowerCase());
  if (!isBundled && (/[./\\]/.test(first) || existsSync(first)))
    return { ...options, ...readFiles(paths, [flags.I ?? []].flat()) };
  if (paths.length > 1) throw new PhasewalkError(`Name one bundled program, or files. '${paths[1]}' is one too many.`);
  return { ...options, benchmark: first };
}

/** Tells what loading found, saves the module if asked, and returns the file for `opt` to start from. */
export function reportProgram(program: Program, paths: string[], { savePrepared }: ProgramFlags): string {
  for (const { file, line, column, severity, message } of program.diagnostics) {
    console.error(`${file}:${line}:${column}: ${severity}: ${message}`);
  }
  for (const text of program.notes) note(text);
  if (savePrepared) writeFileSync(savePrepared, program.bitcode);
  const isInput = program.choice.program && !program.differsFromInput;
  return savePrepared ?? (isInput ? (paths[0] as string) : preparedPlaceholder);
}

export const preparedPlaceholder = "prepared.bc";
