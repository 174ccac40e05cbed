// The worker in which a user's program runs. It has arguments and three streams, and no files or network.
import { ConsoleStdout, File, OpenFile, WASI } from "@bjorn3/browser_wasi_shim";
import { joinBytes } from "../base/bytes.ts";
import { connectToPool } from "../base/platform.ts";
import { ownCalls } from "./wasi-calls.ts";
import type { Ended, RunNews, RunRequest } from "./wasi-command.ts";

type Command = Parameters<WASI["start"]>[0] & WebAssembly.Instance;

class TooMuchOutput extends Error {}

/** A program that hangs is ended without warning, so its first writes go at once. Later ones go in batches. */
const promptWrites = 2000;
const batchBytes = 16 << 10;

class Output {
  readonly #waiting: Record<"stdout" | "stderr", Uint8Array[]> = { stdout: [], stderr: [] };
  #room: number;
  #roomWhenSent: number;
  #writes = 0;

  constructor(limit: number) {
    this.#room = this.#roomWhenSent = limit;
  }

  stream(name: "stdout" | "stderr"): ConsoleStdout {
    return new ConsoleStdout((bytes) => {
      this.#waiting[name].push(bytes.slice(0, this.#room));
      this.#room -= bytes.length;
      if (this.#room < 0) throw new TooMuchOutput();
      if (++this.#writes < promptWrites || this.#roomWhenSent - this.#room > batchBytes) this.flush();
    });
  }

  flush(ended?: Ended): void {
    const { stdout, stderr } = this.#waiting;
    this.#roomWhenSent = this.#room;
    send({ stdout: joinBytes(stdout.splice(0)), stderr: joinBytes(stderr.splice(0)), ended }, []);
  }
}

function endingOf(error: Error): Omit<Ended, "seconds"> {
  if (error instanceof TooMuchOutput) return { ending: "output-limit", exitCode: null };
  // Each JavaScript engine has its own words for it.
  if (/call stack|too much recursion/i.test(error.message)) return { ending: "stack-overflow", exitCode: null };
  return { ending: "trap", exitCode: null, cause: error.message };
}

async function run({ module, args, stdin, repeatable, outputLimit, counterName }: RunRequest): Promise<void> {
  const output = new Output(outputLimit);
  const input = new OpenFile(new File(new TextEncoder().encode(stdin), { readonly: true }));
  const streams = [input, output.stream("stdout"), output.stream("stderr")];
  const wasi = new WASI(["program", ...args], [], streams, { debug: false });
  let command: Command | undefined;
  let began = performance.now();
  let ended: Omit<Ended, "seconds">;
  try {
    const imports = { wasi_snapshot_preview1: { ...wasi.wasiImport, ...ownCalls(wasi, repeatable) } };
    command = (await WebAssembly.instantiate(module, imports)) as Command;
    send({ started: true }, []);
    began = performance.now();
    ended = { ending: "exit", exitCode: wasi.start(command) };
  } catch (error) {
    ended = endingOf(error as Error);
  }
  const seconds = (performance.now() - began) / 1000;

  const counter = command?.exports[counterName] as WebAssembly.Global | undefined;
  if (command && counter) {
    ended.executed = Number(new DataView(command.exports.memory.buffer).getBigUint64(counter.value, true));
  }
  output.flush({ ...ended, seconds });
}

const send = connectToPool<RunRequest, RunNews>((request) => void run(request));
