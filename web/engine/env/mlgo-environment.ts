// An MLGO problem as an environment. Its state is only a list of decisions: LLVM cannot pause for an
// answer, so each step compiles again and lets the heuristic finish.

import { PhasewalkError } from "../base/errors.ts";
import { Queue } from "../base/queue.ts";
import { encodeLiveRanges } from "../encoder/index.ts";
import { openEpisode, replayDecisions, traceDecisions } from "../mlgo/mlgo.ts";
import type { ProblemChoice } from "../mlgo/mlgo-options.ts";
import { requireByName } from "../protocol/catalog.ts";
import type {
  DecisionEnvironment,
  DecisionState,
  DecisionStep,
  Features,
  Policy,
  Problem,
} from "../protocol/mlgo-types.ts";

type Settings = ProblemChoice & { useDefs?: boolean | undefined };

class ProblemEnvironment implements DecisionEnvironment {
  readonly problem: Problem;
  readonly #settings: Settings;
  readonly #queue = new Queue();
  #state: DecisionState;
  #isClosed = false;

  constructor(problem: Problem, settings: Settings, state: DecisionState) {
    this.problem = problem;
    this.#settings = settings;
    this.#state = state;
  }

  get state(): DecisionState {
    return this.#state;
  }

  /** Calls take turns, and one that fails changes nothing. */
  #goTo(decide: (taken: number[]) => number[] | Promise<number[]>): Promise<DecisionStep> {
    return this.#queue.run(async () => {
      if (this.#isClosed) throw new PhasewalkError("This environment is closed.");
      const before = this.#state;
      this.#state = await replayDecisions({ ...this.#settings, decisions: await decide(before.decisions) });
      const { next, cost, reward } = this.#state;
      const info = { cost, heuristic: next?.heuristic ?? null, legal: next?.legal ?? [] };
      return { observation: next?.features, reward: reward - before.reward, done: !next, info };
    });
  }

  async reset(decisions: number[] = []): Promise<Features | undefined> {
    return (await this.#goTo(() => decisions)).observation;
  }

  step(action: number): Promise<DecisionStep> {
    return this.multistep([action]);
  }

  multistep(actions: number[]): Promise<DecisionStep> {
    return this.#goTo((taken) => [...taken, ...actions]);
  }

  finish(policy?: Policy): Promise<DecisionStep> {
    return this.#goTo(async (taken) => {
      const { decisions } = await traceDecisions({ ...this.#settings, useDefs: false, decisions: taken, policy });
      return decisions.map(({ action }) => action);
    });
  }

  async undo(): Promise<Features | undefined> {
    return (await this.#goTo((taken) => taken.slice(0, -1))).observation;
  }

  observe(name: string): Promise<Features[string] | undefined> {
    return this.#queue.run(async () => {
      if (this.#isClosed) throw new PhasewalkError("This environment is closed.");
      const { features, useDefFeatures } = this.problem;
      const encoded = useDefFeatures.length > 0 ? [{ name: "lr_encoding" }] : [];
      const wanted = requireByName([...features, ...useDefFeatures, ...encoded], "observation", name).name;
      const { next, decisions } = this.#state;
      if (!next || wanted in next.features) return next?.features[wanted];
      const full = this.#settings.useDefs
        ? next
        : (await replayDecisions({ ...this.#settings, decisions, useDefs: true })).next;
      return full ? (full.features[wanted] ?? (await encodeLiveRanges([full]))[0]) : undefined;
    });
  }

  fork(): Promise<DecisionEnvironment> {
    return this.#queue.run(async () => new ProblemEnvironment(this.problem, this.#settings, this.#state));
  }

  close(): Promise<void> {
    return this.#queue.run(async () => {
      this.#isClosed = true;
    });
  }
}

/** Makes an environment of "inlining" or "regalloc", at its first decision. */
export async function makeProblem(options: Settings): Promise<DecisionEnvironment> {
  const { useDefs, ...choice } = options;
  const { problem, program, deadline } = await openEpisode(choice);
  const settings = { problem: problem.name, program, deadline, useDefs };
  return new ProblemEnvironment(problem, settings, await replayDecisions(settings));
}
