// `phasewalk evaluate`: runs a search on each of many programs, as CompilerGym's leaderboard does.
import { createHash } from "node:crypto";
import type { Command } from "commander";
import {
  catalog,
  type Environment,
  type EpisodeState,
  filesOf,
  make,
  PhasewalkError,
  type ProgramChoice,
  parseSequence,
  readClangCommand,
  requireByName,
  type SearchOptions,
  search,
  wordsIn,
} from "phasewalk";
import { addProgramOptions, chooseProgram } from "../arguments/program.ts";
import { checkPrograms, expandPrograms, longerNames, sampleOption, underName } from "../arguments/program-sets.ts";
import { addSearchFlags, noteHowRead } from "../arguments/search-flags.ts";
import { parseNumber, textOrFile } from "../arguments/steps.ts";
import { stopSignal } from "../io/interruption.ts";
import { Leaderboard } from "../io/leaderboard.ts";
import { clearStatus, note, showStatus } from "../io/output.ts";
import { openResultsFile } from "../io/results-file.ts";

type Options = SearchOptions & { reward?: string; run?: boolean };

interface EvaluateFlags extends Options {
  runs: number;
  sample?: number;
  sequence?: string;
  output?: string;
  json?: boolean;
}

/** A search that is stopped before it starts still reads its options. These few suit only the user's own programs. */
async function checkSearchOptions(given: SearchOptions): Promise<void> {
  const { D, I, std, cpu, features, flags, export: _, ...options } = given;
  readClangCommand(wordsIn(flags));
  await search({ ...options, benchmark: "gcd", validate: false, signal: AbortSignal.abort() });
}

/** It changes with the list of programs, and with the content of those that are files. */
function hashOfPrograms(programs: string[], options: Options): string {
  const hash = createHash("sha256");
  for (const name of programs) {
    hash.update(`${name}\n`);
    for (const { data } of filesOf(chooseProgram([name], options).program)) hash.update(data);
  }
  return hash.digest("hex");
}

/** Gives nothing if the search was cut short. */
async function searchOnce(env: Environment, path: string, options: SearchOptions): Promise<EpisodeState | undefined> {
  const { best, seconds, warnings } = await search(options);
  if (options.signal?.aborted) {
    return void note(`${path}: its search was cut short, and does not count. Best: ${best.cost}, by ${best.actions}`);
  }
  for (const warning of warnings) note(`${path}: ${warning}`);
  // The search's own figure, so that the replay checks it.
  return { ...(await takeSequence(env, best.actions)), reward: best.reward, walltime: seconds };
}

async function takeSequence(env: Environment, steps: string | string[]): Promise<EpisodeState> {
  await env.reset();
  const { info } = await env.multistep(steps);
  if (info.error_details) throw new PhasewalkError(info.error_details);
  return env.state();
}

async function evaluate(names: string[], flags: EvaluateFlags): Promise<void> {
  const { runs, run = false, sample, sequence, output, json, ...options } = flags;
  if (!Number.isInteger(runs) || runs < 1) throw new PhasewalkError("--runs takes a whole number, at least 1.");
  if (sequence !== undefined && options.algorithm)
    throw new PhasewalkError("Give --sequence or --algorithm, not both.");
  // A mistake in these is refused once, and not blamed on each program.
  const searches = catalog.algorithms.filter(({ command }) => command === "search");
  const algorithm = requireByName(searches, "algorithm", options.algorithm ?? "auto");
  const reward = requireByName(catalog.rewards, "reward", options.reward ?? catalog.defaultReward).name;
  const firstSeed = options.seed ?? algorithm.options.find(({ name }) => name === "seed")?.default;
  const programs = await expandPrograms(names, sample);
  const longer = longerNames(programs);
  await checkPrograms(programs, options);
  const results = openResultsFile(output, () => ({
    programs: hashOfPrograms(programs, options),
    runs,
    sequence,
    options,
  }));
  await (sequence === undefined ? checkSearchOptions(options) : parseSequence(sequence));
  await noteHowRead(sequence ?? options.actions?.toString());
  if (results.earlier.length > 0) note(`Going on from the ${results.earlier.length} rows in ${output}.`);
  const signal = stopSignal();

  const board = new Leaderboard();
  async function runOn(env: Environment, choice: ProgramChoice, path: string, place: string): Promise<void> {
    const caveat = await env.caveat();
    if (caveat) note(`${path}: ${caveat}`);
    const earlier = results.earlier.filter(({ benchmark }) => benchmark === env.benchmark);
    for (let round = 0; round < runs && !signal.aborted; round++) {
      showStatus(`${path} (${place}), run ${round + 1} of ${runs}`);
      const seeded = firstSeed === undefined ? {} : { seed: Number(firstSeed) + round };
      const state =
        earlier[round] ??
        (sequence === undefined
          ? await searchOnce(env, path, { ...options, ...choice, ...seeded, signal, run })
          : await takeSequence(env, sequence));
      if (!state) return;
      await board.enter(env, state, { run, excusesWrongCode: options.validate === false });
      if (!earlier[round]) results.add(state);
    }
  }

  for (const [index, path] of programs.entries()) {
    if (signal.aborted) break;
    await board.attempt(path, async () => {
      const choice = underName(chooseProgram([path], options), longer.get(path));
      const env = await make("llvm-v0", { ...choice, rewardSpace: reward });
      await runOn(env, choice, path, `${index + 1} of ${programs.length}`).finally(() => env.close());
    });
  }
  clearStatus();
  // A program that could not be downloaded may yet be added by the same command.
  if (!signal.aborted && !board.lacksDownloads) results.finish();
  board.report(reward, json);
  const resuming = output ? " The same command goes on from there." : "";
  if (signal.aborted)
    throw new PhasewalkError(`It was stopped, so the score is of the runs that had ended.${resuming}`);
}

export function addEvaluate(root: Command): void {
  const command = root
    .command("evaluate")
    .description("run a search on each of many programs, and give the leaderboard's CSV and score")
    .argument("[programs...]", "data sets, folders, files or names, each file a program (default: the bundled ones)");
  addProgramOptions(command)
    .addOption(sampleOption())
    .option("--output <file>", "write a row of CSV for each run; after an interruption, go on from its rows")
    .option("--runs <number>", "how many times to search each program, with successive seeds", parseNumber, 1)
    .option("--sequence <list>", "take these steps on every program, and make no search", textOrFile)
    .option("--run", "also link and run each wasm32 program that has a main, before and after");
  addSearchFlags(command, "search").action(evaluate);
}
