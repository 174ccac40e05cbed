// Episodes of the MLGO problems. Each call is one whole compilation, on a copy of the program.

import { PhasewalkError } from "../base/errors.ts";
import { checkDeadline } from "../base/option-checks.ts";
import { isLoaded, type OpenChoice, openProgram } from "../program/open-program.ts";
import type { Program } from "../program/program.ts";
import { catalog, findByName } from "../protocol/catalog.ts";
import type { PlayedEpisode } from "../protocol/messages.generated.ts";
import type {
  Collection,
  Decision,
  DecisionState,
  Features,
  Policy,
  PolicyEvaluation,
  Problem,
  Trace,
} from "../protocol/mlgo-types.ts";
import { type ProgramChoice, refuseAllButChoice } from "../source/program-choice.ts";
import { sideSlot } from "../workers/pool.ts";
import { defaultDeadline } from "../workers/slot.ts";
import type { CollectOptions, ProblemChoice, ReplayOptions, TraceOptions } from "./mlgo-options.ts";

/** In seconds. A whole compilation is many passes, so it gets longer than one step does. */
export const compilationDeadline = 10 * defaultDeadline;

export function findProblem(name: string): Problem {
  const problem = findByName(catalog.problems, String(name));
  if (!problem) throw new PhasewalkError(`Unknown problem_type: ${name}`);
  return problem;
}

/** The program with the options that the problem needs. */
export async function openForProblem(problem: Problem, options: OpenChoice): Promise<Program> {
  refuseAllButChoice(options);
  const { program, target } = options;
  // Nobody chose the target of a loaded program with this problem in mind.
  const hasTarget = target !== undefined || (isLoaded(program) && !program.triple.startsWith("wasm"));
  return openProgram({
    ...options,
    ...(problem.needsMinsize && { minsize: true }),
    ...(problem.defaultTarget !== "wasm32" && !hasTarget && { target: problem.defaultTarget }),
  });
}

/** Loads a program as a problem compiles it, for calls that take a loaded one. */
export function loadForProblem(problem: string, choice: ProgramChoice): Promise<Program> {
  return openForProblem(findProblem(problem), choice);
}

export function checkPolicy(policy: Policy | undefined): Policy | undefined {
  if (policy !== undefined && typeof policy !== "string")
    throw new PhasewalkError('A policy is the text of its file, or "bundled".');
  return policy;
}

/** The options that are left once the caller has taken its own must all choose the program. */
export async function openEpisode({ problem: name, deadline = compilationDeadline, ...choice }: ProblemChoice) {
  const problem = findProblem(name);
  checkDeadline(deadline);
  return { problem, program: await openForProblem(problem, choice), deadline };
}

function checkDecisions(decisions: number[] = []): number[] {
  const odd = Array.from(decisions).findIndex((action) => !Number.isSafeInteger(action));
  if (odd >= 0) throw new PhasewalkError(`Decision ${odd + 1} is '${decisions[odd]}', and must be a whole number.`);
  return Array.from(decisions);
}

/** Cuts the columns into each decision's features. These are views of the columns, so nothing is copied. */
function featuresAt(problem: Problem, columns: PlayedEpisode["columns"], index: number): Features {
  const features: Features = {};
  for (const { name, shape } of [...problem.features, ...problem.useDefFeatures]) {
    const [column, rows, width] = [columns[name], ...shape];
    if (!column) continue;
    const part = (at: number, size: number) => column.subarray(at * size, (at + 1) * size);
    if (rows === undefined) features[name] = column[index] as number;
    else if (width === undefined) features[name] = part(index, rows);
    else features[name] = Array.from({ length: rows }, (_, row) => part(index * rows + row, width));
  }
  return features;
}

function decisionsOf(problem: Problem, { summary, columns }: Pick<PlayedEpisode, "summary" | "columns">): Decision[] {
  return summary.path.map((decision, index) => ({ ...decision, features: featuresAt(problem, columns, index) }));
}

/** A whole episode: every decision with its features, and the cost. */
export async function traceDecisions(options: TraceOptions): Promise<Trace> {
  const { decisions, policy, useDefs, verify, ...choice } = options;
  const { problem, ...settings } = await openEpisode(choice);
  const request = {
    problem: problem.name,
    decisions: checkDecisions(decisions),
    policy: checkPolicy(policy),
    useDefs,
    verify,
  };
  const { summary, columns, ...files } = await sideSlot.call("playEpisode", request, settings);
  const { path: _, ...totals } = summary;
  return { problem: problem.name, decisions: decisionsOf(problem, { summary, columns }), ...totals, ...files };
}

/** The cost under a policy, which is the bundled one unless told, beside the heuristic's. */
export async function evaluatePolicy(options: Omit<TraceOptions, "decisions" | "useDefs">): Promise<PolicyEvaluation> {
  const { policy = "bundled", verify, ...choice } = options;
  const { problem, ...settings } = await openEpisode(choice);
  return sideSlot.call("evaluatePolicy", { problem: problem.name, policy: checkPolicy(policy), verify }, settings);
}

/** The state after a list of decisions. */
export async function replayDecisions(options: ReplayOptions): Promise<DecisionState> {
  const { decisions: given, advisor, scene, assembly, useDefs, ...choice } = options;
  const { problem, ...settings } = await openEpisode(choice);
  const decisions = checkDecisions(given);
  const episode = { problem: problem.name, decisions, policy: checkPolicy(advisor), useDefs };
  const { summary, next, ...rest } = await sideSlot.call("replayDecisions", { episode, scene, assembly }, settings);
  const state = { ...summary, ...rest, decisions };
  const asked = summary.path[decisions.length];
  if (!asked || !next) return { ...state, next: null };
  const { action: _, ...question } = asked;
  return { ...state, next: { ...question, legal: next.legal, features: featuresAt(problem, next.columns, 0) } };
}

/** Upstream's compilation runner: a trajectory for each key, rewarded against a moving average. */
export async function collectTrajectories(options: CollectOptions): Promise<Collection> {
  const { policy, useDefs, verify, statistics, decay, ...choice } = options;
  if (decay !== undefined && !Number.isFinite(decay)) throw new PhasewalkError("The decay is a number from 0 to 1.");
  const { problem, ...settings } = await openEpisode(choice);
  const episode = { problem: problem.name, policy: checkPolicy(policy), useDefs, verify };
  const collected = await sideSlot.call("collectTrajectories", { episode, statistics, decay }, settings);
  const trajectories = new Map(collected.rewards.map((row) => [row.key, { ...row, decisions: [] as Decision[] }]));
  for (const decision of decisionsOf(problem, collected)) trajectories.get(decision.key)?.decisions.push(decision);
  return { trajectories: [...trajectories.values()], statistics: collected.statistics };
}
