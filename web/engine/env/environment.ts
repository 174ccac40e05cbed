// An environment, as scripts and the page hold it: a Setup, and a queue of the calls that replace it.

import { PhasewalkError } from "../base/errors.ts";
import { refuseUnknown } from "../base/option-checks.ts";
import { Queue } from "../base/queue.ts";
import type { EpisodeState } from "../formats/episode-states.ts";
import { currentVersions } from "../formats/versions.ts";
import { exportLine } from "../program/export-line.ts";
import { type Program, resolveName } from "../program/program.ts";
import { mayHoldPipeline, parseSequence } from "../program/sequence.ts";
import { catalog, findByName, requireByName } from "../protocol/catalog.ts";
import type { Value } from "../protocol/documents.ts";
import type { ExportedLine, Transition } from "../protocol/messages.generated.ts";
import { bringsOptions, uriOf } from "../source/benchmarks.ts";
import { type ProgramChoice, splitChoice, withoutUnset } from "../source/program-choice.ts";
import type { DerivedObservation, DerivedReward } from "./derived.ts";
import type {
  Action,
  ObservationDetails,
  ProgramlGraph,
  ResultFor,
  Spaces,
  StepInfo,
  StepLists,
  StepResult,
} from "./environment-types.ts";
import { framesUpTo, stepsUpTo } from "./history.ts";
import {
  frameOf,
  hasDerivedReward,
  lastingOptionsOf,
  reconfigured,
  restarted,
  rewardOfSteps,
  type Setup,
  transit,
} from "./setup.ts";
import { makeSpace, type Space } from "./spaces.ts";
import { type StateValidation, validateState } from "./state-validation.ts";

function describeStep(transition: Transition, failure?: PhasewalkError): StepInfo {
  return {
    action_had_no_effect: !transition.changed,
    new_action_space: false,
    ...(failure && { error_type: failure.kind, error_details: failure.message }),
    ...(transition.truncated !== null && { "TimeLimit.truncated": transition.truncated }),
    ...(transition.rewardNoise !== null && { reward_noise: transition.rewardNoise }),
    ...(transition.output !== undefined && { output: transition.output }),
    ...(transition.terminal && { terminal_action: true }),
  };
}

export class Environment {
  /** The seconds that one pass may take before its step fails. */
  deadline: number;
  #setup: Setup;
  #nextBenchmark: string | undefined;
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
  /** The URI of the program in use, with its options. One that is assigned takes effect at the next reset. */
  get benchmark(): string {
    return uriOf(this.program.choice);
  }
  set benchmark(nameOrUri: string) {
    this.#nextBenchmark = nameOrUri;
  }
  /** Forks share it, and so draw from one stream of samples. */
  get actionSpace(): Space<"Commandline"> {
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
  /** The same steps by index. One that is not an action has none. */
  get actionIndices(): (number | null)[] {
    return framesUpTo(this.#setup.frame).flatMap(({ indices }) => indices);
  }
  /** The sum of the selected space's rewards, if there is an episode and a selected space. */
  get episodeReward(): number | undefined {
    return this.rewardSpace ? this.#setup.frame?.episode.reward : undefined;
  }

  /** Starts an episode, on another program or with other spaces if told. Returns the selected observation. */
  reset(changes: ProgramChoice & Spaces = {}): Promise<Value | undefined> {
    return this.#inTurn(async () => {
      await this.#reset(changes);
      return this.#selectedObservation();
    });
  }

  /** Selects other spaces within the episode. A reward that needs `minsize` starts a new one. */
  select(spaces: Spaces): Promise<void> {
    return this.#inTurn(async () => {
      const { observationSpace, rewardSpace, ...unknown } = spaces;
      refuseUnknown(unknown);
      this.#setup = await reconfigured(this.#setup, { observationSpace, rewardSpace });
    });
  }

  /** The action may be a promise, so that `env.step(env.actionSpace.sample())` works. */
  step<const Lists extends StepLists = object>(
    action: Action | Promise<Action>,
    lists?: Lists,
  ): Promise<ResultFor<Lists>> {
    return this.multistep([action], lists);
  }

  /** Takes several actions, then observes and rewards once. */
  multistep<const Lists extends StepLists = object>(
    actions: Iterable<Action | Promise<Action>> | string,
    lists?: Lists,
  ): Promise<ResultFor<Lists>> {
    if (!actions?.[Symbol.iterator]) {
      return Promise.reject(new PhasewalkError("The actions are a list, or the text of a sequence."));
    }
    const chosen = typeof actions === "string" ? [actions] : [...actions];
    return this.#inTurn(async () => {
      const { observations, rewards, ...unknown }: StepLists = lists ?? {};
      refuseUnknown(unknown);
      const given = await Promise.all(chosen);
      const [only, another] = given;
      const isPasted = another === undefined && mayHoldPipeline(only);
      return this.#step(isPasted ? await this.#stepsOf(only) : given, { observations, rewards });
    }) as Promise<ResultFor<Lists>>;
  }

  /** Takes back the last step or multistep, failed or not. Returns the selected observation. */
  undo(): Promise<Value | undefined> {
    return this.#inTurn(async () => {
      const frame = frameOf(this.#setup);
      this.#setup = { ...this.#setup, frame: frame.previous ?? frame };
      const { observationSpace, rewardSpace } = frameOf(this.#setup).episode;
      if (observationSpace !== this.observationSpace || rewardSpace !== this.rewardSpace) {
        this.#setup = await reconfigured(this.#setup, {});
      }
      return this.#selectedObservation();
    });
  }

  observe(name: string): Promise<Value>;
  observe(names: string[]): Promise<Value[]>;
  observe(names: string | string[]): Promise<Value | undefined> {
    return this.#inTurn(async () => {
      const observations = await this.#observe([names].flat());
      return Array.isArray(names) ? observations : observations[0];
    });
  }

  /** The observation Programl, parsed. */
  async programl(): Promise<ProgramlGraph> {
    const text = String(await this.observe("Programl"));
    if (text === "") throw new PhasewalkError("The last step failed. Undo it, or reset.");
    return JSON.parse(text);
  }

  /** An observation's space, default and traits. Without a name, the selected one's. */
  describeObservation(name?: string): Promise<ObservationDetails> {
    return this.#inTurn(async () => {
      const { derivations } = this.#setup;
      const wanted = name ?? this.observationSpace;
      if (wanted === null) throw new PhasewalkError("No observation space is selected. Name one.");
      const lists = { observations: [wanted], rewards: [] };
      const { observations } = await transit(restarted(this.#setup), this.deadline, "fail", [], lists);
      const row = requireByName([...catalog.observations, ...derivations.observations], "observation", wanted);
      return {
        name: row.name,
        description: row.description ?? "",
        space: row.space && (await makeSpace(row.space)),
        default: observations[0] as Value,
        ...derivations.traitsOf(row.name),
      };
    });
  }

  /** A space's reward since it was last computed. It does not add to `episodeReward`. */
  reward(name: string): Promise<number> {
    return this.#inTurn(async () => {
      const lists = { observations: [], rewards: [name] };
      const { episode, seen, rewards } = await transit(this.#setup, this.deadline, "step", [], lists);
      this.#setup = { ...this.#setup, frame: { ...frameOf(this.#setup), episode, seen, sumMayDiffer: true } };
      return rewards[0] as number;
    });
  }

  /** A sentence for the user if the selected reward's baseline does not shrink this program. */
  caveat(): Promise<string | undefined> {
    return this.#inTurn(async () => {
      const { rewardSpace, deadline, program } = this;
      if (!rewardSpace || !findByName(catalog.rewards, rewardSpace)) return undefined;
      return (await this.#setup.home.slot.call("caveat", { rewardSpace }, { program, deadline })) ?? undefined;
    });
  }

  /** Adds an observation that a function computes from others. Later forks have it too. */
  addObservation(observation: DerivedObservation): Promise<void> {
    return this.#inTurn(async () => {
      this.#setup = { ...this.#setup, derivations: this.#setup.derivations.withObservation(observation) };
    });
  }

  /** Adds a reward that a function computes from observations. Later forks have it too. */
  addReward(reward: DerivedReward): Promise<void> {
    return this.#inTurn(async () => {
      this.#setup = { ...this.#setup, derivations: this.#setup.derivations.withReward(reward) };
    });
  }

  /** The episode as a line for native `opt`, checked by running it. `input` is the file that it names. */
  export(input = "input.bc"): Promise<ExportedLine> {
    return this.#inTurn(async () => {
      if (frameOf(this.#setup).episode.failed) throw new PhasewalkError("The last step failed. Undo it, or reset.");
      const [fingerprint] = await this.#observe(["Fingerprint"]);
      const { home, program } = this.#setup;
      const request = { steps: this.actions, expected: String(fingerprint), input };
      return exportLine(home.slot, request, { program, deadline: this.deadline });
    });
  }

  /** `opt -passes=… input.bc -o output.bc`. `parseSequence` is its inverse. */
  async commandline(): Promise<string> {
    return (await this.export()).command;
  }

  /** The episode as a row for `writeStates`. */
  state(): Promise<EpisodeState> {
    return this.#inTurn(async () => {
      const { home, began = performance.now() } = this.#setup;
      const walltime = (performance.now() - began) / 1000;
      const commandline = await home.slot.call("commandline", { steps: this.actions });
      const reward = await rewardOfSteps(this.#setup, this.deadline);
      return { benchmark: this.benchmark, reward, walltime, commandline, ...currentVersions };
    });
  }

  /** Takes a state's steps from where the episode is, or outside an episode, from the start of its program. */
  apply(state: Pick<EpisodeState, "benchmark" | "commandline">): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.#setup.frame) await this.#restart(await this.#choiceOf(state.benchmark));
      const steps = await this.#stepsOf(state.commandline);
      for (const [index, step] of steps.entries()) {
        const { done, info } = await this.#step([step], { observations: [] });
        // A time limit that the last step just meets is how the state's own episode ended.
        if (info.error_details || (done && index + 1 < steps.length)) {
          const message = `Step ${index + 1} of the state ended the episode`;
          throw new PhasewalkError(`${message}: ${info.error_details ?? "it met the time limit."}`, "step");
        }
      }
    });
  }

  /**
   * Replays a state, or the current one, on a copy, and checks its reward in the selected space
   * and the program's meaning. Unless told not to, it also links and runs a wasm32 `main`.
   */
  async validate(state?: EpisodeState, { run = true, ...unknown }: { run?: boolean } = {}): Promise<StateValidation> {
    refuseUnknown(unknown);
    const unwrapped = (): Environment =>
      new Environment({ ...this.#setup, wrappers: [], frame: undefined }, this.deadline);
    const [claim, copy] = await Promise.all([state ?? this.state(), this.#inTurn(async () => unwrapped())]);
    try {
      await copy.#restart(state ? await copy.#choiceOf(state.benchmark) : {});
      const reward = copy.#setup.derivations.isDeterministicReward(String(copy.rewardSpace));
      return await validateState(copy, claim, { reward, run });
    } finally {
      await copy.close();
    }
  }

  /** An independent copy. It copies no module, so it costs next to nothing. */
  fork(): Promise<Environment> {
    return this.#inTurn(async () => {
      if (!this.#setup.frame) await this.#reset({});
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

  async #choiceOf(uri: string): Promise<ProgramChoice> {
    return uri === this.benchmark ? {} : resolveName({ benchmark: uri }, this.program.choice.program);
  }

  #stepsOf(text: string): Promise<string[]> {
    return parseSequence(text, { program: this.program, before: this.actions, deadline: this.deadline });
  }

  async #reset(changes: ProgramChoice & Spaces): Promise<void> {
    if (typeof changes !== "object") throw new PhasewalkError(`reset takes options, such as { benchmark: "qsort" }.`);
    const [choice, { observationSpace, rewardSpace, ...unknown }] = splitChoice(changes);
    refuseUnknown(unknown);
    if (!choice.program) choice.benchmark ??= this.#nextBenchmark;
    this.#nextBenchmark = undefined;
    const spaces = { observationSpace, rewardSpace };
    const { lastingOptions } = this.#setup;
    if (choice.benchmark === undefined && choice.program === undefined) {
      await this.#restart(choice, spaces);
      this.#setup = { ...this.#setup, lastingOptions: { ...lastingOptions, ...lastingOptionsOf(choice) } };
    } else {
      const isComplete = typeof choice.benchmark === "string" && bringsOptions(choice.benchmark);
      await this.#restart(isComplete ? choice : { ...lastingOptions, ...withoutUnset(choice) }, spaces);
    }
  }

  /** Another program gets no options but those in `choice`, as a saved state's must. */
  async #restart(choice: ProgramChoice, spaces: Spaces = {}): Promise<void> {
    this.#setup = restarted(await reconfigured({ ...this.#setup, frame: undefined }, spaces, choice));
  }

  async #step(actions: Action[], lists: StepLists = {}): Promise<StepResult<unknown, unknown>> {
    const previous = frameOf(this.#setup);
    let failure: PhasewalkError | undefined;
    const outcome = await transit(this.#setup, this.deadline, "step", actions, lists).catch((error: unknown) => {
      if (!(error instanceof PhasewalkError) || error.kind === "input" || error.kind === "load") throw error;
      failure = error;
      return transit(this.#setup, this.deadline, "fail", actions, lists);
    });
    const { episode, steps, indices, seen, observations, rewards, done } = outcome;
    const sumMayDiffer =
      previous.sumMayDiffer || !!lists.rewards || (steps.length !== 1 && hasDerivedReward(this.#setup));
    this.#setup = { ...this.#setup, frame: { episode, steps, indices, seen, sumMayDiffer, previous } };
    return {
      observation: lists.observations ? observations : observations[0],
      reward: lists.rewards ? rewards : rewards[0],
      done,
      info: describeStep(outcome, failure),
    };
  }

  async #observe(observations: string[]): Promise<Value[]> {
    return (await transit(this.#setup, this.deadline, "step", [], { observations, rewards: [] })).observations;
  }

  async #selectedObservation(): Promise<Value | undefined> {
    return this.observationSpace ? (await this.#observe([this.observationSpace]))[0] : undefined;
  }
}
