import { catalog, requireByName } from "./catalog.ts";
import { Environment, type Spaces } from "./environment.ts";
import { PhasewalkError } from "./errors.ts";
import { emptiestHome, frontSlot } from "./pool.ts";
import { loadProgram, type ProgramChoice, splitChoice } from "./program.ts";
import { checkDeadline, defaultDeadline } from "./slot.ts";

export interface MakeOptions extends ProgramChoice, Spaces {
  /** The seconds that one pass may take before its step fails. 30 unless told. */
  deadline?: number | undefined;
}

/** Makes an environment from a preset, such as "llvm-autophase-ic-v0". Call its `reset` to begin. */
export async function make(presetName = "llvm-v0", options: MakeOptions = {}): Promise<Environment> {
  const preset = requireByName(catalog.presets, "environment", presetName);
  const [choice, settings] = splitChoice(options);
  const {
    observationSpace = preset.observationSpace,
    rewardSpace = preset.rewardSpace,
    deadline = defaultDeadline,
    ...unknown
  } = settings;
  const [unknownName] = Object.keys(unknown);
  if (unknownName) throw new PhasewalkError(`Unknown option '${unknownName}'.`);
  checkDeadline(deadline);

  const [program, { episode, actionSpace }] = await Promise.all([
    loadProgram({ ...choice, reward: rewardSpace }),
    frontSlot.call("configure", { wrappers: [], observationSpace, rewardSpace }),
  ]);
  const start = { episode, steps: [] };
  return new Environment({ home: emptiestHome(), program, wrappers: [], actionSpace, start }, deadline);
}
