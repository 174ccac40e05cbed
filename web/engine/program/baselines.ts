// The steps that a program is measured against.
import { catalog, requireByName } from "../protocol/catalog.ts";
import type { Program } from "./program.ts";

/**
 * The step that stands for a level such as "Oz": `clang<Oz>`, or for IR that is counted in instructions `default<Oz>`.
 * Without a program, it is the step for C and C++.
 */
export function baselineStep(level: string, program?: Program, reward: string = catalog.defaultReward): string {
  const isOpt = program?.source === "" && requireByName(catalog.rewards, "reward", reward).comparesIrWithOpt;
  return `${isOpt ? "default" : "clang"}<${level}>`;
}
