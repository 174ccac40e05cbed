// Merging a program's options with what its `flags` say, into the one description that clang's command is made from.

import { PhasewalkError } from "../base/errors.ts";
import type { TargetInfo } from "../protocol/catalog-types.ts";
import { asOperand, type Compilation } from "./clang-command.ts";
import { tidyPath } from "./program-files.ts";
import { featuresOf, listOf, type ProgramOptions } from "./program-options.ts";
import { type Argument, readFlags, spell, targetWithFlags, wordsOf } from "./read-flags.ts";
import { findTarget, nameOfPlatform, requirePlatform } from "./targets.ts";

export interface ProgramSettings extends Compilation {
  /** The option `target` in its one spelling, if the options or the flags chose one. */
  target: string | undefined;
  minsize: boolean;
  functionSections: boolean;
  dataSections: boolean;
  /** What `flags` asks of the front end, as the user would type it. */
  frontEndFlags: string[];
  includeOnly: string[];
  notes: string[];
}

/** The option wins, unless the flags give a triple of the very target that it names. */
function chooseTarget(option: string | undefined, fromFlags: string | undefined, notes: string[]): string | undefined {
  if (option === undefined) return fromFlags;
  const platform = requirePlatform(option);
  const name = nameOfPlatform(platform);
  if (fromFlags === undefined || fromFlags === name) return name;
  if (requirePlatform(fromFlags).row.name === name) return fromFlags;
  notes.push(`The flags are for ${fromFlags}, but the option target chose ${name}.`);
  return name;
}

/** Clang reads a word that begins with an at sign as a file of more flags, even where it is a flag's value. */
function refuseFlagFiles(values: string[]): void {
  const found = values.find((value) => value.trim().startsWith("@"));
  if (found) throw new PhasewalkError(`'${found}' is not the name of a macro or a processor.`);
}

function refuseUnfitFlags(kept: Argument[], row: TargetInfo): void {
  const refuse = (flag: string, why: string): never => {
    throw new PhasewalkError(`The flag ${flag} cannot be honoured: ${why}.`);
  };
  const exceptions = kept.findLast(({ name }) => /^-f(no-)?(cxx-)?exceptions$/.test(name))?.name;
  if (row.library === "wasi" && exceptions && !exceptions.startsWith("-fno-")) {
    refuse(exceptions, `the C++ library of ${row.name} has no exceptions`);
  }
  // Clang would ignore some flags of another architecture, and change the triple for others.
  for (const { name, row: flag } of kept) {
    const own = flag?.use === "clang" && flag.architecture ? findTarget(flag.architecture) : undefined;
    if (own && own.backEnd !== row.backEnd) refuse(name, `it is for ${own.name}, and the target is ${row.name}`);
  }
}

function wordsForClang(flag: Argument): string[] {
  const { row, value } = flag;
  return wordsOf(value === undefined || row?.value === "macro" ? flag : { ...flag, value: asOperand(value) });
}

export function settingsOf(options: ProgramOptions & { program?: unknown }): ProgramSettings {
  if (typeof (options.minsize ?? false) !== "boolean") {
    throw new PhasewalkError(`The option minsize takes true or false, not '${options.minsize}'.`);
  }
  const { kept, notes, ...read } = readFlags(options.flags);
  const fromFlags = read.target && targetWithFlags(read.target, kept);
  const target = targetWithFlags(chooseTarget(options.target, fromFlags, notes), kept);
  const { row, triple } = requirePlatform(target);

  refuseUnfitFlags(kept, row);
  const D = [...listOf(options.D), ...read.D];
  const macros = kept.flatMap(({ row, value }) => (row?.value === "macro" && value) || []);
  refuseFlagFiles([...D, ...macros, ...listOf(options.cpu)]);

  const isOn = (use: string): boolean =>
    kept.findLast(({ row }) => row?.use === use)?.name.startsWith("-fno-") === false;
  const forClang = kept.filter(({ row }) => row?.use === "clang" || row?.use === "D");
  return {
    target,
    row,
    triple,
    D,
    I: [...listOf(options.I), ...read.I],
    std: options.std || read.std,
    cpu: options.cpu,
    features: featuresOf(options),
    flags: forClang.flatMap(wordsForClang),
    isBundled: !options.program,
    includeOnly: listOf(options.includeOnly).map(tidyPath),
    minsize: options.minsize === true || read.minsize,
    functionSections: isOn("functionSections"),
    dataSections: isOn("dataSections"),
    frontEndFlags: [
      ...read.D.map((macro) => `-D${macro}`),
      ...read.I.map((folder) => `-I${folder}`),
      ...(read.std ? [`-std=${read.std}`] : []),
      ...forClang.map(spell),
    ],
    notes,
  };
}
