// What the subcommands that search share: flags made from the core's tables, and stopping early.
import type { Command } from "commander";
import {
  type AlgorithmInfo,
  catalog,
  currentVersions,
  findByName,
  loadProgram,
  type Program,
  type ProgramChoice,
  quoteWord,
  readSequence,
  type SearchProgress,
  type SearchResult,
  type SizePair,
  size,
  spellFlags,
} from "phasewalk";
import { stopSignal } from "../io/interruption.ts";
import { clearStatus, describeValidation, note, reportFailure, showStatus, toJson } from "../io/output.ts";
import { chooseProgram, type ProgramFlags, reportProgram } from "./program.ts";
import { parseNumber, textOrFile } from "./steps.ts";

/** An option's meaning and default, for each group of algorithms that agree on them. */
function helpFor(name: string, algorithms: AlgorithmInfo[]): string {
  const takers = new Map<string, string[]>();
  for (const algorithm of algorithms) {
    const option = algorithm.options.find((candidate) => candidate.name === name);
    if (!option) continue;
    const fallback = name === "seconds" ? algorithm.defaultSeconds || null : option.default;
    const help =
      fallback === null || option.kind === "flag" || fallback === ""
        ? option.description
        : `${option.description} (default: ${fallback})`;
    takers.set(help, [...(takers.get(help) ?? []), algorithm.name]);
  }
  return [...takers]
    .map(([help, names]) => (names.length === algorithms.length ? help : `${names.join(", ")}: ${help}`))
    .join("\n");
}

/** Adds the flags of the algorithms that the API's function `runner` runs. */
export function addSearchFlags(command: Command, runner: AlgorithmInfo["command"]): Command {
  const algorithms = catalog.algorithms.filter((algorithm) => algorithm.command === runner);
  if (algorithms.length > 1) {
    const choices = algorithms.map(({ name, description }) => `${name}: ${description}`);
    command.option("--algorithm <name>", `(default: ${algorithms[0]?.name})\n${choices.join("\n")}`);
  }
  const byName = new Map(algorithms.flatMap(({ options }) => options.map((option) => [option.name, option] as const)));
  for (const { name, kind, default: fallback } of byName.values()) {
    const words = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const help = helpFor(name, algorithms);
    if (kind !== "flag") command.option(`--${words} <${kind === "text" ? "text" : "number"}>`, help, textOrFile);
    else if (fallback) command.option(`--no-${words}`, `Do not ${help[0]?.toLowerCase()}${help.slice(1)}`);
    else command.option(`--${words}`, help);
  }
  return command
    .option("--workers <number>", "how many run passes (default: one for each core)", parseNumber)
    .option(
      "--deadline <seconds>",
      "how long one pass may take (default: 5, or more for a large program)",
      parseNumber,
    );
}

/** In instructions. Generating the code of a larger program twice over would take longer than most searches. */
const largestWeighed = 20_000;

interface Hooks {
  signal: AbortSignal;
  onLog(line: string): void;
  onProgress?(progress: SearchProgress): void;
}

/** Tells what was skipped or renamed in a list of passes. The search itself refuses a bad one. */
export async function noteHowRead(text: string | undefined): Promise<void> {
  if (text === undefined) return;
  const { notes } = await readSequence(text).catch(() => ({ notes: [] }));
  for (const line of notes) note(line);
}

/**
 * Runs a search with the command line's flags, and prints its log and its result.
 * `checkOutputs` is called once the program's files have been read, and before any work.
 */
export async function runSearchCommand(
  search: (options: ProgramChoice & Hooks) => Promise<SearchResult>,
  paths: string[],
  flags: ProgramFlags & { reward?: string; actions?: string; sequence?: string },
  checkOutputs = (): void => {},
): Promise<SearchResult> {
  const { json, savePrepared: _, ...options } = flags;
  const choice = chooseProgram(paths, flags);
  checkOutputs();
  await noteHowRead(flags.sequence ?? flags.actions);
  const stop = new AbortController();
  const { signal } = stop;

  const onProgress = ({ phase, evaluations, seconds, best }: SearchProgress): void =>
    showStatus(`${phase}: ${evaluations} evaluations in ${seconds.toFixed(1)} s${best ? `, best ${best.cost}` : ""}`);
  const searching = search({
    ...options,
    ...choice,
    signal,
    onLog(line) {
      clearStatus();
      (json ? console.error : console.log)(line);
    },
    ...(process.stderr.isTTY && { onProgress }),
  });
  // Until the program has loaded there is nothing to keep, so Ctrl-C simply ends the process.
  const loading = loadProgram({ ...choice, reward: flags.reward }).then((loaded) => {
    stopSignal().addEventListener("abort", () => stop.abort());
    return loaded;
  });
  const [result, program] = await Promise.all([searching, loading]);

  clearStatus();
  // A file that cannot be written must not cost the user what the search found.
  try {
    reportProgram(program, paths, flags);
  } catch (error) {
    reportFailure(error as Error);
  }
  for (const warning of result.warnings) note(warning);
  const isInInstructions = findByName(catalog.rewards, flags.reward ?? catalog.defaultReward)?.unit === "instructions";
  // A program that has no target has no bytes.
  const sizes =
    isInInstructions && !signal.aborted && program.instructions <= largestWeighed
      ? await size({ program, actions: result.best.actions }).catch(() => undefined)
      : undefined;
  const inBytes = sizes && { bytes: sizes.bytes, baseline: sizes.baseline };
  console.log(json ? toJson({ ...result, size: inBytes }) : summarise(result, program, inBytes));
  return result;
}

function howToUse({ actions, pipeline, flags }: SearchResult["best"], { choice }: Program): string[] {
  if (flags) {
    const { clang, rustc } = spellFlags(flags);
    return [`For clang, as measured on LLVM ${currentVersions.llvm}: ${clang}`, `For rustc: ${rustc}`];
  }
  if (pipeline !== null) return [`For opt -passes=: ${pipeline}`];
  const options = `${choice.minsize ? "--minsize " : ""}--actions=${quoteWord(actions.join())}`;
  return [`To make the object, give the same program to: phasewalk emit ${options} -o FILE.o`];
}

function summarise(result: SearchResult, program: Program, inBytes: SizePair | undefined): string {
  const { actions, cost, reward } = result.best;
  const baselines = Object.entries(result.baselines).map(([level, count]) => `-${level} ${count}`);
  const advice = inBytes && inBytes.bytes >= inBytes.baseline ? " To save bytes, search with --reward=CodeSizeOz." : "";
  return [
    `${result.stopped ? "Stopped early. " : ""}Best: ${cost} (${baselines.join(", ")}), reward ${reward.toFixed(4)}`,
    ...(inBytes ? [`In bytes: ${inBytes.bytes} (clang -Oz ${inBytes.baseline}).${advice}`] : []),
    `Steps: ${actions.join(",") || "none"}`,
    ...howToUse(result.best, program),
    ...(result.rejected ?? []).map((each) => `Rejected: ${each.cost}, for ${each.culprit}. ${each.reason}`),
    ...(result.validation ? [`Validation: ${describeValidation(result.validation)}`] : []),
  ].join("\n");
}
