// Observations and rewards that a user computes in JavaScript from the core's observations.

import { PhasewalkError } from "../base/errors.ts";
import { refuseUnknown } from "../base/option-checks.ts";
import { catalog, findByName, requireByName } from "../protocol/catalog.ts";
import type { SpaceDefinition, Value } from "../protocol/documents.ts";
import type { Transition } from "../protocol/messages.generated.ts";
import type { StepLists } from "./environment-types.ts";
import type { Frame } from "./history.ts";

// biome-ignore lint/suspicious/noExplicitAny: only the user knows the type of the observation that they name.
type Base = any;

interface Derived {
  name: string;
  /** The observation that it is computed from, or a list of them. Then each value is a list too. */
  from: string | string[];
  description?: string;
  /** True unless told. A state's reward is validated only if it is. */
  deterministic?: boolean;
}

export interface DerivedObservation extends Derived {
  derive(value: Base): Value;
  space?: SpaceDefinition;
}

export interface DerivedReward extends Derived {
  /** `previous` is the value when this reward was last computed, and `steps` are those of this call. */
  derive(values: { start: Base; previous: Base; current: Base; steps: string[] }): number;
}

/** Asks the core, for the episode in hand. */
export type Ask = (lists: StepLists) => Promise<Transition>;

export interface Outcome extends Transition {
  seen: Frame["seen"];
}

/** The derived spaces of an environment. It never changes, so forks share it. */
export class Derivations {
  readonly observations: DerivedObservation[];
  readonly rewards: DerivedReward[];

  constructor(observations: DerivedObservation[] = [], rewards: DerivedReward[] = []) {
    this.observations = observations;
    this.rewards = rewards;
  }

  withObservation(observation: DerivedObservation): Derivations {
    const checked = this.#checked(observation, "observation", [...catalog.observations, ...this.observations]);
    return new Derivations([...this.observations, checked], this.rewards);
  }

  withReward(reward: DerivedReward): Derivations {
    const checked = this.#checked(reward, "reward", [...catalog.rewards, ...this.rewards]);
    return new Derivations(this.observations, [...this.rewards, checked]);
  }

  #checked<Space extends DerivedObservation | DerivedReward>(
    space: Space,
    kind: string,
    taken: { name: string }[],
  ): Space {
    if (typeof space?.name !== "string" || !space.from || typeof space.derive !== "function") {
      throw new PhasewalkError(
        `A derived ${kind} is { name, from, derive }: its name, an observation, and a function.`,
      );
    }
    const fields = ["name", "from", "derive", "description", "deterministic"];
    refuseUnknown(space, kind === "observation" ? [...fields, "space"] : fields);
    if (findByName(taken, space.name)) throw new PhasewalkError(`The ${kind} '${space.name}' exists already.`);
    const known = [...catalog.observations, ...this.observations];
    for (const name of [space.from].flat()) requireByName(known, "observation", name);
    return { ...space, name: space.name.trim() };
  }

  /** An observation is as repeatable as the least repeatable of what it is made from. */
  traitsOf(name: string): { deterministic: boolean; platformDependent: boolean } {
    const derived = findByName(this.observations, name);
    if (!derived) {
      const { deterministic, platformDependent } = requireByName(catalog.observations, "observation", name);
      return { deterministic, platformDependent };
    }
    return this.#inheritedTraits(derived);
  }

  isDeterministicReward(name: string): boolean {
    const derived = findByName(this.rewards, name);
    return (derived ? this.#inheritedTraits(derived) : findByName(catalog.rewards, name))?.deterministic ?? false;
  }

  #inheritedTraits({ from, deterministic = true }: Derived): ReturnType<Derivations["traitsOf"]> {
    const bases = [from].flat().map((name) => this.traitsOf(name));
    return {
      deterministic: deterministic && bases.every((base) => base.deterministic),
      platformDependent: bases.some((base) => base.platformDependent),
    };
  }

  /** The core's observations behind `names`, in the order in which `#compute` takes them. */
  #basesOf(names: string | string[]): string[] {
    return [names].flat().flatMap((name) => {
      const derived = findByName(this.observations, String(name));
      return derived ? this.#basesOf(derived.from) : [name];
    });
  }

  /** Takes the values of the bases off the front of `bases`. */
  #compute(names: string | string[], bases: Value[]): Value {
    if (Array.isArray(names)) return names.map((name) => this.#compute(name, bases));
    const derived = findByName(this.observations, String(names));
    return derived ? derived.derive(this.#compute(derived.from, bases)) : (bases.shift() as Value);
  }

  /** What `ask` would give if the core knew the derived spaces. `askStart` observes the episode's start. */
  async answer(before: Frame, lists: StepLists, ask: Ask, askStart: Ask): Promise<Outcome> {
    if (this.observations.length + this.rewards.length === 0) return { ...(await ask(lists)), seen: before.seen };
    const { observationSpace, rewardSpace, reward: earned } = before.episode;
    const observed = lists.observations ?? (observationSpace ? [observationSpace] : []);
    const rewarded = lists.rewards ?? (rewardSpace ? [rewardSpace] : []);
    const derived = rewarded.map((name) => findByName(this.rewards, String(name)));
    const own = derived.filter((reward) => reward !== undefined);

    const transition = await ask({
      observations: this.#basesOf([...observed, ...own.flatMap(({ from }) => from)]),
      rewards: own.length > 0 ? rewarded.filter((_, index) => !derived[index]) : lists.rewards,
    });
    const observations = this.#compute(observed, transition.observations) as Value[];
    const seen = new Map(before.seen);
    const rewards: number[] = [];
    for (const reward of derived) {
      if (!reward) rewards.push(transition.rewards.shift() as number);
      else if (transition.episode.failed) rewards.push(transition.episode.reward - earned);
      else rewards.push(await this.#collect(reward, transition, seen, askStart));
    }
    const counts = !lists.rewards && own.length > 0 && !transition.episode.failed;
    const episode = counts ? { ...transition.episode, reward: earned + Number(rewards[0]) } : transition.episode;
    return { ...transition, episode, observations, rewards, seen };
  }

  async #collect(
    reward: DerivedReward,
    transition: Transition,
    seen: Map<string, Value[]>,
    askStart: Ask,
  ): Promise<number> {
    const current = this.#compute(reward.from, transition.observations);
    let [start, previous] = seen.get(reward.name) ?? [];
    if (start === undefined) {
      const { observations } = await askStart({ observations: this.#basesOf(reward.from), rewards: [] });
      start = previous = this.#compute(reward.from, observations);
    }
    const value = reward.derive({ start, previous, current, steps: transition.steps });
    if (!Number.isFinite(value))
      throw new PhasewalkError(`The reward '${reward.name}' gave ${value}, not a finite number.`);
    seen.set(reward.name, [start, current]);
    return value;
  }
}
