// Running a linked program before and after some steps. It must print and exit as the unoptimised program does.
//
// If it does not, bisection finds the step to blame. With 8 steps, the program might be right after 4, wrong after 6
// and right after 5, which blames step 6.
import { strFromU8 } from "fflate";
import { haveSameBytes } from "../base/bytes.ts";
import { PhasewalkError } from "../base/errors.ts";
import { type CommandRun, ranToItsEnd } from "../execution/wasi-command.ts";
import type { ChosenState } from "../program/emit.ts";
import type { Validation } from "../protocol/messages.generated.ts";
import { runSettingsOf } from "../source/program-options.ts";
import { runState } from "./execute.ts";

/** The verdict of running `main`. Its summary is a sentence that is put after the checker's. */
export type RunVerdict = Pick<Validation, "status" | "errors" | "summary" | "culprit">;

/** The last run of an unoptimised program. It is kept because every search on that program compares with it. */
let lastOriginal: { id: string; run: CommandRun } | undefined;

export function notRun(reason: string): RunVerdict {
  return { status: "not-checked", errors: [], summary: `Its main was not run. ${reason}` };
}

function quoteLine(line: string | undefined, from: number): string {
  if (line === undefined) return "nothing";
  const text = new TextDecoder().decode(Uint8Array.from(line.slice(from, from + 80), (byte) => byte.charCodeAt(0)));
  return JSON.stringify(`${from > 0 ? "…" : ""}${text}${line.length > from + 80 ? "…" : ""}`);
}

function compareStream(stream: string, before: Uint8Array, after: Uint8Array): string[] {
  if (haveSameBytes(before, after)) return [];
  const [old = [], changed = []] = [before, after].map(
    (bytes) => strFromU8(bytes, true).match(/[^\n]*\n|[^\n]+/g) ?? [],
  );
  const first = old.findIndex((line, index) => line !== changed[index]);
  const line = first < 0 ? old.length : first;
  const column = [...(old[line] ?? "")].findIndex((byte, at) => byte !== changed[line]?.[at]);
  const [was, is] = [old[line], changed[line]].map((text) => quoteLine(text, Math.max(0, column - 40)));
  return [`Line ${line + 1} of ${stream} is ${is}, where the unoptimised program prints ${was}.`];
}

function compareRuns(original: CommandRun, run: CommandRun): string[] {
  const endsAlike = run.ending === original.ending && run.exitCode === original.exitCode;
  return [
    ...(endsAlike ? [] : [`The program ${run.summary}, whereas the unoptimised program ${original.summary}.`]),
    ...compareStream("standard output", original.stdout, run.stdout),
    ...compareStream("standard error", original.stderr, run.stderr),
  ];
}

/** Returns the message of an error that the program or a pass caused. Any other error is thrown again. */
export function faultOf(error: unknown): string {
  if (!(error instanceof PhasewalkError) || error.kind === "load" || error.kind === "worker") throw error;
  return error.message;
}

/** Finds, by bisection, a number of steps after which the program is wrong, though one fewer leaves it right. */
export async function firstWrong(
  steps: number,
  isWrongAfter: (count: number) => Promise<boolean>,
  signal?: AbortSignal,
): Promise<number> {
  let [right, wrong] = [0, steps];
  while (wrong - right > 1 && !signal?.aborted) {
    const middle = (right + wrong) >> 1;
    if (await isWrongAfter(middle)) wrong = middle;
    else right = middle;
  }
  return wrong;
}

export async function compareMainRuns(state: ChosenState, signal?: AbortSignal): Promise<RunVerdict> {
  const { program, steps } = state;
  const stopped = notRun("The check was stopped.");
  if (signal?.aborted) return stopped;
  const original =
    lastOriginal?.id === program.id
      ? lastOriginal.run
      : await runState({ ...state, steps: [] }, { repeatable: true, signal }).catch(faultOf);
  if (typeof original === "string") return notRun(original);
  if (!ranToItsEnd(original)) return notRun(`The unoptimised program ${original.summary}.`);
  lastOriginal = { id: program.id, run: original };

  // Steps may make a program slower, and that alone is no fault.
  const timeout = Math.max(runSettingsOf(program.choice).timeout, 5 * original.seconds);
  const errorsAfter = (count: number): Promise<string[]> =>
    runState({ ...state, steps: steps.slice(0, count) }, { repeatable: true, timeout, signal }).then(
      (run) => compareRuns(original, run),
      (error) => [faultOf(error)],
    );
  const errors = steps.length > 0 ? await errorsAfter(steps.length) : [];
  if (errors.length === 0) {
    const summary = `Linked and run, it printed the same as the unoptimised program, and also ${original.summary}.`;
    return { status: "passed", errors, summary };
  }

  const wrong = await firstWrong(steps.length, async (count) => (await errorsAfter(count)).length > 0, signal);
  if (signal?.aborted) return stopped;
  const action = steps[wrong - 1] as string;
  const summary = `The program first goes wrong at step ${wrong}, ${action}.`;
  return { status: "failed", errors, summary, culprit: { step: wrong, action } };
}
