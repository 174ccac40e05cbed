// Running a state of a program.

import {
  type CommandRun,
  compileCommand,
  type Ending,
  type RunOptions,
  runCommand,
} from "../execution/wasi-command.ts";
import { type ChosenState, emitState, openState, type StateChoice } from "../program/emit.ts";
import { checkMayRun } from "../source/held-runs.ts";
import { runSettingsOf } from "../source/program-options.ts";

export interface ExecuteOptions extends StateChoice {
  /** Aborting it ends the program, and the result holds what it had printed. */
  signal?: AbortSignal | undefined;
}

export interface ExecuteResult {
  ending: Ending;
  /** Null unless the ending is `exit`. */
  exitCode: number | null;
  /** The ending as a sentence. */
  summary: string;
  stdout: string;
  stderr: string;
  /** The two streams exactly, for output that is not UTF-8 text. */
  bytes: { stdout: Uint8Array; stderr: Uint8Array };
  seconds: number;
}

export async function runState(state: ChosenState, options: Partial<RunOptions>): Promise<CommandRun> {
  checkMayRun(state.program.choice);
  const module = await compileCommand(await emitState(state, "wasm"));
  return runCommand(module, { ...runSettingsOf(state.program.choice), repeatable: false, ...options });
}

/** Links the state after `actions` and runs it under WASI. Rejects if it cannot be started. */
export async function execute({ signal, ...choice }: ExecuteOptions = {}): Promise<ExecuteResult> {
  const { ending, exitCode, summary, stdout, stderr, seconds } = await runState(await openState(choice), { signal });
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const printed = { stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
  return { ending, exitCode, summary: `The program ${summary}.`, ...printed, bytes: { stdout, stderr }, seconds };
}
