// The PROGRAM argument and its options, which most subcommands share.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import type { Command } from "commander";
import { catalog, PhasewalkError, type Program, type ProgramChoice, type ProgramOptions } from "phasewalk";
import { note } from "./output.ts";

export interface ProgramFlags extends ProgramOptions {
  json?: boolean;
  savePrepared?: string;
}

export function programCommand(root: Command, name: string, summary: string): Command {
  return root
    .command(name)
    .description(summary)
    .argument("<program>", "a bundled program's name (see `phasewalk list programs`), or a .ll or .bc file")
    .option("--target <target>", "for bundled programs: wasm32 or x86-64")
    .option("--minsize", "mark functions as clang -Oz does")
    .option("--export <names>", "make all other symbols internal")
    .option("--save-prepared <file>", "write the prepared module, which exported commands start from, as bitcode")
    .option("--json", "print one JSON object");
}

export function readInputFile(path: string): Buffer {
  if (!existsSync(path)) throw new PhasewalkError(`There is no file ${path}.`);
  const stats = statSync(path);
  if (stats.isDirectory()) throw new PhasewalkError(`${path} is a folder, not a file.`);
  if (stats.size > catalog.limits.programBytes) {
    throw new PhasewalkError(`${path} is over the limit of ${catalog.limits.programBytes >> 20} MiB for a file.`);
  }
  return readFileSync(path);
}

/** A bundled name wins over a file of that name, which is most likely an executable built from it. */
export function chooseProgram(argument: string, flags: ProgramFlags): ProgramChoice {
  const options = { target: flags.target, minsize: flags.minsize, export: flags.export };
  const isBundled = catalog.benchmarks.some(({ name }) => name === argument.toLowerCase());
  if (isBundled || !(/[./\\]/.test(argument) || existsSync(argument))) return { ...options, benchmark: argument };
  return { ...options, program: { name: basename(argument), data: readInputFile(argument) } };
}

/** Tells what loading changed, saves the module if asked, and returns the file for `opt` to start from. */
export function reportProgram(program: Program, argument: string, { savePrepared }: ProgramFlags): string {
  for (const text of program.notes) note(text);
  if (savePrepared) writeFileSync(savePrepared, program.bitcode);
  return savePrepared ?? (program.choice.program && !program.differsFromInput ? argument : preparedPlaceholder);
}

export const preparedPlaceholder = "prepared.bc";
