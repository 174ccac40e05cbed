// Loading a program. C and C++ are compiled to IR, and the core then links all the IR into one module and prepares it
// for passes. That module is the state from which every sequence of steps starts.

import { PhasewalkError } from "../base/errors.ts";
import { readData } from "../base/platform.ts";
import { remember } from "../base/remember.ts";
import { resolveDatasetProgram } from "../datasets/resolve.ts";
import { UnmetNeed } from "../protocol/calls.ts";
import { catalog, requireByName } from "../protocol/catalog.ts";
import type { PassFile, Prepared, PrepareRequest } from "../protocol/messages.generated.ts";
import { originOf, resolveBenchmark } from "../source/benchmarks.ts";
import { isPreprocessed, languageOf } from "../source/clang-command.ts";
import { type ProgramSettings, settingsOf } from "../source/compilation.ts";
import { CompileError, type Diagnostic, readDiagnostics } from "../source/diagnostics.ts";
import { adviceOnLanguage } from "../source/other-languages.ts";
import { choiceForReward, type ProgramChoice, refuseAllButChoice } from "../source/program-choice.ts";
import {
  checkFiles,
  filesOf,
  includedSources,
  isModule,
  isPassFile,
  isUnit,
  nameOfProgram,
  type ProgramFile,
  type ProgramFiles,
  whyLeftOut,
} from "../source/program-files.ts";
import { listOf, namesIn, runSettingsOf } from "../source/program-options.ts";
import { compile } from "../toolchain/front-end.ts";
import { compiledInterpreter, compiledModule } from "../workers/module.ts";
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
  /** The files that `pass<NAME>` runs. */
  passFiles: PassFile[];
  /** Clang's warnings. */
  diagnostics: Diagnostic[];
}

/** A file as IR. */
interface Unit extends ProgramFile {
  source?: string;
  diagnostics?: Diagnostic[];
  notes?: string[];
  filesRead?: string[];
}

export function textOf(data: string | Uint8Array): string {
  return typeof data === "string" ? data : new TextDecoder().decode(data);
}

async function compileAll(files: ProgramFile[], settings: ProgramSettings): Promise<Unit[]> {
  const includable = files.filter((file) => !isModule(file.name) && !isPassFile(file));
  const units: Unit[] = [];
  for (const file of files.filter((file) => isUnit(file, files) && !settings.includeOnly.includes(file.name))) {
    const language = languageOf(file.name);
    const compiled = language && (await compile(file.name, language, includable, settings));
    units.push(compiled ? { ...compiled, name: file.name, data: compiled.ir, source: textOf(file.data) } : file);
  }
  if (units.length === 0) throw new PhasewalkError("The option includeOnly leaves no file to compile.");
  return units;
}

/** The source of a bundled program. */
export async function readBenchmarkSource(benchmark: string): Promise<{ name: string; data: string }> {
  const { file } = requireByName(catalog.benchmarks, "bundled program", benchmark);
  return { name: file, data: textOf(await readData(`${file}.txt`)) };
}

/** A bundled program ships as bitcode. Clang is loaded only if an option changes what it would make of the source. */
async function readBundled(name: string, settings: ProgramSettings): Promise<Unit[]> {
  const { row, triple, D, std, cpu, features, flags } = settings;
  const { targets } = requireByName(catalog.benchmarks, "bundled program", name);
  if (!targets.includes(row.name)) {
    throw new PhasewalkError(`${name} does not compile for ${row.name}. Choose from: ${targets.join(", ")}.`);
  }
  if (triple !== row.triple || [D, std, cpu, features, flags].some((option) => listOf(option).join())) {
    return compileAll([await readBenchmarkSource(name)], settings);
  }
  const [file, data] = await Promise.all([
    readBenchmarkSource(name),
    readData(`${name}.${row.name}${settings.keepsLines ? ".lines" : ""}.bc`),
  ]);
  return [{ name: file.name, data, source: file.data }];
}

/** A bundled program that has only gained passes is still loaded from its bitcode, so writing a pass needs no clang. */
async function readOwn(files: ProgramFile[], settings: ProgramSettings): Promise<Unit[]> {
  const [only, another] = files.filter((file) => !isPassFile(file));
  const bundled = files.length > 1 && !another && catalog.benchmarks.find(({ file }) => file === only?.name);
  if (!only || !bundled || textOf(only.data) !== (await readBenchmarkSource(bundled.name)).data) {
    return compileAll(files, settings);
  }
  const units = await readBundled(bundled.name, { ...settings, isBundled: true });
  return units.map((unit) => ({ diagnostics: [], ...unit }));
}

/** Turns any name or URI into a choice that needs no looking up. `current` is as for `resolveBenchmark`. */
export async function resolveName(choice: ProgramChoice, current?: ProgramFiles): Promise<ProgramChoice> {
  return resolveBenchmark(await resolveDatasetProgram(choice), current);
}

/** A bundled program with passes becomes a program of files, as the two would be saved and sent. */
async function withSourceOfBundled(choice: ProgramChoice): Promise<ProgramChoice> {
  const { benchmark, program, ...options } = choice;
  if (benchmark === undefined || !program) return choice;
  if (!filesOf(program).every(isPassFile)) {
    throw new PhasewalkError(
      "Give either a benchmark or a program, not both. Only passes can be added to a benchmark.",
    );
  }
  const named = await resolveName({ ...options, benchmark });
  const code = named.benchmark === undefined ? filesOf(named.program) : [await readBenchmarkSource(named.benchmark)];
  const { benchmark: _, ...rest } = named;
  return { ...rest, program: [...code, ...filesOf(program)] };
}

/** IR has a triple of its own, so its back end is known only once the core has read it. */
export function knownBackEnd(choice: ProgramChoice): string | undefined {
  try {
    return filesOf(choice.program).some(({ name }) => isModule(name)) ? undefined : settingsOf(choice).row.backEnd;
  } catch {
    // Loading the program will say what is wrong with its options.
    return undefined;
  }
}

function prepareOn(likely: string, request: PrepareRequest): Promise<Prepared> {
  // The download is awaited here, since inside the slot it would hold up the calls of other programs.
  const prepareWith = (backEnd: string): Promise<Prepared> =>
    compiledModule(backEnd).then(() => frontSlot.call("prepare", request, { backEnd }));
  return prepareWith(likely).catch((error: unknown) => {
    if (!(error instanceof UnmetNeed) || error.need.kind !== "back end") throw error;
    return prepareWith(error.need.name);
  });
}

/** For a program that is only IR, a plain -mcpu does what the option `cpu` does. */
function cpuFlagOfIr(units: Unit[], { cpu, flags = [] }: ProgramSettings): string | undefined {
  if (cpu || units.some(({ source }) => source !== undefined)) return undefined;
  return flags.findLast((flag) => /^-mcpu=[^+]+$/.test(flag));
}

function prepare(units: Unit[], texts: string, choice: ProgramChoice, settings: ProgramSettings): Promise<Prepared> {
  const { minsize, functionSections, dataSections, keepsLines, features = [] } = settings;
  const request = {
    files: units.map(({ name, data, diagnostics }) => ({ name, data, isCompiled: diagnostics !== undefined })),
    minsize,
    exports: namesIn(choice.export),
    cpu: cpuFlagOfIr(units, settings)?.slice("-mcpu=".length) ?? settings.cpu,
    features,
    functionSections,
    dataSections,
    keepsLines,
    // Workers remember what a state did when it ran, the source and the passes. So other input or text makes another
    // program.
    context: JSON.stringify(runSettingsOf(choice)) + texts,
  };
  return prepareOn(settings.row.backEnd, request).catch((error: Error) => {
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
function notesOnFiles(files: ProgramFile[], { row }: ProgramSettings): string[] {
  return files.flatMap((file) => {
    const { name, data } = file;
    const advice = !isUnit(file, files) && whyLeftOut(name);
    if (advice) return `A file was left out. ${advice}`;
    // The line markers name the headers, and with them the sizes of types that the text relies on.
    const isForHost =
      isPreprocessed(name) && /^# \d+ "[^"\n]*(x86_64|aarch64|\/usr\/include\/(?!wasm))/m.test(textOf(data));
    if (!isForHost || row.library !== "wasi") return [];
    return `${name} holds another platform's headers, whose types may have other sizes on ${row.name}. Choose the target that it was preprocessed for.`;
  });
}

/** Names the flags that came too late for the files that are already IR. */
function notesOnIr(units: Unit[], settings: ProgramSettings): string[] {
  const names = units.filter(({ source }) => source === undefined).map(({ name }) => name);
  const flags = settings.frontEndFlags.filter((flag) => flag !== cpuFlagOfIr(units, settings));
  if (names.length === 0 || flags.length === 0) return [];
  return [`These flags act on C and C++, so they do not change ${names.join(", ")}: ${flags.join(" ")}.`];
}

/** Loads a program and prepares its module, as it would be for `reward`. */
export async function loadProgram(options: ProgramChoice & { reward?: string | null | undefined }): Promise<Program> {
  const { reward, ...given } = options;
  refuseAllButChoice(given);
  if (reward) requireByName(catalog.rewards, "reward", reward);
  return load(choiceForReward(await withSourceOfBundled(await resolveName(given)), reward));
}

const copiesWithLines = new WeakMap<Program, Promise<Program>>();

/** The same program, in which each instruction carries its line. It is for display, and no search runs on it. */
export function withLines(program: Program): Promise<Program> {
  return remember(copiesWithLines, program, () => load({ ...program.choice }, true));
}

/**
 * A source that another includes may be a unit as well, as strtol.c is beside a strtoll.c that includes it. So it is
 * taken to be only included once the program has failed to load with it as a unit.
 */
async function load(choice: ProgramChoice, keepsLines = false): Promise<Program> {
  const settings = { ...settingsOf(choice), keepsLines };
  if (settings.target !== undefined) choice.target = settings.target;
  if (settings.minsize) choice.minsize = true;
  frontSlot.warmUp(settings.row.backEnd);

  const files = choice.program && checkFiles(choice.program);
  try {
    return (await build(choice, files, settings)).program;
  } catch (error) {
    const included = includedSources(files ?? []).filter((name) => !settings.includeOnly.includes(name));
    if (included.length === 0 || !(error instanceof PhasewalkError) || error.kind !== "input") throw error;
    const includeOnly = [...settings.includeOnly, ...included];
    if (files?.every((file) => !isUnit(file, files) || includeOnly.includes(file.name))) throw error;
    const { program, filesRead } = await build(choice, files, { ...settings, includeOnly });
    if (!included.every((name) => filesRead.includes(name))) throw error;
    const note = `These files are compiled only where they are included: ${included.join(", ")}.`;
    return { ...program, notes: [...program.notes, note] };
  }
}

async function build(
  choice: ProgramChoice,
  files: ProgramFile[] | undefined,
  settings: ProgramSettings,
): Promise<{ program: Program; filesRead: string[] }> {
  const name = files
    ? nameOfProgram(files)
    : requireByName(catalog.benchmarks, "bundled program", choice.benchmark ?? "qsort").name;
  const read = await (files ? readOwn(files, settings) : readBundled(name, settings));
  // A data set's IR stands for its source, so it has the baselines of C and C++.
  const { source: compiledFrom } = originOf(choice.program) ?? {};
  const units = compiledFrom ? read.map((unit) => ({ ...unit, source: compiledFrom, diagnostics: [] })) : read;
  const sources = units.filter(({ source }) => source !== undefined);
  const source = sources.map(({ name, source }) => (sources.length > 1 ? `// ${name}\n${source}` : source)).join("\n");
  const passFiles = (files ?? []).filter(isPassFile).map(({ name, data }) => ({ name, source: textOf(data) }));
  if (passFiles.length > 0) await compiledInterpreter();
  const prepared = await prepare(
    units,
    source + passFiles.map((file) => JSON.stringify(file)).join(),
    choice,
    settings,
  );
  const program = {
    ...prepared,
    notes: [
      ...prepared.notes,
      ...notesOnFiles(files ?? [], settings),
      ...settings.notes,
      ...notesOnIr(units, settings),
      ...new Set(units.flatMap(({ notes = [] }) => notes)),
    ],
    name,
    choice: files ? choice : { ...choice, benchmark: name },
    source,
    passFiles,
    units: units.map(({ name }) => name),
    diagnostics: units.flatMap(({ diagnostics = [] }) => diagnostics),
  };
  return { program, filesRead: units.flatMap(({ filesRead = [] }) => filesRead) };
}
