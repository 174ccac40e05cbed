// The PROGRAM argument and its options, which most subcommands share.
import { existsSync } from "node:fs";
import { basename, isAbsolute, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import {
  catalog,
  filesOf,
  isPassFile,
  PhasewalkError,
  type Program,
  type ProgramChoice,
  type ProgramOptions,
  readProgram,
} from "phasewalk";
import { readInputFile, readInputText } from "../io/input-files.ts";
import { note } from "../io/output.ts";
import { checkOutput, writeOutput } from "../io/output-files.ts";

export interface ProgramFlags extends ProgramOptions {
  json?: boolean;
  savePrepared?: string;
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const targetNames = catalog.targets.map(({ name }) => name).join(", ");

const programArgument: [string, string] = [
  "<program...>",
  "a bundled program's name or a data set's URI (see `phasewalk list programs`), or .c, .cpp, .ll and .bc files, and any NAME.pass.js",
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
    .option("--target <target>", `for sources and bundled programs: ${targetNames}, or a triple of one`)
    .option("-D <macro>", "define NAME or NAME=VALUE", repeated)
    .option("-I <folder>", "look for headers there", repeated)
    .option("--std <standard>", "such as c11 or c++23; also written -std=")
    .option("--cpu <name>", "the processor to compile for")
    .option("--features <list>", "its features to turn on or off, such as +simd128")
    .option(
      "--flags <flags>",
      "clang's flags, or a whole clang or gcc command; flags such as -fwrapv and -mcpu=cortex-m0 also work by themselves",
      repeated,
    )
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

/** The folder that `readProgram` named the files from, as a path that works in this one. */
export function folderOf({ choice }: Program, paths: string[]): string | undefined {
  const first = paths.map(asPath).find((name) => !isPassFile({ name }));
  const [file] = filesOf(choice.program);
  if (!file || first === undefined || !isPath(first)) return undefined;
  const folder = resolve(first, ...file.name.split(/[\\/]/).map(() => ".."));
  return isAbsolute(first) ? folder : relative(".", folder);
}

/** A bundled name wins over a file of that name, which is most likely an executable built from it. */
export function isPath(word: string): boolean {
  const isBundled = catalog.benchmarks.some(({ name }) => name === word.toLowerCase());
  return !isBundled && !/^(benchmark|generator):\/\//i.test(word) && (/[./\\]/.test(word) || existsSync(word));
}

/** A folder's programs are listed as file URIs. */
export const asPath = (word: string): string => (/^file:/i.test(word) ? fileURLToPath(word) : word);

/** Reads the program's files, and checks that --save-prepared can be written. */
export function chooseProgram(paths: string[], flags: ProgramFlags): ProgramChoice {
  const { target, D, std, cpu, features, minsize, args, stdin, runTimeout, runtimeRuns, runtimeWarmups } = flags;
  const running = { args, stdin, runTimeout, runtimeRuns, runtimeWarmups };
  const options = { target, D, std, cpu, features, flags: flags.flags, minsize, export: flags.export, ...running };
  const passes = paths.filter((name) => isPassFile({ name }));
  const codePaths = paths.filter((name) => !passes.includes(name));
  const [first = "", second] = codePaths;
  if (first === "" && passes.length > 0) throw new PhasewalkError(`Name a program for ${passes[0]} to run on.`);
  if (!isPath(first) && second !== undefined) {
    throw new PhasewalkError(`Name one bundled program, or files. '${second}' is one too many.`);
  }
  // A pass is known by its file's own name, so it may be anywhere on the disk.
  const passFiles = passes.map((path) => ({ name: basename(path), data: readInputFile(path) }));
  const code: ProgramChoice = isPath(first)
    ? readProgram(codePaths.map(asPath), flags, readInputFile)
    : { benchmark: first };
  const chosen = passes.length > 0 ? { ...code, program: [...filesOf(code.program), ...passFiles] } : code;
  checkOutput(flags.savePrepared);
  return { ...options, ...chosen };
}

/**
 * Tells what loading found, saves the module if asked, and returns the file for `opt` to start from.
 * It writes, so every argument must have been checked by now.
 */
export function reportProgram(program: Program, paths: string[], { savePrepared }: ProgramFlags): string {
  for (const { file, line, column, severity, message } of program.diagnostics) {
    console.error(`${file}:${line}:${column}: ${severity}: ${message}`);
  }
  for (const text of program.notes) note(text);
  if (savePrepared) writeOutput(savePrepared, program.bitcode);
  const isInput = program.choice.program && !program.differsFromInput;
  return savePrepared ?? (isInput ? join(folderOf(program, paths) ?? "", program.name) : preparedPlaceholder);
}

export const preparedPlaceholder = "prepared.bc";
