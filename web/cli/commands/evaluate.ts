// `phasewalk evaluate`: runs a search on each of many programs, as CompilerGym's leaderboard does.
import type { Command } from "commander";
import { catalog, make, PhasewalkError, requireByName, type SearchOptions, search, writeStates } from "phasewalk";
import { addProgramOptions, chooseProgram } from "../arguments/program.ts";
import { checkPrograms, expandPrograms, longerNames, underName } from "../arguments/program-sets.ts";
import { addSearchFlags, noteHowRead } from "../arguments/search-flags.ts";
import { parseNumber } from "../arguments/steps.ts";
import { stopSignal } from "../io/interruption.ts";
import { Leaderboard } from "../io/leaderboard.ts";
import { clearStatus, note, showStatus } from "../io/output.ts";
import { checkOutput, growingOutput } from "../io/output-files.ts";

interface EvaluateFlags extends SearchOptions {
  runs: number;
  run?: boolean;
  output?: string;
  json?: boolean;
}

/** A search that is stopped before it starts still reads its options. These few suit only the user's own programs. */
async function checkSearchOptions({ D, I, std, cpu, features, export: _, ...options }: SearchOptions): Promise<void> {
  await search({ ...options, benchmark: "gcd", validate: false, signal: AbortSignal.abort() });
}

async function evaluate(
  names: string[],
  { runs, run = false, output, json, ...options }: EvaluateFlags,
): Promise<void> {
  if (!Number.isInteger(runs) || runs < 1) throw new PhasewalkError("--runs takes a whole number, at least 1.");
  // A mistake in these is refused once, and not blamed on each program.
  const searches = catalog.algorithms.filter(({ command }) => command === "search");
  const algorithm = requireByName(searches, "algorithm", options.algorithm ?? "auto");
  const reward = requireByName(catalog.rewards, "reward", options.reward ?? catalog.defaultReward).name;
  const firstSeed = options.seed ?? algorithm.options.find(({ name }) => name === "seed")?.default;
  const programs = expandPrograms(names);
  const longer = longerNames(programs);
  await checkPrograms(programs, options);
  checkOutput(output);
  await checkSearchOptions(options);
  await noteHowRead(options.actions?.toString());
  // Rows are added as they come, so an interrupted evaluation keeps what it has done.
  const addRow = output === undefined ? undefined : growingOutput(output, writeStates([]));
  const signal = stopSignal();

  const board = new Leaderboard();
  for (const [index, path] of programs.entries()) {
    if (signal.aborted) break;
    await board.attempt(path, async () => {
      const choice = underName(chooseProgram([path], options), longer.get(path));
      const env = await make("llvm-v0", { ...choice, rewardSpace: reward });
      try {
        const caveat = await env.caveat();
        if (caveat) note(`${path}: ${caveat}`);
        for (let round = 0; round < runs && !signal.aborted; round++) {
          showStatus(`${path} (${index + 1} of ${programs.length}), run ${round + 1} of ${runs}`);
          const seeded = firstSeed === undefined ? {} : { seed: Number(firstSeed) + round };
          const { best, seconds, warnings } = await search({
            ...options,
            ...choice,
            ...seeded,
            signal,
            run,
          });
          if (signal.aborted) {
            return note(
              `${path}: its search was cut short, and does not count. Best: ${best.cost}, by ${best.actions}`,
            );
          }
          for (const warning of warnings) note(`${path}: ${warning}`);
          await env.reset();
          await env.multistep(best.actions);
          // The search's own figure, so that the replay checks it.
          const state = { ...(await env.state()), reward: best.reward, walltime: seconds };
          await board.enter(env, state, { run, excusesWrongCode: options.validate === false });
          addRow?.(writeStates([state], { header: false }));
        }
      } finally {
        await env.close();
      }
    });
  }
  clearStatus();
  board.report(reward, json);
  if (signal.aborted) throw new PhasewalkError("It was stopped, so the score is of the runs that had ended.");
}

export function addEvaluate(root: Command): void {
  const command = root
    .command("evaluate")
    .description("run a search on each of many programs, and give the leaderboard's CSV and score")
    .argument("[programs...]", "folders, files or bundled names, each file a program (default: all the bundled ones)");
  addProgramOptions(command)
    .option("--output <file>", "write a row of CSV for each run")
    .option("--runs <number>", "how many times to search each program, with successive seeds", parseNumber, 1)
    .option("--run", "also link and run each wasm32 program that has a main, before and after");
  addSearchFlags(command, "search").action(evaluate);
}
