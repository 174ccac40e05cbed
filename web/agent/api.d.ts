// The types of "phasewalk/agent". web/cli/agent.ts is that module in Node, and web/app/agent/sandbox in the page.
import type { ProgramChoice } from "phasewalk";

export interface Task {
  /** The program and its options, to spread into those of `make` or `search`. */
  program: ProgramChoice;
  /** The name of the reward by which the answer is scored. */
  reward: string;
  /** The time that the agent is given, and how many seconds of it are left. */
  seconds: number;
  timeLeft(): number;
  /** Adds a point to the plot. If the agent returns nothing or is stopped, the best reported steps are its answer. */
  report(reward: number, steps?: string[]): void;
}

/** An agent returns the names of its steps, such as `env.actions`. */
// biome-ignore lint/suspicious/noConfusingVoidType: a function without a `return` must fit.
export type Agent = (task: Task) => string[] | void | Promise<string[] | void>;

/** Runs the agent on the program that the page or the command line names, or on each of the scoreboard's. */
export function runAgent(agent: Agent): Promise<void>;
