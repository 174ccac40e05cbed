// Making an environment, with its program, spaces and wrappers.
import { checkDeadline, refuseUnknown } from "../base/option-checks.ts";
import { loadProgram } from "../program/program.ts";
import { catalog, requireByName } from "../protocol/catalog.ts";
import { type ProgramChoice, splitChoice } from "../source/program-choice.ts";
import { emptiestHome, frontSlot } from "../workers/pool.ts";
import { defaultDeadline } from "../workers/slot.ts";
import { Derivations } from "./derived.ts";
import { Environment } from "./environment.ts";
import type { Spaces } from "./environment-types.ts";
import { lastingOptionsOf } from "./setup.ts";
import { spaceFrom } from "./spaces.ts";

export interface MakeOptions extends ProgramChoice, Spaces {
  /** The seconds that one pass may take before its step fails. 30 unless told. */
  deadline?: number | undefined;
  /** The wrapper ConstrainedCommandline: action i is the ith of these. "all" adds the extra actions. */
  actions?: string | string[] | undefined;
  /** The wrapper TimeLimit: the episode is done after this many steps. */
  timeLimit?: number | undefined;
  /** The wrapper CommandlineWithTerminalAction: the last index ends the episode. */
  terminalAction?: boolean | undefined;
}

/** Makes an environment from a preset, such as "llvm-autophase-ic-v0". Call its `reset` to begin. */
export async function make(presetName = "llvm-v0", options: MakeOptions = {}): Promise<Environment> {
  const preset = requireByName(catalog.presets, "environment", presetName);
  const [choice, settings] = splitChoice(options);
  const {
    observationSpace = preset.observationSpace,
    rewardSpace = preset.rewardSpace,
    deadline = defaultDeadline,
    actions,
    timeLimit,
    terminalAction,
    ...unknown
  } = settings;
  refuseUnknown(unknown);
  checkDeadline(deadline);
  // The core takes only finite numbers. It refuses 0 with the message that suits these too.
  const limit = timeLimit === undefined || timeLimit === null || Number.isFinite(timeLimit) ? timeLimit : 0;

  const [program, episode, { wrappers, actionSpace }] = await Promise.all([
    loadProgram({ ...choice, reward: rewardSpace }),
    frontSlot.call("configure", { observationSpace, rewardSpace }),
    frontSlot.call("wrap", { actions: actions && [actions].flat().join(), timeLimit: limit, terminalAction }),
  ]);
  const home = emptiestHome();
  const setup = {
    home,
    program,
    lastingOptions: lastingOptionsOf(choice),
    wrappers,
    actionSpace: spaceFrom(actionSpace, home.slot),
    derivations: new Derivations(),
    start: { episode, steps: [], indices: [] },
  };
  return new Environment(setup, deadline);
}
