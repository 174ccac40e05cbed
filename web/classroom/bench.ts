// The engine as marking uses it: every attempt is replayed from the program as loaded.
import {
  type Environment,
  explore,
  filesOf,
  make,
  PhasewalkError,
  type ProgramFile,
  type SearchProgress,
  type SearchResult,
  search,
} from "phasewalk";
import type { AssignmentRules } from "./assignment.ts";
import type { Bench, SearchSettings } from "./goals.ts";
import { choiceOf } from "./program.ts";

export class ReplayBench implements Bench {
  readonly #rules: AssignmentRules;
  readonly #start: Environment;
  readonly #replays = new Map<string, Environment>();

  private constructor(rules: AssignmentRules, start: Environment) {
    this.#rules = rules;
    this.#start = start;
  }

  /** `passFiles` join the program's own files. */
  static async open(rules: AssignmentRules, passFiles: ProgramFile[] = []): Promise<ReplayBench> {
    const choice = choiceOf(rules.program);
    const passes = passFiles.length > 0 && { program: [...filesOf(choice.program), ...passFiles] };
    const start = await make("llvm-v0", { ...choice, ...passes, rewardSpace: rules.reward });
    await start.reset().catch(async (error: unknown) => {
      await start.close();
      throw error;
    });
    return new ReplayBench(rules, start);
  }

  async after(steps: string[]): Promise<Environment> {
    const known = this.#replays.get(steps.join());
    if (known) return known;
    const env = await this.#start.fork();
    try {
      const { info } = await env.multistep(steps);
      if (info.error_details) throw new PhasewalkError(`Its replay failed. ${info.error_details}`, "step");
    } catch (error) {
      await env.close();
      throw error;
    }
    this.#replays.set(steps.join(), env);
    return env;
  }

  search(algorithm: string, options: SearchSettings, evaluations: number): Promise<SearchResult> {
    const stop = new AbortController();
    const all = {
      ...options,
      ...choiceOf(this.#rules.program),
      reward: this.#rules.reward,
      run: false,
      signal: stop.signal,
      onProgress: (progress: SearchProgress) => progress.evaluations > evaluations && stop.abort(),
    };
    return algorithm === "explore" ? explore(all) : search({ ...all, algorithm });
  }

  async close(): Promise<void> {
    for (const env of [this.#start, ...this.#replays.values()]) await env.close();
  }
}
