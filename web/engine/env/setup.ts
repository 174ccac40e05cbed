// All that an environment holds, as one value, and what can be asked of it. The rules of an episode are in core/env.
// The episode and its history are kept here, and not in a worker, so that nothing is lost if the worker dies.

import { PhasewalkError } from "../base/errors.ts";
import { loadProgram, type Program } from "../program/program.ts";
import { isUnmet } from "../protocol/calls.ts";
import { findByName } from "../protocol/catalog.ts";
import { withFilesWritten } from "../protocol/host.ts";
import type { Transition, TransitRequest, Wrapper } from "../protocol/messages.generated.ts";
import { choiceForReward, type ProgramChoice, withoutUnset } from "../source/program-choice.ts";
import type { ProgramOptions } from "../source/program-options.ts";
import type { Home } from "../workers/pool.ts";
import type { Derivations, Outcome } from "./derived.ts";
import type { Action, Spaces, StepLists } from "./environment-types.ts";
import { type Frame, stepsUpTo } from "./history.ts";
import type { Space } from "./spaces.ts";

/** A setup is replaced and never changed, so a fork can share it. */
export interface Setup {
  home: Home;
  program: Program;
  /** The options that a reset to another program takes along. */
  lastingOptions: ProgramOptions;
  wrappers: Wrapper[];
  actionSpace: Space<"Commandline">;
  derivations: Derivations;
  /** The episode as reset leaves it. It names the selected spaces. */
  start: Frame;
  /** Absent until the first reset. */
  frame?: Frame | undefined;
  /** When the episode began, by `performance.now`. */
  began?: number;
}

export function frameOf({ frame }: Setup): Frame {
  if (!frame) throw new PhasewalkError("There is no episode yet. Call reset() first.");
  return frame;
}

/** The options of a choice that can suit another program too. */
export function lastingOptionsOf({ benchmark, program, includeOnly, ...options }: ProgramChoice): ProgramOptions {
  return withoutUnset(options);
}

export function restarted(setup: Setup): Setup {
  return { ...setup, frame: setup.start, began: performance.now() };
}

async function askCore(
  { home, program, wrappers }: Setup,
  deadline: number,
  method: "step" | "fail",
  from: Frame,
  parts: Pick<TransitRequest, "actions" | "observations" | "rewards">,
): Promise<Transition> {
  if (!parts.actions.every((action) => typeof action === "string" || Number.isSafeInteger(action))) {
    throw new PhasewalkError("An action is a name or a whole number.");
  }
  const request = { ...parts, episode: from.episode, wrappers };
  const settings = { program, deadline };
  const transition = await home.slot.callInCompany(method, request, settings).catch((error: unknown) => {
    if (!isUnmet(error, "steps")) throw error;
    return home.slot.call(method, { ...request, history: stepsUpTo(from) }, settings);
  });
  return { ...transition, observations: withFilesWritten(transition.observations) };
}

/** Takes the actions, or with "fail" gives the default values for a step that failed. The history is not changed. */
export function transit(
  setup: Setup,
  deadline: number,
  method: "step" | "fail",
  actions: Action[],
  lists: StepLists,
): Promise<Outcome> {
  const frame = frameOf(setup);
  return setup.derivations.answer(
    frame,
    lists,
    (bases) => askCore(setup, deadline, method, frame, { ...bases, actions }),
    (bases) => askCore(setup, deadline, "step", setup.start, { ...bases, actions: [] }),
  );
}

/** Such a reward need not add up, so it matters how the steps were divided among calls. */
export function hasDerivedReward({ derivations, start }: Setup): boolean {
  return findByName(derivations.rewards, String(start.episode.rewardSpace)) !== undefined;
}

/** What the episode's steps earn from the start in the selected space, which is what a saved state claims. */
export async function rewardOfSteps(setup: Setup, deadline: number): Promise<number | undefined> {
  const { frame } = setup;
  if (!frame?.episode.rewardSpace) return undefined;
  if (!frame.sumMayDiffer || frame.episode.failed) return frame.episode.reward;
  const all = stepsUpTo(frame);
  let at = setup.start;
  for (const actions of hasDerivedReward(setup) ? all.map((step) => [step]) : [all]) {
    const replay = { ...setup, wrappers: [], frame: at };
    const { episode, steps, indices, seen } = await transit(replay, deadline, "step", actions, { observations: [] });
    at = { episode, steps, indices, seen, previous: at };
  }
  return at.episode.reward;
}

/** The setup with other spaces, another program, or other options for the same program. */
export async function reconfigured(setup: Setup, spaces: Spaces, changes: ProgramChoice = {}): Promise<Setup> {
  const { home, program, derivations, frame } = setup;
  const selected = setup.start.episode;
  const { observationSpace = selected.observationSpace, rewardSpace = selected.rewardSpace } = spaces;
  const observation = findByName(derivations.observations, String(observationSpace));
  const reward = findByName(derivations.rewards, String(rewardSpace));
  const request = {
    observationSpace: observation?.name ?? observationSpace,
    rewardSpace: reward?.name ?? rewardSpace,
    observationIsDerived: observation !== undefined,
    rewardIsDerived: reward !== undefined,
  };
  const configure = async (from?: Frame): Promise<Frame> => {
    const episode = await home.slot.call("configure", { ...request, episode: from?.episode });
    const sumMayDiffer = from && (from.sumMayDiffer || from.episode.rewardSpace !== episode.rewardSpace);
    return { steps: [], indices: [], ...from, episode, sumMayDiffer };
  };
  const start = await configure();

  const given = withoutUnset(changes);
  const isAnother = changes.benchmark !== undefined || changes.program !== undefined;
  const choice = choiceForReward(isAnother ? given : { ...program.choice, ...given }, rewardSpace);
  if (Object.keys(given).length > 0 || choice.minsize !== program.choice.minsize) {
    const loaded = { ...setup, program: await loadProgram(choice), start };
    return frame ? restarted(loaded) : loaded;
  }
  return { ...setup, start, frame: frame && (await configure(frame)) };
}
