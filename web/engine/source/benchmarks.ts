// Benchmarks: programs that have a name, and so a URI that a saved state can refer to.
//
//   benchmark://phasewalk-v1/qsort?target=x86-64&minsize=1     a bundled program, with options
//   benchmark://user-v0/kernel.ll                              a user's own

import { PhasewalkError } from "../base/errors.ts";
import { catalog, findByName } from "../protocol/catalog.ts";
import type { ProgramChoice } from "./program-choice.ts";
import { nameOfProgram, type ProgramFiles } from "./program-files.ts";
import { readOptions, writeOptions } from "./program-options.ts";

export interface Benchmark {
  /** Either of these serves as the option `benchmark`. */
  name: string;
  uri: string;
  description: string;
}

const bundledSet = "phasewalk-v1";
const userSet = "user-v0";
const added: { name: string; choice: ProgramChoice }[] = [];
/** The name under which each file was added. */
const addedNames = new WeakMap<ProgramFiles, string>();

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
  if (findByName(listBenchmarks(), name)) throw new PhasewalkError(`There is already a benchmark '${name}'.`);
  const own = { ...choice, program: structuredClone(choice.program) };
  addedNames.set(own.program, name.trim());
  added.push({ name: name.trim(), choice: own });
  return uriOf(own);
}

/** The URI of a loaded program's choice. Equal choices have equal URIs. */
export function uriOf({ benchmark, program, ...options }: ProgramChoice): string {
  const query = new URLSearchParams(writeOptions(options));
  const [set, name] = program ? [userSet, addedNames.get(program) ?? nameOfProgram(program)] : [bundledSet, benchmark];
  return `benchmark://${set}/${encodeURIComponent(String(name))}${query.size > 0 ? `?${query}` : ""}`;
}

/**
 * Turns a URI or an added benchmark's name into a choice that needs no looking up. Options given beside
 * it win. `current` is a program that the URI may mean although it was never added.
 */
export function resolveBenchmark<Choice extends ProgramChoice>(choice: Choice, current?: ProgramFiles): Choice {
  const { benchmark, program } = choice;
  if (typeof benchmark !== "string" || program) return choice;
  const [, set, path = "", query = ""] =
    /^(?:benchmark:\/\/)?(?:([^/?]+)\/)?([^?]*)\??(.*)$/is.exec(benchmark.trim()) ?? [];
  const own = findByName(added, benchmark);
  // URLSearchParams decodes without throwing on a stray percent sign.
  const name = own?.name ?? String(new URLSearchParams(`name=${path.replaceAll("+", "%2B")}`).get("name"));
  const dataSet = own ? userSet : (set?.toLowerCase() ?? (findByName(added, name) ? userSet : bundledSet));
  const given = Object.fromEntries(Object.entries(choice).filter(([, value]) => value !== undefined));
  const options = { ...readOptions([...new URLSearchParams(own ? "" : query)]), ...given };

  if (dataSet === bundledSet) return { ...options, benchmark: name } as Choice;
  if (dataSet !== userSet) {
    throw new PhasewalkError(`There is no data set '${set}'. The bundled programs are in ${bundledSet}.`);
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
