// Checking a saved state: do its steps replay, earn what it claims, and keep the program's meaning?

import { PhasewalkError } from "../base/errors.ts";
import { validateSteps } from "../check/validate.ts";
import type { EpisodeState } from "../formats/episode-states.ts";
import { firstRelease, whyFigureMoved } from "../formats/versions.ts";
import type { Program } from "../program/program.ts";
import type { ExportedLine, Validation } from "../protocol/messages.generated.ts";
import { frontSlot } from "../workers/pool.ts";

export interface StateValidation {
  state: EpisodeState;
  /** The seconds that the check took. */
  walltime: number;
  errors: string[];
  /** No flag of failure is set. */
  okay: boolean;
  /** `passed` only if the program also ran and did as before. */
  status: "passed" | "failed" | "not-checked";
  /** The verdict on the program's meaning. Absent if the steps did not replay. */
  validation?: Validation | undefined;
  /** The reward of the replay. */
  earned?: number | undefined;
  /** If the claimed reward differs and the state is from an earlier release, the correction that may be why. */
  correction?: string | undefined;
  actions_replay_failed: boolean;
  reward_validated: boolean;
  reward_validation_failed: boolean;
  benchmark_semantics_validated: boolean;
  benchmark_semantics_validation_failed: boolean;
}

/** The part of an environment that checking a state needs. */
interface Replayer {
  readonly program: Program;
  readonly actions: string[];
  readonly deadline: number;
  readonly episodeReward: number | undefined;
  readonly rewardSpace: string | null | undefined;
  apply(state: EpisodeState): Promise<unknown>;
  export(): Promise<ExportedLine>;
}

/** Why the state does not replay, if it does not. */
async function replay(copy: Replayer, state: EpisodeState): Promise<string | undefined> {
  try {
    await copy.apply(state);
    // Steps may come from a worker's cache, whereas exporting runs them all again.
    return (await copy.export()).verified ? undefined : "Running the same steps again gave other code.";
  } catch (error) {
    if (!(error instanceof PhasewalkError) || error.kind === "load") throw error;
    return error.message;
  }
}

/** `copy` is freshly reset on the state's program, and has no wrappers. */
export async function validateState(
  copy: Replayer,
  state: EpisodeState,
  checks: { reward: boolean; run: boolean },
): Promise<StateValidation> {
  const began = performance.now();
  const replayError = await replay(copy, state);

  const { reward: claimed } = state;
  const { episodeReward: earned } = copy;
  const checksReward = !replayError && checks.reward && typeof claimed === "number" && earned !== undefined;
  const rewardError = checksReward ? await frontSlot.call("checkReward", { claimed, earned }) : null;

  const { program, actions: steps, deadline } = copy;
  const semantics = replayError ? undefined : await validateSteps({ program, steps, deadline }, { run: checks.run });
  const misbehaves = semantics?.status === "failed";

  const figure = { choice: program.choice, reward: copy.rewardSpace ?? undefined, isReward: true };
  const correction = rewardError
    ? whyFigureMoved({ ...state, engine: state.engine ?? firstRelease }, figure)
    : undefined;
  const errors = [replayError, rewardError, correction].filter((error) => typeof error === "string");
  if (misbehaves) errors.push(semantics.summary, ...semantics.errors);
  return {
    state,
    walltime: (performance.now() - began) / 1000,
    errors,
    okay: errors.length === 0,
    status: errors.length === 0 ? (semantics?.status ?? "not-checked") : "failed",
    validation: semantics,
    earned: replayError ? undefined : earned,
    correction,
    actions_replay_failed: replayError !== undefined,
    reward_validated: checksReward,
    reward_validation_failed: rewardError !== null,
    benchmark_semantics_validated: misbehaves || semantics?.status === "passed",
    benchmark_semantics_validation_failed: misbehaves,
  };
}
