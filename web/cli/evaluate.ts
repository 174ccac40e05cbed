// `phasewalk evaluate`: runs a search on each of many programs, as CompilerGym's leaderboard does.
import { appendFileSync, writeFileSync } from "node:fs";
import type { Command } from "commander";
import { catalog, make, PhasewalkError, requireByName, type SearchOptions, search, writeStates } from "phasewalk";
import { expandPrograms, Leaderboard } from "./leaderboard.ts";
import { clearStatus, note, showStatus } from "./output.ts";
import { addProgramOptions, chooseProgram } from "./program.ts";
import { addSearchFlags } from "./search-flags.ts";
import { parseNumber } from "./steps.ts";

interface EvaluateFlags extends SearchOptions {
  runs: number;
  run?: boolean;
  output?: string;
  json?: boolean;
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
  // Rows are added as they come, so an interrupted evaluation keeps what it has done.
  if (output) writeFileSync(output, writeStates([]));

  const board = new Leaderboard();
  for (const [index, path] of programs.entries()) {
    await board.attempt(path, async () => {
      const choice = chooseProgram([path], options);
      const env = await make("llvm-v0", { ...choice, rewardSpace: reward });
      try {
        const caveat = await env.caveat();
        if (caveat) note(`${path}: ${caveat}`);
        for (let round = 0; round < runs; round++) {
          showStatus(`${path} (${index + 1} of ${programs.length}), run ${round + 1} of ${runs}`);
          const seeded = firstSeed === undefined ? {} : { seed: Number(firstSeed) + round };
          const { best, seconds, warnings } = await search({ ...options, ...choice, ...seeded, validate: false });
          for (const warning of warnings) note(`${path}: ${warning}`);
          await env.reset();
          await env.multistep(best.actions);
          // The search's own figure, so that the replay checks it.
          const state = { ...(await env.state()), reward: best.reward, walltime: seconds };
          await board.enter(env, state, run);
          if (output) appendFileSync(output, writeStates([state], { header: false }));
        }
      } finally {
        await env.close();
      }
    });
  }
  clearStatus();
  board.report(reward, json);
}

export function addEvaluate(root: Command): void {
  const command = root
    .command("evaluate")
    .description("run a search on each of many programs, and give the leaderboard's CSV and score")
    .argument("[programs...]", "folders, files or bundled names, each file a program (default: all the bundled ones)");
  addProgramOptions(command)
    .option("--output <file>", "write a row of CSV for each run")
    .option("--runs <number>", "how many times to search each program, with successive seeds", parseNumber, 1)
    .option("--run", "also run each program before and after");
  addSearchFlags(command, "search").action(evaluate);
}
