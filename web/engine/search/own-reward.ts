// A search that maximises a reward which the user computes in JavaScript.
//
// An evaluator that needs a state's cost asks its slot. The slot has that same worker observe the state, and the user's
// function turns the observation into the reward.
import { PhasewalkError } from "../base/errors.ts";
import type { Program } from "../program/program.ts";
import { isUnmet } from "../protocol/calls.ts";
import { catalog, requireByName } from "../protocol/catalog.ts";
import type { Value } from "../protocol/documents.ts";
import { withFilesWritten } from "../protocol/host.ts";
import type { CallSettings } from "../workers/slot.ts";

// biome-ignore lint/suspicious/noExplicitAny: only the user knows the type of the observation that they name.
type Observed = any;

/** As for `env.addReward`. A search scores a whole sequence as one step from the start, so `previous` is `start`. */
export interface OwnReward {
  name?: string;
  /** One of Phasewalk's observations, or a list of them. Then each value is a list too. */
  from: string | string[];
  derive(values: { start: Observed; previous: Observed; current: Observed; steps: never }): number;
}

let lastSearch = 0;

/** Workers keep each state's cost with its program, so each reward needs the program under an id of its own. */
export const underOwnId = (program: Program): Program => ({ ...program, id: `${program.id} ${++lastSearch}` });

export function scorerOf(reward: OwnReward): CallSettings["score"] {
  if (!reward.from || typeof reward.derive !== "function") {
    throw new PhasewalkError("A reward of your own is { from, derive }: an observation, and a function.");
  }
  const observations = [reward.from]
    .flat()
    .map((name) => requireByName(catalog.observations, "observation", name).name);
  let start: Value | undefined;

  return async ({ state }, step) => {
    async function observe(length: number): Promise<Value> {
      const spaces = { observationSpace: null, rewardSpace: null };
      const episode = { state, length, ...spaces, reward: 0, previousCosts: {}, failed: false };
      const transition = await step({ episode, wrappers: [], actions: [], observations, rewards: [] });
      const values = withFilesWritten(transition.observations);
      return Array.isArray(reward.from) ? values : (values[0] as Value);
    }

    let current: Value;
    try {
      // An episode of no steps is at the start, and any other is in the state that it names.
      start ??= await observe(0);
      current = await observe(1);
    } catch (error) {
      if (isUnmet(error, "steps")) return { error: `A search cannot observe ${observations.join(", ")} here.` };
      if (error instanceof PhasewalkError && error.kind !== "load") return { error: error.message };
      throw error;
    }
    const value = reward.derive({
      start,
      previous: start,
      current,
      get steps(): never {
        throw new PhasewalkError(
          "A search scores states, which many sequences reach. So its reward cannot use `steps`.",
        );
      },
    });
    if (!Number.isFinite(value)) throw new PhasewalkError(`Your reward gave ${value}, not a finite number.`);
    return { reward: value };
  };
}
