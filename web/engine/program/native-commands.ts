// The commands that make a state in a native build of the same LLVM.

import { asOperand, clangFlags, languageOf } from "../source/clang-command.ts";
import { settingsOf } from "../source/compilation.ts";
import { filesOf } from "../source/program-files.ts";
import { listOf, namesIn } from "../source/program-options.ts";
import { movePaths } from "../source/read-flags.ts";
import { requirePlatform } from "../source/targets.ts";
import { extraLibraries, memoryFlags } from "../toolchain/wasm-linker.ts";
import { frontSlot } from "../workers/pool.ts";
import { openState, type StateChoice } from "./emit.ts";
import { exportLine } from "./export-line.ts";
import { fingerprintAfter } from "./fingerprint.ts";
import type { Program } from "./program.ts";

/** Each is a line for a POSIX shell. */
export interface NativeCommands {
  /** The file that `opt` starts from: the user's own IR, or else `program.bitcode` saved under this name. */
  input: string;
  /** Make `input` from the sources, if there are any. Another release of clang gives slightly different IR. */
  clang: string[];
  /** From `input`, these two give exactly the state's IR and its object file. */
  opt: string;
  llc: string;
  /** Links that object, if the program can be run. It needs a WASI sysroot. */
  link?: string;
  /** The arguments to add to `clang -Oz`, if plain clang can follow the steps. */
  flags?: string[];
  /** Whether running the `opt` line afresh gave the same code as the steps. */
  verified: boolean;
}

/** Where the files are, as seen from the folder in which the commands will run. */
export interface Places {
  /** The folder that the program's file names start from. */
  folder?: string | undefined;
  /** The prepared module. It is prepared.bc unless told. */
  prepared?: string | undefined;
}

function pathIn(folder: string | undefined, name: string): string {
  if (!folder || folder === "." || name.startsWith("/")) return name;
  return name === "." ? folder : `${folder}/${name}`;
}

function frontEndCommands(program: Program, folder: string | undefined, preparedName: string): string[][] {
  if (!program.units.some(languageOf)) return [];
  const units = program.units.map((name) => pathIn(folder, name));
  const { choice } = program;
  // A file to include that is not the program's own is found in the folders of headers.
  const isOwn = (path: string): boolean => filesOf(choice.program).some(({ name }) => name === path);
  const settings = settingsOf({
    ...choice,
    I: listOf(choice.I).map((name) => pathIn(folder, name)),
    flags: movePaths(choice.flags, (path, kind) => (kind === "folder" || isOwn(path) ? pathIn(folder, path) : path)),
  });
  const exports = namesIn(choice.export).flatMap((name) =>
    name === "main" ? [name, "__main_void", "__main_argc_argv"] : name,
  );
  const moduleOf = (name: string): string => (units.length === 1 ? preparedName : asOperand(`${name}.bc`));
  const commands = units.flatMap((name) => {
    const language = languageOf(name);
    if (!language) return [];
    const flags = clangFlags(name, language, settings);
    return [
      [language === "c" ? "clang" : "clang++", ...flags, "-c", "-emit-llvm", asOperand(name), "-o", moduleOf(name)],
    ];
  });
  const modules = units.map((name) => (languageOf(name) ? moduleOf(name) : asOperand(name)));
  if (units.length > 1) commands.push(["llvm-link", ...modules, "-o", preparedName]);
  if (exports.length > 0) {
    const list = `-internalize-public-api-list=${exports.join()}`;
    commands.push(["opt", "-passes=internalize", list, preparedName, "-o", preparedName]);
  }
  return commands;
}

export async function nativeCommands(options: StateChoice & Places = {}): Promise<NativeCommands> {
  const { folder, prepared = "prepared.bc", ...choice } = options;
  const { program, steps, deadline } = await openState(choice);
  const input = program.choice.program && !program.differsFromInput ? pathIn(folder, program.name) : prepared;
  const request = { steps, expected: await fingerprintAfter(program, steps, deadline), input };
  const {
    command,
    verified,
    codegenLevel,
    options: llvmOptions,
    flags,
  } = await exportLine(frontSlot, request, { program, deadline });

  const settings = [
    ...(program.isPositionIndependent ? ["-relocation-model=pic"] : []),
    ...(program.hasFunctionSections ? ["-function-sections"] : []),
    ...(program.hasDataSections ? ["-data-sections"] : []),
    ...llvmOptions.map((setting) => `-${setting}`),
  ];
  const linker = program.units.some((name) => languageOf(name) === "c++") ? "clang++" : "clang";
  const libraries = extraLibraries.map((name) => `-l${name}`);
  const [llc = "", link, ...clang] = await frontSlot.call("quoteCommands", {
    commands: [
      ["llc", `-O${codegenLevel}`, ...settings, "-filetype=obj", "output.bc", "-o", "output.o"],
      [
        linker,
        `--target=${requirePlatform().triple}`,
        "output.o",
        `-Wl,${memoryFlags.join()}`,
        ...libraries,
        "-o",
        "output.wasm",
      ],
      ...frontEndCommands(program, folder, asOperand(prepared)),
    ],
  });
  return {
    input,
    clang,
    opt: command,
    llc,
    ...(!program.whyNotRunnable && { link }),
    ...(flags && { flags }),
    verified,
  };
}
