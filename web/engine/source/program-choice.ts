// What a user names as a program, before anything is compiled or loaded.

import { refuseUnknown } from "../base/option-checks.ts";
import { catalog, findByName } from "../protocol/catalog.ts";
import type { ProgramFiles } from "./program-files.ts";
import { optionNames, type ProgramOptions } from "./program-options.ts";

/** A bundled program or the user's own, with its options. Without either, it is qsort. */
export interface ProgramChoice extends ProgramOptions {
  benchmark?: string | undefined;
  /** One file, or several with their headers, which are linked into one module. */
  program?: ProgramFiles | undefined;
}

/** Splits an object of options into those that choose the program and the rest. */
export function splitChoice<Options extends ProgramChoice>(
  options: Options,
): [ProgramChoice, Omit<Options, keyof ProgramChoice>] {
  const own: string[] = ["benchmark", "program", ...optionNames];
  const part = (isOwn: boolean) =>
    Object.fromEntries(Object.entries(options).filter(([name]) => own.includes(name) === isOwn));
  return [part(true), part(false) as Omit<Options, keyof ProgramChoice>];
}

/** `options` is what is left once the caller has taken its own, so all of them must choose the program. */
export function refuseAllButChoice(options: object): void {
  refuseUnknown(splitChoice(options)[1]);
}

/** Without the options that are undefined, so that spreading it overrides only those that were given. */
export function withoutUnset<Options extends object>(options: Options): Partial<Options> {
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Partial<Options>;
}

/** Returns the choice as the reward needs it. Rewards that measure the size of machine code turn on `minsize`. */
export function choiceForReward(choice: ProgramChoice, reward: string | null | undefined): ProgramChoice {
  return reward && findByName(catalog.rewards, reward)?.needsMinsize ? { ...choice, minsize: true } : choice;
}
