// Any state of a program as a file: IR, bitcode, assembly, an object or a linked WASI command.

import { PhasewalkError } from "../base/errors.ts";
import { checkDeadline } from "../base/option-checks.ts";
import { catalog, requireByName } from "../protocol/catalog.ts";
import { refuseAllButChoice } from "../source/program-choice.ts";
import { link } from "../toolchain/wasm-linker.ts";
import { frontSlot } from "../workers/pool.ts";
import { defaultDeadline } from "../workers/slot.ts";
import { type OpenChoice, openProgram } from "./open-program.ts";
import type { Program } from "./program.ts";
import { parseSequence } from "./sequence.ts";

/** A program, and the steps that lead to one of its states. */
export interface StateChoice extends OpenChoice {
  actions?: string | string[] | undefined;
  /** The reward that the steps were chosen for, since some turn on `minsize`. */
  reward?: string | undefined;
  /** The seconds that one pass may take. 30 unless told. */
  deadline?: number | undefined;
}

export interface ChosenState {
  program: Program;
  steps: string[];
  deadline: number;
}

export async function openState(choice: StateChoice): Promise<ChosenState> {
  const { actions = [], reward, deadline = defaultDeadline, ...rest } = choice;
  refuseAllButChoice(rest);
  if (reward !== undefined) requireByName(catalog.rewards, "reward", reward);
  checkDeadline(deadline);
  const program = await openProgram(choice, reward);
  return { program, steps: await parseSequence(actions, { program, deadline }), deadline };
}

/** By the extensions of their files. */
export const fileFormats = [
  { name: "ll", description: "LLVM IR" },
  { name: "bc", description: "bitcode" },
  { name: "s", description: "assembly" },
  { name: "o", description: "an object file" },
  { name: "wasm", description: "a linked WASI command" },
] as const;

export type FileFormat = (typeof fileFormats)[number]["name"];

export async function emitState(state: ChosenState, form: FileFormat): Promise<Uint8Array<ArrayBuffer>> {
  const { program, steps, deadline } = state;
  if (form === "wasm" && program.whyNotRunnable) throw new PhasewalkError(program.whyNotRunnable);
  const file = await frontSlot.call("emitFile", { steps, form }, { program, deadline });
  return form === "wasm" ? link(file) : file;
}

/** The state after `actions` as a file, with a name for it. */
export async function emitFile(
  options: StateChoice & { format: FileFormat },
): Promise<{ name: string; data: Uint8Array<ArrayBuffer> }> {
  const { format, ...choice } = options;
  const { name: form } = requireByName([...fileFormats], "format", format);
  const state = await openState(choice);
  const stem = state.program.name.replace(/.*\//, "").replace(/\.[^.]*$/, "");
  return { name: `${stem}.${form}`, data: await emitState(state, form) };
}
