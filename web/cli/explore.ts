// `phasewalk explore`.
import type { Command } from "commander";
import { type AlgorithmInfo, catalog, explore } from "phasewalk";
import { type ProgramFlags, programCommand } from "./program.ts";
import { addSearchFlags, runSearchCommand } from "./search-flags.ts";

export function addExplore(root: Command): void {
  const { options } = catalog.algorithms.find(({ name }) => name === "explore") as AlgorithmInfo;
  addSearchFlags(
    programCommand(root, "explore", "try every sequence up to a length, or a beam of them"),
    options,
  ).action((paths: string[], flags: ProgramFlags) => runSearchCommand(explore, paths, flags));
}
