// For the subcommands that take many programs, each of one file: finding them, and telling them apart.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { addBenchmark, catalog, isProgramFile, loadProgram, PhasewalkError, type ProgramChoice } from "phasewalk";
import { commonFolder } from "../io/includes.ts";
import { chooseProgram, isPath, type ProgramFlags } from "./program.ts";

/** A folder may also hold what was built from its sources, which would count twice. */
const isBuildProduct = (file: string): boolean => /\.(o|obj|i|ii)$/i.test(file);

function programsIn(folder: string): string[] {
  const all = readdirSync(folder).filter((file) => !file.startsWith(".") && isProgramFile(file));
  const files = all.every(isBuildProduct) ? all : all.filter((file) => !isBuildProduct(file));
  if (files.length === 0) throw new PhasewalkError(`${folder} holds no .ll, .bc, .c or .cpp file.`);
  return files.sort().map((file) => join(folder, file));
}

/** Puts a folder's programs in its place. With nothing named, they are the bundled ones. */
export function expandPrograms(names: string[]): string[] {
  if (names.length === 0) return catalog.benchmarks.map(({ name }) => name);
  const isFolder = (name: string): boolean => existsSync(name) && statSync(name).isDirectory();
  const programs = names.flatMap((name) => (isFolder(name) ? programsIn(name) : name));
  const seen = new Set<string>();
  for (const program of programs) {
    const place = isPath(program) ? resolve(program) : program.toLowerCase();
    if (seen.size === seen.add(place).size) throw new PhasewalkError(`${program} is named twice.`);
  }
  return programs;
}

/** Refuses a slip in any of the names, before the first program has taken its time. */
export async function checkPrograms(programs: string[], flags: ProgramFlags): Promise<void> {
  for (const program of programs) {
    const { benchmark } = chooseProgram([program], flags);
    if (benchmark !== undefined) await loadProgram({ benchmark });
  }
}

/** For each file whose name another has too, its path from the folder that holds them all: p1/main.bc. */
export function longerNames(programs: string[]): Map<string, string> {
  const namesakes = new Map<string, string[]>();
  for (const path of programs.filter(isPath)) {
    namesakes.set(basename(path), [...(namesakes.get(basename(path)) ?? []), path]);
  }
  return new Map(
    [...namesakes.values()]
      .filter((paths) => paths.length > 1)
      .flatMap((paths) => {
        const top = commonFolder(paths.map((path) => dirname(resolve(path))));
        return paths.map((path) => [path, relative(top, path).replaceAll("\\", "/")] as const);
      }),
  );
}

/** The same choice, under the name that its rows are to have. */
export function underName(choice: ProgramChoice, name: string | undefined): ProgramChoice {
  const { program, ...options } = choice;
  if (!program || name === undefined) return choice;
  addBenchmark(name, { program });
  return { ...options, benchmark: name };
}
