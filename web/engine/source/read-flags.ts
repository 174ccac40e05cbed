// Reading the option `flags`, which may be a whole pasted command.
import { PhasewalkError } from "../base/errors.ts";
import { awaitsValue, type Flag, findFlag } from "./flag-table.ts";
import { type ProgramOptions, wordsIn } from "./program-options.ts";
import { isCompiler, prefixOfCompiler, quoteWord, wordsOfCommand } from "./shell-words.ts";
import { architectureOf, findTarget, nameOfPlatform, requirePlatform } from "./targets.ts";

export interface ClangCommand {
  /** Only those that the command sets. `D`, `I` and `flags` are lists. */
  options: Pick<ProgramOptions, "target" | "D" | "I" | "std" | "minsize" | "flags">;
  /** Sentences that name what was left out. */
  notes: string[];
}

/** One flag with its value. A word that is no flag, such as the name of a file, has no row. */
export interface Argument {
  row?: Flag;
  name: string;
  value?: string;
}

export interface ReadFlags {
  target?: string | undefined;
  std?: string | undefined;
  D: string[];
  I: string[];
  minsize: boolean;
  /** The flags that no other option stands for, in their order. */
  kept: Argument[];
  notes: string[];
}

/** These come before the compiler, and run it. */
const launchers = /(^|\/)(s?ccache|distcc|time|env|xcrun)$/;
const fileName = /\.(c|cc|cp|cpp|cxx|c\+\+|ii?|h|hpp|s|ll|bc|o|obj|a|so|lib|ld)$/i;
/** These two only keep clang from optimising, as Phasewalk does anyway. The commands that it prints have one. */
const keepsUnoptimised = /^-disable-(llvm-passes|llvm-optzns|O0-optnone)$/;

export function wordsOf({ name, value }: Argument): string[] {
  if (value === undefined) return [name];
  return /^-[DUIlL]$|=$/.test(name) && value ? [name + value] : [name, value];
}

export function spell(argument: Argument): string {
  return wordsOf(argument).map(quoteWord).join(" ");
}

function splitArguments(flags: ProgramOptions["flags"]): Argument[] {
  const found: Argument[] = [];
  const words = wordsOfCommand(wordsIn(flags));
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    const row = findFlag(word);
    if (word === "-Xclang" && keepsUnoptimised.test(words[index + 1] ?? "")) {
      index++;
    } else if (row?.use === "refused") {
      throw new PhasewalkError(`The flag ${word} cannot be honoured: ${row.why}.`);
    } else if (row?.value) {
      const name = row.pattern.exec(word)?.[0] as string;
      const value = awaitsValue(word) ? words[++index] : word.slice(name.length);
      if (!value?.trim()) throw new PhasewalkError(`The flag ${word} needs a value.`);
      found.push({ row, name, value });
    } else if (row || isCompiler(word) || launchers.test(word) || (fileName.test(word) && !word.startsWith("-"))) {
      found.push({ ...(row && { row }), name: word });
    } else {
      const what = word.startsWith("-") ? `The flag ${word} is not one` : `'${word}' is not a flag`;
      throw new PhasewalkError(`${what} that Phasewalk knows, so it cannot be honoured. Take it out.`);
    }
  }
  return found;
}

/** As in clang, a flag such as -march=rv32imc corrects the target's width. With no target, it chooses one. */
export function targetWithFlags(target: string | undefined, kept: Argument[]): string | undefined {
  const implied = kept.flatMap(({ row }) => (row?.use === "clang" && row.architecture) || []).at(-1);
  const row = implied === undefined ? undefined : findTarget(implied);
  if (!row || target === undefined) return target ?? row?.name;
  const given = requirePlatform(target);
  if (given.row === row || given.row.backEnd !== row.backEnd) return target;
  if (given.triple === given.row.triple) return row.name;
  return nameOfPlatform(requirePlatform(given.triple.replace(/^[^-]+/, architectureOf(row.triple))));
}

/** riscv-none-elf-gcc has no width in its name, and compiles for 32 bits unless -march says otherwise. */
function tripleOfCompiler(name: string): string | undefined {
  return prefixOfCompiler(name)?.replace(/^riscv-none-\w+$/, "riscv32-unknown-elf");
}

/** Arm's gcc for bare metal shortens enums, and clang does not. Their objects would disagree on the layout of structs. */
function defaultsOfCompiler(compiler: string, given: Argument[]): Argument[] {
  const isBareArmGcc =
    /^arm\w*-(\w+-)?eabi$/i.test(prefixOfCompiler(compiler) ?? "") && !/clang[^\\/]*$/i.test(compiler);
  const hasLinuxAbi = given.findLast(({ name }) => name.startsWith("-mabi="))?.name === "-mabi=aapcs-linux";
  const hasChosen = given.some(({ name }) => /^-f(no-)?short-enums$/.test(name));
  return isBareArmGcc && !hasLinuxAbi && !hasChosen ? splitArguments("-fshort-enums") : [];
}

function listed(found: Argument[]): string {
  return [...new Set(found.map(spell))].join(" ");
}

export function readFlags(flags: ProgramOptions["flags"]): ReadFlags {
  const all = splitArguments(flags);
  const using = (use: Flag["use"]): Argument[] => all.filter(({ row }) => row?.use === use);
  const valuesOf = (found: Argument[]): string[] => found.map(({ value }) => value as string);

  const compilers = all.filter(({ row, name }) => !row && isCompiler(name));
  if (compilers.length > 1) throw new PhasewalkError("The flags hold several commands. Give one.");
  const target = valuesOf(using("target")).at(-1) ?? tripleOfCompiler(compilers[0]?.name ?? "");

  // Options come before flags in clang's command, so a -D that follows a -U must stay a flag.
  const firstU = all.findIndex(({ name }) => name === "-U");
  const lateD = new Set(firstU < 0 ? [] : all.slice(firstU).filter(({ row }) => row?.use === "D"));
  const level = all.findLast(({ name }) => name.startsWith("-O"));
  const kept = all.flatMap((flag): Argument[] => {
    if (flag === level && flag.name === "-Ofast") return splitArguments("-ffast-math");
    const isKept = ["clang", "functionSections", "dataSections"].includes(flag.row?.use ?? "") || lateD.has(flag);
    return isKept ? [flag] : [];
  });

  kept.push(...defaultsOfCompiler(compilers[0]?.name ?? "", kept));
  const levels = using("level").filter((flag) => flag !== level || flag.name !== "-Oz");
  const files = all.filter(({ row, name }) => !row && !isCompiler(name) && fileName.test(name));
  const notes = [
    ["These flags have no bearing on the code, and were left out", using("none")],
    ["The steps choose the passes, so these flags choose none", levels],
    ["The files that the command names were not read from it", files],
  ] as const;
  return {
    target: target && nameOfPlatform(requirePlatform(target)),
    std: valuesOf(using("std")).at(-1),
    D: valuesOf(using("D").filter((flag) => !lateD.has(flag))),
    I: valuesOf(using("I")),
    minsize: level?.name === "-Oz",
    kept,
    notes: notes.flatMap(([sentence, found]) => (found.length > 0 ? `${sentence}: ${listed(found)}.` : [])),
  };
}

/** Reads a command of clang or gcc, or only its flags. Throws a PhasewalkError that names a flag it cannot honour. */
export function readClangCommand(text: string): ClangCommand {
  const { kept, notes, target, ...rest } = readFlags(String(text));
  const options = { target: target && targetWithFlags(target, kept), ...rest, flags: kept.map(spell) };
  const isSet = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  return { options: Object.fromEntries(Object.entries(options).filter(([, value]) => isSet(value))), notes };
}

/** Whether the flags can put text into a source: a macro, or a file. Flags that cannot be read might. */
export function flagsBringCode(flags: ProgramOptions["flags"]): boolean {
  try {
    return splitArguments(flags).some(({ row }) => row?.value !== undefined && row.value !== "word");
  } catch {
    return true;
  }
}

/** The value of each -D. */
export function macrosIn(flags: ProgramOptions["flags"]): string[] {
  return splitArguments(flags).flatMap(({ row, value }) => (row?.use === "D" && value) || []);
}

/** The same flags with other paths of headers. A flag is left out if `move` returns nothing for its path. */
export function movePaths(
  flags: ProgramOptions["flags"],
  move: (path: string, kind: "file" | "folder") => string | undefined,
): string[] {
  return splitArguments(flags).flatMap((flag) => {
    const kind = flag.row?.value;
    if (kind !== "file" && kind !== "folder") return spell(flag);
    const value = move(flag.value as string, kind);
    return value === undefined ? [] : spell({ ...flag, value });
  });
}
