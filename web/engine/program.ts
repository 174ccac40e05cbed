// From what a user names as a program to a prepared module.
import { resolveBenchmark } from "./benchmarks.ts";
import { catalog, findByName, requireByName } from "./catalog.ts";
import type { Target } from "./catalog-types.ts";
import { isPreprocessed, languageOf, triples } from "./clang-command.ts";
import type { Prepared } from "./core.ts";
import { CompileError, type Diagnostic, readDiagnostics } from "./diagnostics.ts";
import { PhasewalkError } from "./errors.ts";
import { compile } from "./front-end.ts";
import { adviceOnLanguage } from "./other-languages.ts";
import { readData } from "./platform.ts";
import { frontSlot } from "./pool.ts";
import {
  checkFiles,
  isModule,
  isUnit,
  nameOfProgram,
  type ProgramFile,
  type ProgramFiles,
  whyLeftOut,
} from "./program-files.ts";
import { featuresOf, listOf, namesIn, optionNames, type ProgramOptions, runSettingsOf } from "./program-options.ts";

/** A bundled program or the user's own, with its options. Without either, it is qsort. */
export interface ProgramChoice extends ProgramOptions {
  benchmark?: string | undefined;
  /** One file, or several with their headers, which are linked into one module. */
  program?: ProgramFiles | undefined;
}

export interface Program extends Prepared {
  /** The bundled program's name, or the first file's. */
  name: string;
  /** What it was loaded from, which loads it again. */
  choice: ProgramChoice;
  /** Its C or C++, or nothing. */
  source: string;
  /** The names of the files that were compiled or read as IR. */
  units: string[];
  /** Clang's warnings. */
  diagnostics: Diagnostic[];
}

/** A file as IR. */
interface Unit extends ProgramFile {
  source?: string;
  diagnostics?: Diagnostic[];
}

/** Parts an object of options into those that choose the program and the rest. */
export function splitChoice<Options extends ProgramChoice>(
  options: Options,
): [ProgramChoice, Omit<Options, keyof ProgramChoice>] {
  const own: string[] = ["benchmark", "program", ...optionNames];
  const part = (isOwn: boolean) =>
    Object.fromEntries(Object.entries(options).filter(([name]) => own.includes(name) === isOwn));
  return [part(true), part(false) as Omit<Options, keyof ProgramChoice>];
}

/** The choice as the reward needs it: those that measure shipped code turn on `minsize`. */
export function choiceForReward(choice: ProgramChoice, reward: string | null | undefined): ProgramChoice {
  return reward && findByName(catalog.rewards, reward)?.needsMinsize ? { ...choice, minsize: true } : choice;
}

function readTarget(name: string): Target {
  const spelt = String(name).replace(/^\s*(x86_64|amd64|x64)\s*$/i, "x86-64");
  const targets = Object.keys(triples).map((name) => ({ name }));
  return requireByName(targets, "target", spelt).name as Target;
}

function textOf(data: string | Uint8Array): string {
  return typeof data === "string" ? data : new TextDecoder().decode(data);
}

async function compileAll(files: ProgramFile[], options: ProgramOptions): Promise<Unit[]> {
  const includable = files.filter(({ name }) => !isModule(name));
  const units: Unit[] = [];
  for (const file of files.filter((file) => isUnit(file, files))) {
    const language = languageOf(file.name);
    const compiled = language && (await compile(file.name, language, includable, options));
    units.push(compiled ? { ...compiled, name: file.name, data: compiled.ir, source: textOf(file.data) } : file);
  }
  return units;
}

/** The source of a bundled program. */
export async function readBenchmarkSource(benchmark: string): Promise<{ name: string; data: string }> {
  const { file } = requireByName(catalog.benchmarks, "bundled program", benchmark);
  return { name: file, data: textOf(await readData(`${file}.txt`)) };
}

/** It comes compiled, unless an option changes what clang would make of it. */
async function readBundled(name: string, options: ProgramOptions): Promise<Unit[]> {
  if ([options.D, options.std, options.cpu, options.features].some((option) => listOf(option).join())) {
    return compileAll([await readBenchmarkSource(name)], options);
  }
  const module = readData(`${name}.${options.target ?? "wasm32"}.bc`);
  const [file, data] = await Promise.all([readBenchmarkSource(name), module]);
  return [{ name: file.name, data, source: file.data }];
}

function prepare(units: Unit[], choice: ProgramChoice): Promise<Prepared> {
  const request = {
    names: units.map(({ name }) => name),
    compiled: units.filter(({ diagnostics }) => diagnostics).map(({ name }) => name),
    minsize: choice.minsize === true,
    exports: namesIn(choice.export),
    cpu: choice.cpu,
    features: featuresOf(choice),
    // Workers remember what a state did when it ran, so other input makes another program.
    context: JSON.stringify(runSettingsOf(choice)),
  };
  return frontSlot.call("prepare", request, { blobs: units.map(({ data }) => data) }).catch((error: Error) => {
    if (!(error instanceof PhasewalkError)) throw error;
    // Only now, since `clang -S -emit-llvm` may have written IR to a file named .s.
    const advice = error.message.startsWith(`${units[0]?.name}:`) && adviceOnLanguage(units[0]?.name ?? "");
    if (advice) throw new PhasewalkError(advice);
    if (error.kind === "abort") throw new PhasewalkError(`${units[0]?.name} cannot be read. ${error.message}`);
    const diagnostics = readDiagnostics(error.message).slice(0, 1);
    throw diagnostics.length > 0 ? new CompileError(error.message, diagnostics) : error;
  });
}

/** What the user may not expect of how the files were read. */
function notesOnFiles(files: ProgramFile[], { target = "wasm32" }: ProgramOptions): string[] {
  return files.flatMap((file) => {
    const { name, data } = file;
    const advice = !isUnit(file, files) && whyLeftOut(name);
    if (advice) return `A file was left out. ${advice}`;
    // The line markers name the headers, and with them the sizes of types that the text relies on.
    const isForHost =
      isPreprocessed(name) && /^# \d+ "[^"\n]*(x86_64|aarch64|\/usr\/include\/(?!wasm))/m.test(textOf(data));
    if (!isForHost || target !== "wasm32") return [];
    return `${name} holds another platform's headers, whose types may have other sizes on wasm32. Choose the target that it was preprocessed for.`;
  });
}

/** Loads a program and prepares its module, as it would be for `reward`. */
export async function loadProgram(options: ProgramChoice & { reward?: string | null | undefined }): Promise<Program> {
  const choice = choiceForReward(splitChoice(resolveBenchmark(options))[0], options.reward);
  if (choice.benchmark !== undefined && choice.program) {
    throw new PhasewalkError("Give either a benchmark or a program, not both.");
  }
  if (choice.target !== undefined) choice.target = readTarget(choice.target);
  frontSlot.warmUp();

  const files = choice.program && checkFiles(choice.program);
  const name = files
    ? nameOfProgram(files)
    : requireByName(catalog.benchmarks, "bundled program", choice.benchmark ?? "qsort").name;
  const units = await (files ? compileAll(files, choice) : readBundled(name, choice));
  const sources = units.filter(({ source }) => source !== undefined);
  const prepared = await prepare(units, choice);
  return {
    ...prepared,
    notes: [...prepared.notes, ...notesOnFiles(files ?? [], choice)],
    name,
    choice: files ? choice : { ...choice, benchmark: name },
    source: sources.map(({ name, source }) => (sources.length > 1 ? `// ${name}\n${source}` : source)).join("\n"),
    units: units.map(({ name }) => name),
    diagnostics: units.flatMap(({ diagnostics = [] }) => diagnostics),
  };
}
