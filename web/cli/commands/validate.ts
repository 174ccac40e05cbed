// `phasewalk validate` and `phasewalk execute`: the subcommands that run a program.

import type { Command } from "commander";
import { execute, validate } from "phasewalk";
import { addStateOptions, chooseState, type StateFlags } from "../arguments/state.ts";
import { describeValidation, note, toJson } from "../io/output.ts";

const exitCodes = { passed: 0, failed: 1, "not-checked": 2 };

export function addValidate(root: Command): void {
  addStateOptions(root, "validate", "check that a sequence keeps what the program does").action(
    async (paths: string[], flags: StateFlags) => {
      const result = await validate(await chooseState(paths, flags));
      console.log(flags.json ? toJson(result) : describeValidation(result));
      process.exitCode = exitCodes[result.status];
    },
  );
}

export function addExecute(root: Command): void {
  addStateOptions(root, "execute", "link the program after a sequence, and run it").action(
    async (paths: string[], flags: StateFlags) => {
      const result = await execute(await chooseState(paths, flags));
      if (flags.json) return console.log(toJson(result));
      process.stdout.write(result.bytes.stdout);
      process.stderr.write(result.bytes.stderr);
      if (result.exitCode === null) note(result.summary);
      process.exitCode = result.exitCode ?? 1;
    },
  );
}
