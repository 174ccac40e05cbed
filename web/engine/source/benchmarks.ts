// Benchmarks: programs that have a name, and so a URI that a saved state can refer to.
//
//   benchmark://phasewalk-v1/qsort?target=x86-64&minsize=1     a bundled program, with options
//   benchmark://user-v0/kernel.ll                              a user's own
//
// The folder `datasets` resolves the URIs of the programs that must be fetched or generated.

import { PhasewalkError } from "../base/errors.ts";
import { catalog, findByName } from "../protocol/catalog.ts";
import { type ProgramChoice, refuseAllButChoice, withoutUnset } from "./program-choice.ts";
import { nameOfProgram, type ProgramFiles } from "./program-files.ts";
import { readOptions, writeOptions } from "./program-options.ts";

export interface Benchmark {
  /** Either of these serves as the option `benchmark`. */
  name: string;
  uri: string;
  description: string;
}

export const bundledSet = "phasewalk-v1";
const userSet = "user-v0";
const added: { name: string; choice: ProgramChoice }[] = [];
/** The name under which each file was added. */
const addedNames = new WeakMap<ProgramFiles, string>();

/** Where a data set's program is from. */
export interface Origin {
  uri: string;
  /** For a program that is kept as IR: the C or C++ that it was compiled from, and for which target. */
  source?: string;
  target?: string;
}

const origins = new WeakMap<ProgramFiles, Origin>();

export function recordOrigin(program: ProgramFiles, origin: Origin): void {
  origins.set(program, origin);
}

export function originOf(program: ProgramFiles | undefined): Origin | undefined {
  return program && origins.get(program);
}

/** The bundled programs, smallest first, and then those that were added. */
export function listBenchmarks(): Benchmark[] {
  return [
    ...catalog.benchmarks.map(({ name, description }) => ({ name, uri: uriOf({ benchmark: name }), description })),
    ...added.map(({ name, choice }) => ({ name, uri: uriOf(choice), description: nameOfProgram(choice.program) })),
  ];
}

/** Gives a program and its options a name that works wherever a bundled one's does. Returns its URI. */
export function addBenchmark(
  name: string,
  choice: Omit<ProgramChoice, "benchmark"> & { program: ProgramFiles },
): string {
  if (typeof name !== "string" || name.trim() === "" || !choice?.program) {
    throw new PhasewalkError("addBenchmark takes a name and { program: { name, data } }.");
  }
  refuseAllButChoice(choice);
  if (findByName(listBenchmarks(), name)) throw new PhasewalkError(`There is already a benchmark '${name}'.`);
  const own = { ...choice, program: structuredClone(choice.program) };
  addedNames.set(own.program, name.trim());
  added.push({ name: name.trim(), choice: own });
  return uriOf(own);
}

/** The URI of a loaded program's choice. Equal choices have equal URIs. */
export function uriOf({ benchmark, program, ...options }: ProgramChoice): string {
  const origin = originOf(program);
  const query = new URLSearchParams(writeOptions(origin?.target ? { ...options, target: undefined } : options));
  const [set, name] = program ? [userSet, addedNames.get(program) ?? nameOfProgram(program)] : [bundledSet, benchmark];
  const uri = origin?.uri ?? `benchmark://${set}/${encodeURIComponent(String(name))}`;
  return query.size > 0 ? `${uri}?${query}` : uri;
}

/** The parts of a URI, or of a bare name. The options in `beside` win over those in the URI. */
export function readUri<Choice extends ProgramChoice>(
  uri: string,
  beside: Choice,
): { dataSet: string | undefined; name: string; options: Choice } {
  const [, set, path = "", query = ""] =
    /^(?:(?:benchmark|generator):\/\/)?(?:([^/?]+)\/)?([^?]*)\??(.*)$/is.exec(uri.trim()) ?? [];

  return {
    dataSet: set?.toLowerCase(),
    // URLSearchParams decodes without throwing on a stray percent sign.
    name: String(new URLSearchParams(`name=${path.replaceAll("+", "%2B")}`).get("name")),
    options: { ...readOptions([...new URLSearchParams(query)]), ...withoutUnset(beside) } as Choice,
  };
}

/**
 * Turns a URI or an added benchmark's name into a choice that needs no looking up. Options given beside
 * it win. `current` is a program that the URI may mean although it was never added.
 */
export function resolveBenchmark<Choice extends ProgramChoice>(choice: Choice, current?: ProgramFiles): Choice {
  const { benchmark, program } = choice;
  if (typeof benchmark !== "string" || program) return choice;
  const own = findByName(added, benchmark);
  const {
    dataSet: set,
    name,
    options,
  } = readUri(own ? `${userSet}/${encodeURIComponent(own.name)}` : benchmark, choice);
  const dataSet = set ?? (findByName(added, name) ? userSet : bundledSet);

  if (dataSet === bundledSet) return { ...options, benchmark: name } as Choice;
  if (dataSet !== userSet) {
    throw new PhasewalkError(`There is no data set '${set}'. Choose from: ${bundledSet}, debian-v1, csmith-v0.`);
  }
  const found =
    current && nameOfProgram(current) === name && !addedNames.has(current)
      ? { program: current }
      : findByName(added, name)?.choice;
  if (!found)
    throw new PhasewalkError(
      `'${name}' is somebody's own program. Add it with addBenchmark, or name its file on the command line.`,
    );
  return { ...found, ...options, benchmark: undefined } as Choice;
}

/** Whether a name or URI stands for options too: those in its query, or those with which it was added. */
export function bringsOptions(benchmark: string): boolean {
  const { dataSet = userSet, name, options } = readUri(benchmark, {});
  const own = findByName(added, benchmark) ?? (dataSet === userSet ? findByName(added, name) : undefined);
  return Object.keys(options).length > 0 || writeOptions(own?.choice ?? {}).length > 0;
}
