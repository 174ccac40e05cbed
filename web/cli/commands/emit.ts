// `phasewalk emit` and `phasewalk commands`: taking a state to other tools.

import { extname } from "node:path";
import type { Command } from "commander";
import {
  emitFile,
  fileFormats,
  filesOf,
  findByName,
  nativeCommands,
  PhasewalkError,
  type ProgramChoice,
} from "phasewalk";
import { folderOf, preparedPlaceholder } from "../arguments/program.ts";
import { addStateOptions, chooseState, type StateFlags } from "../arguments/state.ts";
import { note, toJson } from "../io/output.ts";
import { checkOutput, writeOutput } from "../io/output-files.ts";

export function addEmit(root: Command): void {
  const extensions = fileFormats.map(({ name }) => `.${name}`).join(", ");
  addStateOptions(root, "emit", "write the program after a sequence to a file")
    .requiredOption("-o, --output <file>", `its extension chooses the format: ${extensions}`)
    .action(async (paths: string[], flags: StateFlags & { output: string }) => {
      const format = findByName([...fileFormats], extname(flags.output).slice(1))?.name;
      if (!format) throw new PhasewalkError(`To choose its format, ${flags.output} must end in one of: ${extensions}.`);
      // As opt does, it may put IR in the place of the IR that it read.
      const irOf = ({ program }: ProgramChoice) =>
        filesOf(program).flatMap(({ name, data }) => (/\.(ll|bc)$/i.test(name) ? [data] : []));
      const state = await chooseState(paths, flags, (choice) => checkOutput(flags.output, irOf(choice)));
      const { data } = await emitFile({ ...state, format });
      writeOutput(flags.output, data);
      if (flags.json) console.log(toJson({ file: flags.output, bytes: data.length }));
    });
}

export function addCommands(root: Command): void {
  addStateOptions(root, "commands", "print the clang, opt and llc commands that give the same code natively").action(
    async (paths: string[], flags: StateFlags) => {
      const state = await chooseState(paths, flags);
      const places = { folder: folderOf(state.program, paths), prepared: flags.savePrepared };
      const commands = await nativeCommands({ ...state, ...places });
      if (!commands.verified) note("A fresh replay of the opt line gave other code.");
      if (flags.json) return console.log(toJson(commands));
      const { input, clang, opt, llc, link } = commands;
      if (input === preparedPlaceholder && !flags.savePrepared)
        note(`For exactly this code, write ${input} with --save-prepared=${input}.`);
      console.log([...clang, opt, llc, link ?? []].flat().join("\n"));
    },
  );
}
