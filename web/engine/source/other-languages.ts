// Files that people bring and the bundled clang does not compile, and how to get IR from each.

const languages: [extension: RegExp, language: string, command: string][] = [
  [/\.rs$/i, "Rust", "rustc --emit=llvm-ir -C opt-level=1 -C no-prepopulate-passes"],
  [/\.zig$/i, "Zig", "zig build-obj -femit-llvm-ir"],
  [/\.swift$/i, "Swift", "swiftc -emit-ir"],
  [/\.(f|for|f9[05]|f0[38])$/i, "Fortran", "flang -S -emit-llvm"],
  [/\.mm?$/i, "Objective-C", "clang -S -emit-llvm"],
];

/** What the file is and what to give in its place, if its name shows that it cannot be a program's part. */
export function adviceOnLanguage(name: string): string | undefined {
  if (/\.(s|asm|wat)$/i.test(name)) {
    return `${name} is assembly, which cannot be turned back into IR. Give its source, or IR from clang -S -emit-llvm.`;
  }
  const [, language, command] = languages.find(([extension]) => extension.test(name)) ?? [];
  return language && `${name} is ${language}, and Phasewalk compiles only C and C++. Give its IR, from: ${command}`;
}
