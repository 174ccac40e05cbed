// The states that one program has reached under one reward. Sequences share their common start, so
// going back costs nothing, and an edit replays only the steps after it.
import { signal } from "@preact/signals";
import {
  type Baseline,
  baselineStep,
  type Environment,
  make,
  type Program,
  type ProgramChoice,
  type RewardInfo,
  type Value,
} from "phasewalk";
import { messageOf } from "./base/notices.ts";

export interface State {
  session: Session;
  /** The steps that lead here from the program as loaded. */
  actions: string[];
  /** The state before the last of them. */
  parent: State | undefined;
  /** To observe and export. Fork it before stepping, and close the fork. */
  env: Environment;
  /** What the reward measures. */
  cost: number;
  instructions: number;
  fingerprint: string;
  /** Of the last step, and of all steps together. */
  reward: number;
  totalReward: number;
  changed: boolean;
  /** What the last step printed, if it is one that prints. */
  output?: string | undefined;
}

/** A step that fails is passed over: its `state` is the one before it. */
export interface Outcome {
  state: State;
  error?: string | undefined;
}

interface Attempt {
  promise: Promise<Outcome>;
  outcome?: Outcome;
}

const keptObservations = 16;

export class Session {
  readonly choice: ProgramChoice;
  readonly reward: RewardInfo;
  readonly program: Program;
  /** The cost at each of LLVM's own levels, once it is known. */
  readonly baselines = signal<Record<Baseline, number> | undefined>(undefined);
  /** Why the reward's ratio means little for this program, if it does. */
  readonly caveat = signal<string | undefined>(undefined);
  start!: State;
  readonly #environments: Environment[];
  readonly #attempts = new Map<State, Map<string, Attempt>>();
  #observed: { state: State; name: string; value: Promise<Value> }[] = [];

  private constructor(choice: ProgramChoice, reward: RewardInfo, env: Environment) {
    this.choice = choice;
    this.reward = reward;
    this.program = env.program;
    this.#environments = [env];
  }

  static async open(choice: ProgramChoice, reward: RewardInfo): Promise<Session> {
    const env = await make("llvm-v0", { ...choice, rewardSpace: reward.name });
    const session = new Session(choice, reward, env);
    try {
      await env.reset();
      session.start = session.#describe(env, await env.observe(session.#summary));
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  /** The step that stands for a level such as "Oz" on this program. */
  baselineStep(level: string): string {
    return baselineStep(level, this.program, this.reward.name);
  }

  async measureBaselines(): Promise<void> {
    const { O0, O3, Oz } = this.reward.baselines;
    const costs = (await this.start.env.observe([O0, O3, Oz])) as [number, number, number];
    this.baselines.value = { O0: costs[0], O3: costs[1], Oz: costs[2] };
    this.caveat.value = await this.start.env.caveat();
  }

  /** The outcome of a step, if it has been taken. */
  known(from: State, name: string): Outcome | undefined {
    return this.#attempts.get(from)?.get(name)?.outcome;
  }

  step(from: State, name: string): Promise<Outcome> {
    const attempts = this.#attempts.get(from) ?? new Map<string, Attempt>();
    this.#attempts.set(from, attempts);
    const earlier = attempts.get(name);
    if (earlier) return earlier.promise;
    const attempt: Attempt = {
      promise: this.#take(from, name)
        .catch((error: unknown) => ({ state: from, error: messageOf(error) }))
        .then((outcome) => Object.assign(attempt, { outcome }).outcome),
    };
    attempts.set(name, attempt);
    return attempt.promise;
  }

  /** So that those steps are taken again when they are next wanted. */
  forgetFailures(): void {
    for (const attempts of this.#attempts.values()) {
      for (const [name, { outcome }] of attempts) if (outcome?.error) attempts.delete(name);
    }
  }

  /** The state after any sequence, without touching the user's. It rejects if a step fails. */
  async stateAfter(names: string[], stop?: AbortSignal): Promise<State> {
    let at = this.start;
    for (const name of names) {
      stop?.throwIfAborted();
      const { state, error } = await this.step(at, name);
      if (error) throw new Error(error);
      at = state;
    }
    return at;
  }

  /** As `state.env.observe`, but the last few answers are kept. */
  observe(state: State, name: string): Promise<Value> {
    const kept = this.#observed.find((entry) => entry.state === state && entry.name === name);
    const entry = kept ?? { state, name, value: state.env.observe(name) };
    this.#observed = [entry, ...this.#observed.filter((other) => other !== entry)].slice(0, keptObservations);
    entry.value.catch(() => {
      this.#observed = this.#observed.filter((other) => other !== entry);
    });
    return entry.value;
  }

  /** The IR as people read it: with its values' names. */
  async ir(state: State): Promise<string> {
    return String(await this.observe(state, "NamedIr"));
  }

  async close(): Promise<void> {
    // A step that is under way adds its environment meanwhile.
    for (const env of this.#environments) await env.close();
  }

  get #summary(): string[] {
    return [this.reward.cost, "IrInstructionCount", "Fingerprint"];
  }

  #describe(env: Environment, [cost, instructions, fingerprint]: Value[]): State {
    return {
      session: this,
      actions: env.actions,
      parent: undefined,
      env,
      cost: Number(cost),
      instructions: Number(instructions),
      fingerprint: String(fingerprint),
      reward: 0,
      totalReward: env.episodeReward ?? 0,
      changed: false,
    };
  }

  async #take(parent: State, name: string): Promise<Outcome> {
    const env = await parent.env.fork();
    this.#environments.push(env);
    const { observation, reward = 0, info } = await env.step(name, { observations: this.#summary });
    if (info.error_details) return { state: parent, error: info.error_details };
    return {
      state: {
        ...this.#describe(env, observation),
        parent,
        reward,
        changed: !info.action_had_no_effect,
        output: info.output,
      },
    };
  }
}
