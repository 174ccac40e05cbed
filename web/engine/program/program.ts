// Loading a program. C and C++ are compiled to IR, and the core then links all the IR into one module and prepares it
// for passes. That module is the state from which every sequence of steps starts.

import { PhasewalkError } from "../base/errors.ts";
import { readData } from "../base/platform.ts";
import { catalog, requireByName } from "../protocol/catalog.ts";
import type { Target } from "../protocol/documents.ts";
import type { Prepared } from "../protocol/messages.generated.ts";
import { resolveBenchmark } from "../source/benchmarks.ts";
import { isPreprocessed, languageOf, triples } from "../source/clang-command.ts";
import { CompileError, type Diagnostic, readDiagnostics } from "../source/diagnostics.ts";
import { adviceOnLanguage } from "../source/other-languages.ts";
import { choiceForReward, type ProgramChoice, splitChoice } from "../source/program-choice.ts";
import { checkFiles, isModule, isUnit, nameOfProgram, type ProgramFile, whyLeftOut } from "../source/program-files.ts";
import { featuresOf, listOf, namesIn, type ProgramOptions, runSettingsOf } from "../source/program-options.ts";
import { compile } from "../toolchain/front-end.ts";
import { frontSlot } from "../workers/pool.ts";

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

/** A bundled program ships as bitcode. Clang is loaded only if an option changes what it would make of the source. */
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
    files: units.map(({ name, data, diagnostics }) => ({ name, data, isCompiled: diagnostics !== undefined })),
    minsize: choice.minsize === true,
    exports: namesIn(choice.export),
    cpu: choice.cpu,
    features: featuresOf(choice),
    // Workers remember what a state did when it ran, so other input makes another program.
    context: JSON.stringify(runSettingsOf(choice)),
  };
  return frontSlot.call("prepare", request).catch((error: Error) => {
    if (!(error instanceof PhasewalkError)) throw error;
    // Advice on the language waits until reading has failed, since `clang -S -emit-llvm` writes IR to files named .s.
    const advice = error.culprit === units[0]?.name && adviceOnLanguage(units[0]?.name ?? "");
    if (advice) throw new PhasewalkError(advice);
    if (error.kind === "abort") throw new PhasewalkError(`${units[0]?.name} cannot be read. ${error.message}`);
    const diagnostics = readDiagnostics(error.message).slice(0, 1);
    throw diagnostics.length > 0 ? new CompileError(error.message, diagnostics) : error;
  });
}

/** Returns notes on files that were left out, or that may not be read as the user expects. */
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
