// For the subcommands that take many programs, each of one file: finding them, and telling them apart.
import { basename, dirname, relative, resolve } from "node:path";
import { Option } from "commander";
import {
  addBenchmark,
  catalog,
  commonFolder,
  findDatasetName,
  isFolder,
  loadProgram,
  openDataset,
  PhasewalkError,
  type ProgramChoice,
  programsIn,
} from "phasewalk";
import { asPath, chooseProgram, isPath, type ProgramFlags } from "./program.ts";
import { parseNumber } from "./steps.ts";

export const sampleOption = (): Option =>
  new Option("--sample <number>", "take only so many of a data set's programs, always the same ones").argParser(
    parseNumber,
  );

/** The programs of a data set, or the sample of them that seed 0 gives. */
export async function programsOf(name: string, sample?: number): Promise<string[]> {
  const dataset = await openDataset(name);
  if (sample !== undefined) return dataset.sample(sample);
  if (!dataset.programs) throw new PhasewalkError(`${dataset.name} is too large to take whole. Give --sample=N.`);
  return [...dataset];
}

/** Puts the programs of each data set or folder in its place. With nothing named, they are the bundled ones. */
export async function expandPrograms(names: string[], sample?: number): Promise<string[]> {
  if (names.length === 0) {
    return sample === undefined ? catalog.benchmarks.map(({ name }) => name) : programsOf("phasewalk-v1", sample);
  }
  const expand = async (name: string): Promise<string[]> => {
    if (findDatasetName(name) || (isFolder(name) && sample !== undefined)) return programsOf(name, sample);
    return isFolder(name) ? programsIn(name) : [name];
  };
  const programs = (await Promise.all(names.map(expand))).flat().map(asPath);
  const seen = new Set<string>();
  for (const program of programs) {
    const place = isPath(program) ? resolve(program) : program.includes("://") ? program : program.toLowerCase();
    if (seen.size === seen.add(place).size) throw new PhasewalkError(`${program} is named twice.`);
  }
  return programs;
}

/** Refuses a slip in any of the names, before the first program has taken its time. */
export async function checkPrograms(programs: string[], flags: ProgramFlags): Promise<void> {
  const listed = new Set(await openDataset("debian-v1"));
  for (const program of programs) {
    const { benchmark } = chooseProgram([program], flags);
    // A data set's program may take a download and a compilation, so it is made only when its turn comes.
    if (benchmark !== undefined && !listed.has(benchmark)) await loadProgram({ benchmark });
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
