// Running a linked program in a worker, which is ended if the program does not stop.
import { joinBytes } from "./bytes.ts";
import { PhasewalkError } from "./errors.ts";
import { coreCount, startWorker, type WorkerHandle } from "./platform.ts";

/** Of standard output and standard error together. */
const outputLimit = 8 << 20;
/** core/execution/executable.h. */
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

/** How a run ended. After `exit` and `trap`, it did all that it would do anywhere. */
export type Ending = "exit" | "trap" | "stack-overflow" | "output-limit" | "timeout" | "stopped";

export interface Ended {
  ending: Ending;
  /** Null unless it exited. */
  exitCode: number | null;
  /** Why it trapped. */
  cause?: string;
  seconds: number;
  /** If it was built with block counters. */
  executed?: number;
}

export type RunNews = { started: true } | { stdout: Uint8Array; stderr: Uint8Array; ended?: Ended };

export interface Run extends Ended {
  stdout: Uint8Array;
  stderr: Uint8Array;
  /** The ending in words, to follow "The program". */
  summary: string;
}

interface Runner {
  handle: WorkerHandle<RunRequest>;
  onNews?: ((news: RunNews | { died: string }) => void) | undefined;
}

const idle = new Set<Runner>();

function takeRunner(): Runner {
  const [waiting] = idle;
  if (waiting && idle.delete(waiting)) return waiting;
  const runner: Runner = {
    handle: startWorker<RunRequest, RunNews>(
      (news) => runner.onNews?.(news),
      (died) => {
        idle.delete(runner);
        runner.onNews?.({ died });
      },
      "runner-worker",
    ),
  };
  return runner;
}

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
  return WebAssembly.compile(wasm).catch((error: Error) => {
    throw new PhasewalkError(`This JavaScript engine cannot run the program: ${error.message}.`);
  });
}

export interface RunOptions extends Pick<RunRequest, "args" | "stdin" | "repeatable"> {
  timeout: number;
  signal?: AbortSignal | undefined;
}

export async function runCommand(module: WebAssembly.Module, options: RunOptions): Promise<Run> {
  const { args, stdin, repeatable, timeout, signal } = options;
  const [foreign] = foreignImports(module);
  if (foreign) throw new PhasewalkError(`The program imports ${foreign}, and only WASI is provided.`);

  const runner = takeRunner();
  const stdout: Uint8Array[] = [];
  const stderr: Uint8Array[] = [];
  let began = performance.now();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let stop = (): void => {};
  let isFree = false;

  const ended = await new Promise<Ended>((resolve, reject) => {
    const cutShort = (ending: Ending): void =>
      resolve({ ending, exitCode: null, seconds: (performance.now() - began) / 1000 });
    stop = () => cutShort("stopped");
    runner.onNews = (news) => {
      if ("died" in news) return reject(new PhasewalkError(`The program's worker died: ${news.died}.`, "worker"));
      if ("started" in news) {
        began = performance.now();
        // The second wait lets in the news that came while this thread was itself held up.
        timer = setTimeout(() => {
          timer = setTimeout(() => cutShort("timeout"), 20);
        }, timeout * 1000);
        return;
      }
      stdout.push(news.stdout);
      stderr.push(news.stderr);
      isFree = news.ended !== undefined;
      if (news.ended) resolve(news.ended);
    };
    if (signal?.aborted) return stop();
    signal?.addEventListener("abort", stop);
    runner.handle.setBusy(true);
    runner.handle.send({ module, args, stdin, repeatable, outputLimit, counterName });
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
    runner.onNews = undefined;
    runner.handle.setBusy(false);
    if (isFree && idle.size < coreCount) idle.add(runner);
    else runner.handle.end();
  });
  return { ...ended, stdout: joinBytes(stdout), stderr: joinBytes(stderr), summary: summarise(ended, timeout) };
}
