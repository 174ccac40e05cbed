// One run of an agent on one program. The engine is passed in, since the page's sandbox loads its own.
import type { make as Make } from "phasewalk";
import type { Agent, Task } from "./api.d.ts";

export type Problem = Pick<Task, "program" | "reward" | "seconds">;

export interface Report {
  reward: number;
  /** Given only if this report beats all earlier ones that had steps. */
  steps?: string[] | undefined;
}

export interface Watcher {
  onStart?(): void;
  onReport?(report: Report): void;
}

export const defaultSeconds = 3;
export const scoreboardSeconds = 1;
const mostSeconds = 3600;
export const mostReports = 100_000;

/** Reads a number of seconds, with a decimal point or a decimal comma. */
export function readSeconds(text: string): number {
  const seconds = Number(text.replace(",", "."));
  if (seconds >= 0.01 && seconds <= mostSeconds) return seconds;
  throw new Error(`The time is a number of seconds from 0.01 to ${mostSeconds}, not '${text}'.`);
}

export function checkAgent(agent: unknown): void {
  if (typeof agent !== "function") throw new TypeError("runAgent takes a function, which is given the task.");
}

function copySteps(steps: unknown): string[] {
  if (Array.isArray(steps) && steps.every((step) => typeof step === "string")) return [...steps];
  throw new TypeError("An agent's steps are a list of names, such as env.actions.");
}

/** Resolves with the agent's answer, if it gave one. */
export async function play(
  agent: Agent,
  problem: Problem,
  make: typeof Make,
  watcher: Watcher = {},
): Promise<string[] | undefined> {
  // As for the built-in searches, the clock starts once the program is loaded and its baseline is known.
  const warm = await make("llvm-v0", { ...problem.program, rewardSpace: problem.reward });
  await warm.reset();
  await warm.multistep([]);
  await warm.close();

  watcher.onStart?.();
  const end = performance.now() + 1000 * problem.seconds;
  let best: Report | undefined;
  let reports = 0;
  const answer = await agent({
    ...structuredClone(problem),
    timeLeft: () => Math.max(0, end - performance.now()) / 1000,
    report(reward, given) {
      if (!Number.isFinite(reward)) throw new TypeError(`report takes a finite number, not ${reward}.`);
      if (++reports > mostReports) throw new RangeError(`An agent may report at most ${mostReports} times a run.`);
      const steps = given === undefined ? undefined : copySteps(given);
      const isBest = steps && (!best || reward > best.reward);
      if (isBest) best = { reward, steps };
      watcher.onReport?.({ reward, steps: isBest ? steps : undefined });
    },
  });
  return answer === undefined ? best?.steps : copySteps(answer);
}
