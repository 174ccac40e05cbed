// The commands that make a state in a native build of LLVM 19.

import { asOperand, clangFlags, languageOf, triples } from "./clang-command.ts";
import { openState, type StateChoice } from "./emit.ts";
import { exportLine } from "./export-line.ts";
import { extraLibraries, memoryFlags } from "./linker.ts";
import { frontSlot } from "./pool.ts";
import type { Program } from "./program.ts";
import { namesIn } from "./program-options.ts";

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
  /** Whether running the `opt` line afresh gave the same code as the steps. */
  verified: boolean;
}

const preparedName = "prepared.bc";

function frontEndCommands({ units, choice }: Program): string[][] {
  if (!units.some(languageOf)) return [];
  const exports = namesIn(choice.export).flatMap((name) =>
    name === "main" ? [name, "__main_void", "__main_argc_argv"] : name,
  );
  const moduleOf = (name: string): string => (units.length === 1 ? preparedName : asOperand(`${name}.bc`));
  const commands = units.flatMap((name) => {
    const language = languageOf(name);
    if (!language) return [];
    const flags = clangFlags(language, choice).map((flag) => (flag === "-O1" && choice.minsize ? "-Oz" : flag));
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

export async function nativeCommands(choice: StateChoice = {}): Promise<NativeCommands> {
  const { program, steps, deadline } = await openState(choice);
  const input = program.choice.program && !program.differsFromInput ? program.name : preparedName;
  const { episode } = await frontSlot.call("configure", { observationSpace: "Fingerprint", rewardSpace: null });
  const { observations } = await frontSlot.call(
    "step",
    { episode, wrappers: [], actions: steps },
    { program, deadline },
  );
  const request = { steps, expected: String(observations[0]), input };
  const { command, verified } = await exportLine(frontSlot, request, { program, deadline });

  const relocation = program.isPositionIndependent ? ["-relocation-model=pic"] : [];
  const linker = program.units.some((name) => languageOf(name) === "c++") ? "clang++" : "clang";
  const libraries = extraLibraries.map((name) => `-l${name}`);
  const [llc = "", link, ...clang] = await frontSlot.call("quoteCommands", {
    commands: [
      ["llc", "-O2", ...relocation, "-filetype=obj", "output.bc", "-o", "output.o"],
      [
        linker,
        `--target=${triples.wasm32}`,
        "output.o",
        `-Wl,${memoryFlags.join()}`,
        ...libraries,
        "-o",
        "output.wasm",
      ],
      ...frontEndCommands(program),
    ],
  });
  return { input, clang, opt: command, llc, ...(!program.whyNotRunnable && { link }), verified };
}
