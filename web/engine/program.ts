// From what a user names as a program to a prepared module.
import { resolveBenchmark } from "./benchmarks.ts";
import { catalog, findByName, requireByName } from "./catalog.ts";
import type { Target } from "./catalog-types.ts";
import type { Prepared } from "./core.ts";
import { PhasewalkError } from "./errors.ts";
import { readData } from "./platform.ts";
import { frontSlot } from "./pool.ts";

export interface ProgramFile {
  /** A file name. */
  name: string;
  data: string | Uint8Array;
}

export interface ProgramOptions {
  /** For bundled programs. IR keeps its own triple. */
  target?: Target | undefined;
  /** Marks functions as `clang -Oz` does. */
  minsize?: boolean | undefined;
  /** Makes all other symbols internal. */
  export?: string | string[] | undefined;
}

/** A bundled program or the user's own, with its options. Without either, it is qsort. */
export interface ProgramChoice extends ProgramOptions {
  benchmark?: string | undefined;
  program?: ProgramFile | undefined;
}

export interface Program extends Prepared {
  /** The bundled program's name, or the file's. */
  name: string;
  /** What it was loaded from, which loads it again. */
  choice: ProgramChoice;
  /** Its C or C++, or nothing. */
  source: string;
}

/** Parts an object of options into those that choose the program and the rest. */
export function splitChoice<Options extends ProgramChoice>(
  options: Options,
): [ProgramChoice, Omit<Options, keyof ProgramChoice>] {
  const { benchmark, program, target, minsize, export: exported, ...rest } = options;
  return [{ benchmark, program, target, minsize, export: exported }, rest];
}

/** The choice as the reward needs it: those that measure shipped code turn on `minsize`. */
export function choiceForReward(choice: ProgramChoice, reward: string | null | undefined): ProgramChoice {
  return reward && findByName(catalog.rewards, reward)?.needsMinsize ? { ...choice, minsize: true } : choice;
}

export function namesIn(list: string | string[] | undefined): string[] {
  return [list ?? []].flat().flatMap((text) => text.split(/[\s,;]+/).filter(Boolean));
}

async function readBundled(choice: ProgramChoice): Promise<ProgramFile & { source: string }> {
  const { name, file, targets } = requireByName(catalog.benchmarks, "bundled program", choice.benchmark ?? "qsort");
  const available = targets.map((target) => ({ name: target }));
  const target = requireByName(available, `target for ${name}`, choice.target ?? "wasm32").name;
  const [data, source] = await Promise.all([readData(`${name}.${target}.bc`), readData(`${file}.txt`)]);
  return { name, data, source: new TextDecoder().decode(source) };
}

function checkFile({ name, data }: ProgramFile): ProgramFile & { source: string } {
  if (typeof name !== "string" || !(typeof data === "string" || ArrayBuffer.isView(data))) {
    throw new PhasewalkError("A program is { name, data }: a file name, and a string or a Uint8Array.");
  }
  if (data.length > catalog.limits.programBytes) {
    throw new PhasewalkError(`${name} is over the limit of ${catalog.limits.programBytes >> 20} MiB for a program.`);
  }
  if (/\.(c|cc|cpp|cxx)$/i.test(name)) {
    const command = "clang -O1 -Xclang -disable-llvm-passes -S -emit-llvm";
    throw new PhasewalkError(`${name} is source code. Compile it to IR first: ${command} ${name}`);
  }
  return { name, data, source: "" };
}

/** Loads a program and prepares its module, as it would be for `reward`. */
export async function loadProgram(options: ProgramChoice & { reward?: string | null | undefined }): Promise<Program> {
  const choice = choiceForReward(splitChoice(resolveBenchmark(options))[0], options.reward);
  if (choice.benchmark !== undefined && choice.program) {
    throw new PhasewalkError("Give either a benchmark or a program, not both.");
  }
  frontSlot.warmUp();
  const { name, data, source } = choice.program ? checkFile(choice.program) : await readBundled(choice);
  const request = { name, minsize: choice.minsize === true, exports: namesIn(choice.export) };
  const prepared = await frontSlot.call("prepare", request, { blobs: [data] });
  return { ...prepared, name, source, choice: choice.program ? choice : { ...choice, benchmark: name } };
}
