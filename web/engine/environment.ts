// An environment, as scripts and the page hold it. The rules of an episode are in core/env; this
// keeps the episode's value and history, so that the worker which computes for it may die.
import type { CommandlineSpace } from "./catalog-types.ts";
import type { ExportedLine, StepRequest, Transition, Wrapper } from "./core.ts";
import { PhasewalkError } from "./errors.ts";
import { type Frame, stepsUpTo } from "./history.ts";
import type { Home } from "./pool.ts";
import { choiceForReward, loadProgram, type Program, type ProgramChoice, splitChoice } from "./program.ts";
import { Queue } from "./queue.ts";
import { Lacking, type Value } from "./values.ts";

/** A step's name or other pipeline text, or an index in the action space. */
export type Action = string | number;

export interface Spaces {
  /** What reset, step and undo return. */
  observationSpace?: string | null | undefined;
  rewardSpace?: string | null | undefined;
}

export interface StepInfo {
  action_had_no_effect: boolean;
  new_action_space: false;
  /** After a failed step. */
  error_type?: string;
  error_details?: string;
  "TimeLimit.truncated"?: boolean;
  terminal_action?: true;
}

export interface StepResult<Observation = Value | undefined, Reward = number | undefined> {
  observation: Observation;
  reward: Reward;
  done: boolean;
  info: StepInfo;
}

export interface StepLists {
  /** In place of the selected space. Then the result holds a list too. */
  observations?: string[];
  rewards?: string[];
}

type ResultFor<Lists extends StepLists> = StepResult<
  Lists extends { observations: string[] } ? Value[] : Value | undefined,
  Lists extends { rewards: string[] } ? number[] : number | undefined
>;

/** All that a fork copies. It is replaced, never changed. */
export interface Setup {
  home: Home;
  program: Program;
  wrappers: Wrapper[];
  actionSpace: CommandlineSpace;
  /** The episode as reset leaves it. It names the selected spaces. */
  start: Frame;
  /** Absent until the first reset. */
  frame?: Frame | undefined;
}

function describeStep(transition: Transition, failure?: PhasewalkError): StepInfo {
  return {
    action_had_no_effect: !transition.changed,
    new_action_space: false,
    ...(failure && { error_type: failure.kind, error_details: failure.message }),
    ...(transition.truncated !== null && { "TimeLimit.truncated": transition.truncated }),
    ...(transition.terminal && { terminal_action: true }),
  };
}

export class Environment {
  /** The seconds that one pass may take before its step fails. */
  deadline: number;
  #setup: Setup;
  #closed = false;
  readonly #queue = new Queue();

  /** Use `make`. */
  constructor(setup: Setup, deadline: number) {
    this.#setup = setup;
    this.deadline = deadline;
    setup.home.residents++;
  }

  get program(): Program {
    return this.#setup.program;
  }
  get actionSpace(): CommandlineSpace {
    return this.#setup.actionSpace;
  }
  get observationSpace(): string | null {
    return this.#setup.start.episode.observationSpace;
  }
  get rewardSpace(): string | null {
    return this.#setup.start.episode.rewardSpace;
  }
  /** The steps of this episode, by name. */
  get actions(): string[] {
    return stepsUpTo(this.#setup.frame);
  }
  /** The sum of the selected space's rewards, if there is an episode and a selected space. */
  get episodeReward(): number | undefined {
    return this.rewardSpace ? this.#setup.frame?.episode.reward : undefined;
  }

  /** Starts an episode, on another program or with other spaces if told. Returns the selected observation. */
  reset(changes: ProgramChoice & Spaces = {}): Promise<Value | undefined> {
    return this.#inTurn(async () => {
      const [choice, spaces] = splitChoice(changes);
      const given = Object.fromEntries(Object.entries(choice).filter(([, value]) => value !== undefined));
      const setup = await this.#configured(spaces, choice.benchmark || choice.program ? given : undefined, given);
      this.#setup = { ...setup, frame: setup.start };
      return this.#selectedObservation();
    });
  }

  /** Selects other spaces within the episode. A reward that needs `minsize` starts a new one. */
  select(spaces: Spaces): Promise<void> {
    return this.#inTurn(async () => {
      this.#setup = await this.#configured(spaces);
    });
  }

  step<const Lists extends StepLists = object>(action: Action, lists?: Lists): Promise<ResultFor<Lists>> {
    return this.multistep([action], lists);
  }

  /** Takes several actions, then observes and rewards once. */
  multistep<const Lists extends StepLists = object>(
    actions: Iterable<Action> | string,
    lists?: Lists,
  ): Promise<ResultFor<Lists>> {
    const request = { actions: typeof actions === "string" ? [actions] : [...actions], ...lists };
    return this.#inTurn(async () => {
      const previous = this.#frame();
      let failure: PhasewalkError | undefined;
      const transition = await this.#ask("step", request).catch((error: unknown) => {
        if (!(error instanceof PhasewalkError) || error.kind === "input" || error.kind === "load") throw error;
        failure = error;
        return this.#ask("fail", request);
      });
      const { episode, steps, observations, rewards, done } = transition;
      this.#setup = { ...this.#setup, frame: { episode, steps, previous } };
      return {
        observation: lists?.observations ? observations : observations[0],
        reward: lists?.rewards ? rewards : rewards[0],
        done,
        info: describeStep(transition, failure),
      } as ResultFor<Lists>;
    });
  }

  /** Takes back the last step or multistep, failed or not. Returns the selected observation. */
  undo(): Promise<Value | undefined> {
    return this.#inTurn(async () => {
      const frame = this.#frame();
      this.#setup = { ...this.#setup, frame: frame.previous ?? frame };
      const { observationSpace, rewardSpace } = this.#frame().episode;
      if (observationSpace !== this.observationSpace || rewardSpace !== this.rewardSpace) {
        this.#setup = await this.#configured({});
      }
      return this.#selectedObservation();
    });
  }

  observe(name: string): Promise<Value>;
  observe(names: string[]): Promise<Value[]>;
  observe(names: string | string[]): Promise<Value | undefined> {
    return this.#inTurn(async () => {
      const { observations } = await this.#ask("step", { actions: [], observations: [names].flat(), rewards: [] });
      return Array.isArray(names) ? observations : observations[0];
    });
  }

  /** A space's reward since it was last computed. It does not add to `episodeReward`. */
  reward(name: string): Promise<number> {
    return this.#inTurn(async () => {
      const { episode, rewards } = await this.#ask("step", { actions: [], observations: [], rewards: [name] });
      this.#setup = { ...this.#setup, frame: { ...this.#frame(), episode } };
      return rewards[0] as number;
    });
  }

  /** The episode as a line for native `opt`, checked by running it. `input` is the file that it names. */
  export(input = "input.bc"): Promise<ExportedLine> {
    return this.#inTurn(async () => {
      if (this.#frame().episode.failed) throw new PhasewalkError("The last step failed. Undo it, or reset.");
      const { observations } = await this.#ask("step", { actions: [], observations: ["Fingerprint"], rewards: [] });
      const { home, program } = this.#setup;
      const request = { steps: this.actions, expected: String(observations[0]), input };
      // The whole line runs as one piece of work.
      const settings = { program, deadline: this.deadline * (1 + request.steps.length) };
      const exportLine = (tryShortForm: boolean): Promise<ExportedLine> =>
        home.slot.call("export", { ...request, tryShortForm }, settings);
      return exportLine(true).catch(() => exportLine(false));
    });
  }

  /** An independent copy. It copies no module, so it costs next to nothing. */
  fork(): Promise<Environment> {
    return this.#inTurn(async () => {
      this.#setup = { ...this.#setup, frame: this.#setup.frame ?? this.#setup.start };
      return new Environment(this.#setup, this.deadline);
    });
  }

  async close(): Promise<void> {
    await this.#queue.run(async () => {
      if (!this.#closed) this.#setup.home.residents--;
      this.#closed = true;
    });
  }

  /** Calls that overlap take effect in the order in which they were made. */
  #inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.#queue.run(() => {
      if (this.#closed) throw new PhasewalkError("This environment is closed.");
      return task();
    });
  }

  #frame(): Frame {
    if (!this.#setup.frame) throw new PhasewalkError("There is no episode yet. Call reset() first.");
    return this.#setup.frame;
  }

  async #selectedObservation(): Promise<Value | undefined> {
    if (!this.observationSpace) return undefined;
    return (await this.#ask("step", { actions: [], rewards: [] })).observations[0];
  }

  async #ask(method: "step" | "fail", parts: Omit<StepRequest, "episode" | "wrappers">): Promise<Transition> {
    const { home, program, wrappers } = this.#setup;
    const request = { ...parts, episode: this.#frame().episode, wrappers };
    const settings = { program, deadline: this.deadline };
    try {
      return await home.slot.call(method, request, settings);
    } catch (error) {
      if (!(error instanceof Lacking)) throw error;
      return home.slot.call(method, { ...request, history: this.actions }, settings);
    }
  }

  /** This setup with other spaces, another program, or other options for the same program. */
  async #configured(spaces: Spaces, newChoice?: ProgramChoice, newOptions: ProgramChoice = {}): Promise<Setup> {
    const { home, wrappers, frame } = this.#setup;
    const { observationSpace = this.observationSpace, rewardSpace = this.rewardSpace } = spaces;
    const configure = async (from?: Frame): Promise<Frame> => {
      const request = { episode: from?.episode, wrappers, observationSpace, rewardSpace };
      return { steps: [], ...from, episode: (await home.slot.call("configure", request)).episode };
    };
    const start = await configure();
    const choice = choiceForReward(newChoice ?? { ...this.program.choice, ...newOptions }, rewardSpace);
    if (newChoice || Object.keys(newOptions).length > 0 || choice.minsize !== this.program.choice.minsize) {
      return { ...this.#setup, program: await loadProgram(choice), start, frame: frame && start };
    }
    return { ...this.#setup, start, frame: frame && (await configure(frame)) };
  }
}
