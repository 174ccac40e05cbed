// Turning the URI of a data set's program into its files. The program is fetched or generated if need be.
import { PhasewalkError } from "../base/errors.ts";
import { readUri, recordOrigin } from "../source/benchmarks.ts";
import { settingsOf } from "../source/compilation.ts";
import type { ProgramChoice } from "../source/program-choice.ts";
import { listOf } from "../source/program-options.ts";
import { csmithProgram, csmithSeeds, csmithSet } from "./csmith.ts";
import { debianSet, debianTarget, readDebianProgram } from "./debian.ts";
import { readProgram, readWithIncludes } from "./disk.ts";
import { splits } from "./packages.ts";
import { system } from "./system.ts";

export const debianUri = (name: string): string => `benchmark://${debianSet}/${name}`;
export const csmithUri = (seed: number): string => `generator://${csmithSet}/${seed}`;

async function fromDebian(name: string, options: ProgramChoice): Promise<ProgramChoice> {
  if (["", ...splits].includes(name.toLowerCase())) {
    throw new PhasewalkError(`${debianSet}/${name} is a data set, and not one program. Name one of its programs.`);
  }
  const { row, frontEndFlags } = settingsOf({ ...options, target: options.target ?? debianTarget });
  if (row.name !== debianTarget || frontEndFlags.length > 0 || listOf(options.D).length > 0 || options.std) {
    throw new PhasewalkError(`${debianSet} is compiled for ${debianTarget}, and takes no other target or C flags.`);
  }
  const { program, source } = await readDebianProgram(name);
  recordOrigin(program, { uri: debianUri(name), source, target: debianTarget });
  return { ...options, program, target: debianTarget };
}

async function fromCsmith(name: string, options: ProgramChoice): Promise<ProgramChoice> {
  if (!/^\d+$/.test(name) || Number(name) >= csmithSeeds) {
    throw new PhasewalkError(`A program of ${csmithSet} has a seed from 0 to ${csmithSeeds - 1}, as ${csmithUri(7)}.`);
  }
  const { file, include } = await csmithProgram(Number(name));
  // The headers go beside the source, so that it needs no option.
  const program = [...readWithIncludes([file], { folders: [include] })].map(([place, data]) => ({
    name: system().path.basename(place),
    data,
  }));
  recordOrigin(program, { uri: csmithUri(Number(name)) });
  return { ...options, program };
}

/** Any other choice is returned as it is. Options that are given beside a URI win over those in it. */
export async function resolveDatasetProgram(choice: ProgramChoice): Promise<ProgramChoice> {
  const { benchmark, ...rest } = choice;
  if (typeof benchmark !== "string" || choice.program) return choice;
  if (/^file:/i.test(benchmark)) return { ...rest, ...readProgram([system().url.fileURLToPath(benchmark)], rest) };
  const { dataSet, name, options } = readUri(benchmark, rest);
  if (dataSet === debianSet) return fromDebian(name, options);
  return dataSet === csmithSet ? fromCsmith(name, options) : choice;
}
