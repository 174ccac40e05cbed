// How C and C++ become unoptimised IR. The build compiles the bundled programs with the same flags.
import type { Target } from "../protocol/documents.ts";
import { featuresOf, listOf, type ProgramOptions } from "./program-options.ts";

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

export const triples: Record<Target, string> = { wasm32: "wasm32-wasip1", "x86-64": "x86_64-linux-musl" };

/** What WASI lacks and its C library stands in for, such as `clock`. */
export const emulated = ["getpid", "mman", "process-clocks", "signal"];

/** IR that is free of optnone and noinline, and has readable names. */
const unoptimised = ["-O1", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names"];

/** The flags that mean the same to any clang. */
export function clangFlags(name: string, language: Language, options: ProgramOptions): string[] {
  const { target = "wasm32", cpu } = options;
  const std = options.std?.trim().toLowerCase();
  const isCxx = language === "c++";
  const ownStd = std && std.includes("++") === isCxx ? std : undefined;
  return [
    `--target=${triples[target]}`,
    `-std=${ownStd ?? (isCxx ? "gnu++20" : "gnu17")}`,
    // The C++ library was built without them.
    ...(isCxx ? ["-fno-exceptions"] : []),
    ...unoptimised,
    ...(cpu ? [`${target === "wasm32" ? "-mcpu" : "-march"}=${cpu}`] : []),
    ...featuresOf(options).flatMap((feature) => ["-Xclang", "-target-feature", "-Xclang", feature]),
    ...(isPreprocessed(name) ? [] : preprocessorFlags(options)),
  ];
}

function preprocessorFlags(options: ProgramOptions): string[] {
  const { target = "wasm32" } = options;
  const macros = target === "wasm32" ? emulated.map((name) => `_WASI_EMULATED_${name.replace("-", "_")}`) : [];
  return [
    ...macros.map((macro) => `-D${macro.toUpperCase()}`),
    // A flag with an empty value would take the next word as its value.
    ...(["D", "I"] as const).flatMap((flag) =>
      listOf(options[flag]).flatMap((value) => (value.trim() ? `-${flag}${value.trim()}` : [])),
    ),
  ];
}

/** Where the toolchain's worker puts musl's headers. */
export const muslFolder = ".musl";

/** The bundled clang's command, which writes IR to standard output: a file is copied again on every write. */
export function clangCommand(name: string, language: Language, options: ProgramOptions): string[] {
  const headers = [...(language === "c++" ? ["/usr/include/c++/v1"] : []), `/${muslFolder}`];
  const needsMusl = options.target === "x86-64" && !isPreprocessed(name);
  const type = isPreprocessed(name) ? { c: "cpp-output", "c++": "c++-cpp-output" }[language] : language;
  return [
    ...clangFlags(name, language, options),
    ...(needsMusl ? ["-nostdlibinc", ...headers.flatMap((folder) => ["-isystem", folder])] : []),
    ...["-fno-color-diagnostics", "-S", "-emit-llvm", "-o", "-", "-x", type, asOperand(name)],
  ];
}

/** A leading dash would make the file an option, and an at sign a list of options. */
export function asOperand(name: string): string {
  return /^[-@]/.test(name) ? `./${name}` : name;
}
