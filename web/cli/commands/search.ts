// `phasewalk explore`, `search` and `minimise`.
import type { Command } from "commander";
import { explore, minimise, PhasewalkError, search } from "phasewalk";
import { type ProgramFlags, programCommand } from "../arguments/program.ts";
import { addSearchFlags, runSearchCommand } from "../arguments/search-flags.ts";
import { textOrFile } from "../arguments/steps.ts";
import { checkOutput, writeOutput } from "../io/output-files.ts";

export function addExplore(root: Command): void {
  const command = programCommand(root, "explore", "try every sequence up to a length, or a beam of them");
  addSearchFlags(command, "explore").action(async (paths: string[], flags: ProgramFlags) => {
    await runSearchCommand(explore, paths, flags);
  });
}

export function addSearch(root: Command): void {
  const command = programCommand(root, "search", "look for the sequence with the highest reward");
  addSearchFlags(command, "search")
    .option("--save-table <file>", "tabular-q: write the table as JSON, to load with --table=@FILE")
    .action(
      async (paths: string[], given: ProgramFlags & { saveTable?: string; algorithm?: string; table?: string }) => {
        const { saveTable, ...flags } = given;
        if (saveTable && flags.algorithm?.toLowerCase() !== "tabular-q") {
          throw new PhasewalkError("Only --algorithm=tabular-q has a table to save.");
        }
        const checkTable = (): void => checkOutput(saveTable, [flags.table]);
        const { table } = await runSearchCommand(search, paths, flags, checkTable);
        if (saveTable) writeOutput(saveTable, JSON.stringify(table));
      },
    );
}

export function addMinimise(root: Command): void {
  const command = programCommand(root, "minimise", "drop the steps of a sequence that its reward does not need");
  // The other subcommands call a sequence --actions.
  addSearchFlags(command.alias("minimize"), "minimise")
    .option("--actions <list>", "the same as --sequence", textOrFile)
    .action(async (paths: string[], { actions, ...flags }: ProgramFlags & { actions?: string; sequence?: string }) => {
      const sequence = flags.sequence ?? actions;
      if (sequence === undefined) throw new PhasewalkError("Give the steps to shorten with --sequence.");
      await runSearchCommand((options) => minimise({ ...options, sequence }), paths, { ...flags, sequence });
    });
}
