// `phasewalk emit` and `phasewalk commands`: taking a state to other tools.

import { writeFileSync } from "node:fs";
import { extname } from "node:path";
import type { Command } from "commander";
import { emitFile, type FileFormat, fileFormats, nativeCommands } from "phasewalk";
import { note, toJson } from "./output.ts";
import { preparedPlaceholder } from "./program.ts";
import { addStateOptions, chooseState, type StateFlags } from "./state.ts";

export function addEmit(root: Command): void {
  const extensions = fileFormats.map(({ name }) => `.${name}`).join(", ");
  addStateOptions(root, "emit", "write the program after a sequence to a file")
    .requiredOption("-o, --output <file>", `its extension chooses the format: ${extensions}`)
    .action(async (paths: string[], flags: StateFlags & { output: string }) => {
      const format = extname(flags.output).slice(1) as FileFormat;
      const { data } = await emitFile({ ...(await chooseState(paths, flags)), format });
      writeFileSync(flags.output, data);
      if (flags.json) console.log(toJson({ file: flags.output, bytes: data.length }));
    });
}

export function addCommands(root: Command): void {
  addStateOptions(root, "commands", "print the clang, opt and llc commands that give the same code natively").action(
    async (paths: string[], flags: StateFlags) => {
      const commands = await nativeCommands(await chooseState(paths, flags));
      if (!commands.verified) note("A fresh replay of the opt line gave other code.");
      if (flags.json) return console.log(toJson(commands));
      const { input, clang, opt, llc, link } = commands;
      if (input === preparedPlaceholder && flags.savePrepared !== input)
        note(`For exactly this code, write ${input} with --save-prepared=${input}.`);
      console.log([...clang, opt, llc, link ?? []].flat().join("\n"));
    },
  );
}
