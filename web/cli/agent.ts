// The module "phasewalk/agent" in Node. It gives an agent's file a command line.
import { basename } from "node:path";
import { Command } from "commander";
import { catalog, loadProgram, make } from "phasewalk";
import type { Agent } from "../agent/api.d.ts";
import { checkAgent, defaultSeconds, type Problem, play, readSeconds, scoreboardSeconds } from "../agent/play.ts";
import { type Answer, costOf, holdContest, isComplete, players, type Row, score, standings } from "../agent/score.ts";
import { chooseProgram, type ProgramFlags, targetNames } from "./arguments/program.ts";
import { watchStandardOutput } from "./io/interruption.ts";
import { clearStatus, formatTable, note, showStatus, toJson } from "./io/output.ts";

interface Flags extends ProgramFlags {
  reward: string;
  seconds?: string;
  scoreboard?: boolean;
}

/** Both forms of a result. */
interface Output {
  json: object;
  text: string;
}

type Player = (problem: Problem) => Promise<Answer & { seconds: number }>;

function playerOf(agent: Agent): Player {
  return async (problem) => {
    let began = 0;
    const steps = await play(agent, problem, make, { onStart: () => (began = performance.now()) });
    return { steps, seconds: (performance.now() - began) / 1000 };
  };
}

async function runOnce(player: Player, paths: string[], flags: Flags, seconds: number): Promise<Output> {
  const program = chooseProgram(paths.length > 0 ? paths : ["dijkstra"], flags);
  const problem = { program, reward: flags.reward, seconds };
  const answer = await player(problem);
  const scored = await score(problem, answer);
  if (scored.note) note(scored.note);
  const text = `cost ${scored.cost}, against ${scored.oz} at -Oz\nsteps: ${scored.actions.join()}`;
  return { json: { ...scored, seconds: answer.seconds }, text };
}

async function runScoreboard(player: Player, names: string[], flags: Flags, seconds: number): Promise<Output> {
  const { reward, target, minsize } = flags;
  // A misspelt name should not show only after minutes.
  const named = await Promise.all(names.map((benchmark) => loadProgram({ benchmark })));
  const programs = (named.length > 0 ? named : catalog.benchmarks).map(({ name }) => name);
  const tell = (rows: Row[]): void => showStatus(`${rows.filter(isComplete).length} of ${rows.length} programs`);
  const rows = await holdContest({ programs, options: { target, minsize }, reward, seconds }, player, tell);
  clearStatus();
  for (const { program, agent } of rows) if (agent?.note) note(`${program}: ${agent.note}`);

  const ranked = standings(rows);
  const costs = formatTable([
    ["program", "-Oz", ...players, "agent's seconds"],
    ...rows.map((row) => {
      const cells = [row.program, row.agent?.oz, ...players.map((name) => costOf(row, name))];
      return [...cells.map(String), Number(row.agent?.seconds).toFixed(1)];
    }),
  ]);
  const ranking = formatTable([
    ["player", "cost over -Oz's", "wins"],
    ...ranked.map(({ player, ratio, wins }) => [player, ratio.toFixed(3), String(wins)]),
  ]);
  return { json: { programs: rows, standings: ranked }, text: `${costs}\n\n${ranking}` };
}

export async function runAgent(agent: Agent): Promise<void> {
  checkAgent(agent);
  watchStandardOutput();
  const command: Command = new Command(`node ${basename(process.argv[1] ?? "agent.mjs")}`)
    .description("Runs this agent, and scores its answer by replaying it.")
    .argument("[program...]", "a bundled program's name, or .c, .cpp, .ll and .bc files (default: dijkstra)")
    .option("--scoreboard", "play against the built-in searches, on the bundled programs named or on all")
    .option("--seconds <number>", `for each program (default: ${defaultSeconds}; scoreboard: ${scoreboardSeconds})`)
    .option("--reward <name>", "see `phasewalk list rewards`", catalog.defaultReward)
    .option("--target <target>", targetNames)
    .option("--minsize", "mark functions as clang -Oz does")
    .option("--json", "print one JSON object, and send the agent's console to standard error")
    .parse();
  const flags = command.opts<Flags>();
  const print = console.log;
  if (flags.json) console.log = console.info = console.debug = console.error;

  // The agent's own errors keep their stack, which leads to its line.
  let hasBegun = false;
  const player = playerOf((task) => {
    hasBegun = true;
    return agent(task);
  });
  try {
    const seconds = readSeconds(flags.seconds ?? String(flags.scoreboard ? scoreboardSeconds : defaultSeconds));
    const { json, text } = await (flags.scoreboard ? runScoreboard : runOnce)(player, command.args, flags, seconds);
    print(flags.json ? toJson(json) : text);
  } catch (error) {
    if (hasBegun) throw error;
    command.error(`phasewalk: ${(error as Error).message}`);
  }
}
