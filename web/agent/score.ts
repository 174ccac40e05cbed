// Scoring an agent: its answer is replayed and checked, so nothing that it claims counts.
import { catalog, type Environment, make, type ProgramOptions, requireByName, search, validate } from "phasewalk";
import type { Problem } from "./play.ts";

export interface Score {
  actions: string[];
  /** The count that the reward measures, after the agent's steps and at -Oz. Lower is better. */
  cost: number;
  oz: number;
  reward: number;
  /** Why the program is scored as it was loaded or without some steps, or that the agent was cut short. */
  note?: string | undefined;
}

export interface Answer {
  steps: string[] | undefined;
  note?: string | undefined;
}

/** Takes the steps, leaving out any pass that makes wrong code. Returns notes for the user on what was left out. */
async function takeRightSteps(env: Environment, given: string[]): Promise<string[]> {
  const notes: string[] = [];
  for (let steps = given; ; ) {
    await env.reset();
    const failure = await env.multistep(steps).then(
      ({ info }) => info.error_details,
      (error: Error) => error.message,
    );
    if (failure) {
      await env.reset();
      return [...notes, `Its steps failed: ${failure}`];
    }
    const { culprit, errors } = await validate({ program: env.program, actions: env.actions, run: false });
    if (!culprit) return notes;
    notes.push(`It is scored without ${culprit.action}, which made wrong code. ${errors.join(" ")}`);
    steps = env.actions.filter((step) => step !== culprit.action);
  }
}

export async function score({ program, reward }: Problem, { steps, note }: Answer): Promise<Score> {
  const env = await make("llvm-v0", { ...program, rewardSpace: reward });
  try {
    const leftOut = await takeRightSteps(env, steps ?? []);
    const space = requireByName(catalog.rewards, "reward", String(env.rewardSpace));
    const [cost, oz] = (await env.observe([space.cost, space.baselines.Oz])) as [number, number];
    const notes = [note, !steps && "It gave no steps.", ...leftOut].filter(Boolean);
    return { actions: env.actions, cost, oz, reward: env.episodeReward ?? 0, note: notes.join(" ") || undefined };
  } finally {
    await env.close();
  }
}

const rivals = catalog.algorithms.filter(({ command }) => command === "search").map(({ name }) => name);

export interface Contest extends Omit<Problem, "program"> {
  /** Bundled programs, and the options of them all. */
  programs: string[];
  options: ProgramOptions;
}

export interface Row {
  program: string;
  agent?: Score & { seconds: number };
  /** The cost that each built-in search reached. */
  searches: Record<string, number>;
}

/** The costs that the built-in searches reached, kept so that trying an agent again does not run them again. */
const knownCosts = new Map<string, number>();

async function rivalCost(algorithm: string, problem: Problem, signal?: AbortSignal): Promise<number> {
  const key = JSON.stringify([algorithm, problem]);
  const { program, reward, seconds } = problem;
  const options = { ...program, algorithm, reward, seconds, signal, run: false };
  const cost = knownCosts.get(key) ?? (await search(options)).best.cost;
  signal?.throwIfAborted();
  knownCosts.set(key, cost);
  return cost;
}

/**
 * Plays the agent and each built-in search on each program, one at a time so that each has the whole machine.
 * `onChange` gets the rows as they fill.
 */
export async function holdContest(
  { programs, options, ...terms }: Contest,
  playAgent: (problem: Problem) => Promise<Answer & { seconds: number }>,
  onChange: (rows: Row[]) => void,
  signal?: AbortSignal,
): Promise<Row[]> {
  const rows: Row[] = programs.map((program) => ({ program, searches: {} }));
  onChange(rows);
  for (const row of rows) {
    const problem = { ...terms, program: { ...options, benchmark: row.program } };
    const answer = await playAgent(problem);
    row.agent = { ...(await score(problem, answer)), seconds: answer.seconds };
    for (const rival of rivals) {
      signal?.throwIfAborted();
      onChange(rows);
      row.searches[rival] = await rivalCost(rival, problem, signal);
    }
    onChange(rows);
  }
  return rows;
}

export interface Standing {
  /** "agent", or a search's name. */
  player: string;
  /** The geometric mean of its cost over that of -Oz. */
  ratio: number;
  /** How many programs there were on which no other player did better. */
  wins: number;
}

export const players = ["agent", ...rivals];

export function costOf(row: Row, player: string): number | undefined {
  return player === "agent" ? row.agent?.cost : row.searches[player];
}

export function isComplete(row: Row): boolean {
  return players.every((player) => costOf(row, player) !== undefined);
}

export function lowestCost(row: Row, among = players): number {
  return Math.min(...among.map((player) => costOf(row, player) ?? Number.POSITIVE_INFINITY));
}

/** Best first, over the programs that all have played. */
export function standings(rows: Row[], among = players): Standing[] {
  const played = rows.filter((row) => among.every((player) => costOf(row, player) !== undefined));
  if (played.length === 0) return [];
  const standingOf = (player: string): Standing => {
    const logs = played.map((row) => Math.log(Number(costOf(row, player)) / Number(row.agent?.oz)));
    return {
      player,
      ratio: Math.exp(logs.reduce((sum, log) => sum + log, 0) / logs.length),
      wins: played.filter((row) => costOf(row, player) === lowestCost(row, among)).length,
    };
  };
  return among.map(standingOf).sort((a, b) => a.ratio - b.ratio);
}
