// Running a linked program in a worker, which is ended if the program does not stop.

import { joinBytes } from "../base/bytes.ts";
import { PhasewalkError } from "../base/errors.ts";
import { coreCount, engineWorker } from "../base/platform.ts";
import { ParallelWorkers } from "../base/supervised-worker.ts";

/** The most bytes that a program may print, on standard output and standard error together. */
const outputLimit = 8 << 20;
/** The variable in which a program counts the instructions that it runs. core/execution/executable.h adds it. */
export const counterName = "__phasewalk_executed";

export interface RunRequest {
  module: WebAssembly.Module;
  args: string[];
  stdin: string;
  /** Gives it a clock and random bytes that are the same in every run. */
  repeatable: boolean;
  outputLimit: number;
  counterName: string;
}

/** How a run ended. `exit` and `trap` are the program's own doing. The others come from a limit or from the user. */
export type Ending = "exit" | "trap" | "stack-overflow" | "output-limit" | "timeout" | "stopped";

export interface Ended {
  ending: Ending;
  /** Null unless it exited. */
  exitCode: number | null;
  /** Why it trapped. */
  cause?: string;
  seconds: number;
  /** How many instructions it ran, if it was built with block counters. */
  executed?: number;
}

export type RunNews = { started: true } | { stdout: Uint8Array; stderr: Uint8Array; ended?: Ended };

export interface CommandRun extends Ended {
  stdout: Uint8Array;
  stderr: Uint8Array;
  /** The ending in words, to follow "The program". */
  summary: string;
}

const runners = new ParallelWorkers(engineWorker<RunRequest, RunNews>("runner-worker"), coreCount);

function summarise({ ending, exitCode, cause }: Ended, timeout: number): string {
  return {
    exit: `exited with status ${exitCode}`,
    trap: `trapped (${cause})`,
    "stack-overflow": "ran out of stack",
    "output-limit": `printed more than the limit of ${outputLimit >> 20} MiB`,
    timeout: `was stopped at the time limit of ${Number(timeout.toPrecision(3))} s`,
    stopped: "was stopped",
  }[ending];
}

export function ranToItsEnd({ ending }: Ended): boolean {
  return ending === "exit" || ending === "trap";
}

export function foreignImports(module: WebAssembly.Module): string[] {
  return WebAssembly.Module.imports(module)
    .filter((entry) => entry.module !== "wasi_snapshot_preview1")
    .map((entry) => `${entry.module}.${entry.name}`);
}

export async function compileCommand(wasm: Uint8Array<ArrayBuffer>): Promise<WebAssembly.Module> {
  const refuse = (reason: string): never => {
    throw new PhasewalkError(`This JavaScript engine cannot run the program: ${reason}.`);
  };
  const module = await WebAssembly.compile(wasm).catch(({ message }: Error) => refuse(message));
  // The command line has V8 put off validating a function until it is called, which would hide a fault of the back end.
  return WebAssembly.validate(wasm) ? module : refuse("one of its functions is not valid WebAssembly");
}

export interface RunOptions extends Pick<RunRequest, "args" | "stdin" | "repeatable"> {
  timeout: number;
  signal?: AbortSignal | undefined;
}

export async function runCommand(module: WebAssembly.Module, options: RunOptions): Promise<CommandRun> {
  const { args, stdin, repeatable, timeout, signal } = options;
  const [foreign] = foreignImports(module);
  if (foreign) throw new PhasewalkError(`The program imports ${foreign}, and only WASI is provided.`);

  const stdout: Uint8Array[] = [];
  const stderr: Uint8Array[] = [];
  let began = performance.now();
  const request = { module, args, stdin, repeatable, outputLimit, counterName };
  const outcome = await runners.run<Ended>(request, {
    signal,
    onNews(news, task) {
      if ("started" in news) {
        began = performance.now();
        return task.setDeadline(timeout);
      }
      stdout.push(news.stdout);
      stderr.push(news.stderr);
      if (news.ended) task.answer(news.ended);
    },
  });
  if (outcome.kind === "died") throw new PhasewalkError(`The program's worker died: ${outcome.cause}.`, "worker");

  const seconds = (performance.now() - began) / 1000;
  const cutShort: Ended = { ending: outcome.kind === "timeout" ? "timeout" : "stopped", exitCode: null, seconds };
  const ended = outcome.kind === "answered" ? outcome.answer : cutShort;
  return { ...ended, stdout: joinBytes(stdout), stderr: joinBytes(stderr), summary: summarise(ended, timeout) };
}
