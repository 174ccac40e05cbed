// How C and C++ become unoptimised IR. The build compiles the bundled programs with the same flags.
import type { TargetInfo } from "../protocol/catalog-types.ts";
import { type ProcessorChoice, withProcessorFlags } from "./processor-flags.ts";

/** All that decides how a source is compiled. `settingsOf` makes it from a program's options. */
export interface Compilation extends ProcessorChoice {
  D?: string[];
  I?: string[];
  std?: string | undefined;
  minsize?: boolean;
  isBundled: boolean;
  /** Each instruction is to carry its line. */
  keepsLines?: boolean;
}

export type Language = "c" | "c++";

/** Tells a file's language from its name. As in clang, a capital .C is C++. Other extensions may be in any case. */
export function languageOf(name: string): Language | undefined {
  if (/\.(c|[iI])$/.test(name)) return "c";
  return /\.(c|cp|cpp|cc|cxx|c\+\+|ii)$/i.test(name) ? "c++" : undefined;
}

/** Whether the file is the output of `clang -E`, for which clang takes no -D or -I. */
export function isPreprocessed(name: string): boolean {
  return /\.ii?$/i.test(name);
}

/** What WASI lacks and its C library stands in for, such as `clock`. */
export const emulated = ["getpid", "mman", "process-clocks", "signal"];

/**
 * The IR that clang would give its own passes. At -O0 it would be marked optnone, and at -O1 its loops as not to be
 * unrolled. For -O2 and -O3 it is the same. -Oz marks it minsize, and defines __OPTIMIZE_SIZE__.
 */
function unoptimised({ minsize }: Compilation): string[] {
  return [minsize ? "-Oz" : "-O2", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names"];
}

/** The flags that mean the same to any clang. */
export function clangFlags(name: string, language: Language, compilation: Compilation): string[] {
  const { row, triple, isBundled } = compilation;
  const std = compilation.std?.trim().toLowerCase();
  const isCxx = language === "c++";
  const ownStd = std && std.includes("++") === isCxx ? std : undefined;
  return [
    `--target=${triple}`,
    `-std=${ownStd ?? (isCxx ? "gnu++20" : "gnu17")}`,
    // WASI's C++ library was built without them, and a bundled program should do the same work on every target.
    ...(isCxx && (row.library === "wasi" || isBundled) ? ["-fno-exceptions"] : []),
    ...unoptimised(compilation),
    ...(isPreprocessed(name) ? [] : preprocessorFlags(compilation)),
    ...withProcessorFlags(compilation),
  ];
}

function preprocessorFlags({ row, D = [], I = [] }: Compilation): string[] {
  const macros = row.library === "wasi" ? emulated.map((name) => `_WASI_EMULATED_${name.replace("-", "_")}`) : [];
  // A flag with an empty value would take the next word as its value.
  const filled = (values: string[]): string[] => values.map((value) => value.trim()).filter(Boolean);
  return [
    ...macros.map((macro) => `-D${macro.toUpperCase()}`),
    ...filled(D).map((macro) => `-D${macro}`),
    ...filled(I).map((folder) => `-I${asOperand(folder)}`),
  ];
}

/** Where the toolchain's worker puts the headers of the C library. Its folder `c++` may configure libc++. */
export const headersFolder = ".libc";

/** The archive of the target's headers. WASI's need none, since they come with clang. */
export function headersArchive({ library }: TargetInfo): string | undefined {
  return library === "wasi" ? undefined : `${library.replace("/", "-")}.zip`;
}

function headerFlags(language: Language, { row, triple, flags = [] }: Compilation): string[] {
  const isOwn = headersArchive(row) === undefined;
  // Clang finds its own headers by the triple.
  if ((isOwn && triple === row.triple) || flags.some((flag) => /^-nostd(lib)?inc$/.test(flag))) return [];
  const hasLibcxx = language === "c++" && !flags.includes("-nostdinc++");
  const library = isOwn ? `/usr/include/${row.triple}` : `/${headersFolder}`;
  const folders = [...(hasLibcxx ? [`${library}/c++`, "/usr/include/c++/v1"] : []), library];
  return ["-nostdlibinc", ...folders.flatMap((folder) => ["-isystem", folder])];
}

/** The bundled clang's command, which writes IR to standard output: a file is copied again on every write. */
export function clangCommand(name: string, language: Language, compilation: Compilation): string[] {
  const type = isPreprocessed(name) ? { c: "cpp-output", "c++": "c++-cpp-output" }[language] : language;
  return [
    ...clangFlags(name, language, compilation),
    ...(isPreprocessed(name) ? [] : headerFlags(language, compilation)),
    ...(compilation.keepsLines ? ["-gline-tables-only"] : []),
    ...["-fno-color-diagnostics", "-S", "-emit-llvm", "-o", "-", "-x", type, asOperand(name)],
  ];
}

/** A leading dash would make the file an option, and an at sign a list of options. */
export function asOperand(name: string): string {
  return /^[-@]/.test(name) ? `./${name}` : name;
}
