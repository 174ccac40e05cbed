// `phasewalk score`: checks a CSV file of states by replay, and gives the leaderboard's score.
import type { Command } from "commander";
import { addBenchmark, catalog, make, nameOfProgram, readStates } from "phasewalk";
import { chooseProgram, repeated } from "../arguments/program.ts";
import { expandPrograms, longerNames } from "../arguments/program-sets.ts";
import { readInputFile } from "../io/input-files.ts";
import { Leaderboard } from "../io/leaderboard.ts";
import { clearStatus, showStatus } from "../io/output.ts";

interface ScoreFlags {
  reward: string;
  run?: boolean;
  I?: string[];
  json?: boolean;
}

async function score(file: string, names: string[], { reward, run = false, I, json }: ScoreFlags): Promise<void> {
  const states = readStates(readInputFile(file));
  const board = new Leaderboard();
  const programs = await expandPrograms(names);
  const longer = longerNames(programs);
  for (const path of programs) {
    await board.attempt(path, async () => {
      const { program } = chooseProgram([path], { I });
      if (program) addBenchmark(longer.get(path) ?? nameOfProgram(program), { program });
    });
  }
  const env = await make("llvm-v0", { rewardSpace: reward });
  for (const [index, state] of states.entries()) {
    showStatus(`checking ${index + 1} of ${states.length}`);
    await board.attempt(`State ${index + 1} (${state.benchmark})`, () => board.enter(env, state, { run }));
  }
  clearStatus();
  board.report(String(env.rewardSpace), json);
}

export function addScore(root: Command): void {
  root
    .command("score")
    .description("check a CSV file of results by replay, and give the leaderboard's score")
    .argument("<results>", "as `phasewalk evaluate` or writeStates writes it")
    .argument("[programs...]", "the folders or files of your own programs, if it names any")
    .option("--reward <name>", "the reward that it holds", catalog.defaultReward)
    .option("-I <folder>", "look for their headers there", repeated)
    .option("--run", "also run each program before and after")
    .option("--json", "print one JSON object")
    .action(score);
}
