// Native LLVM 19, as an oracle and a baseline: its tools, and the core built against it.
import { execFileSync, spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Program } from "phasewalk";
import type { Preset } from "../../wasm/toolchain/core-build.ts";
import { checkout } from "../../wasm/toolchain/shell.ts";
import { installEnvironment } from "../../wasm/toolchain/tools.ts";
import { resultOf } from "../../web/engine/protocol/calls.ts";
import { withFilesWritten } from "../../web/engine/protocol/host.ts";

const prefix = await installEnvironment("native");

export const nativePath = (name: string): string => join(prefix, "bin", name);

/** Runs `opt`, `llc`, `clang` or the like, and returns its standard output. */
export function nativeTool(name: string, args: string[], input?: string | Uint8Array): Buffer {
  return execFileSync(nativePath(name), args, { input, maxBuffer: 1 << 30, stdio: "pipe" });
}

const arrayTypes = {
  bool: Uint8Array,
  bytes: Uint8Array,
  int8: Int8Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** `this[key]` is the value before Buffer's own toJSON has changed it. */
function bytesAsBase64(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const given = this[key];
  return given instanceof Uint8Array ? Buffer.from(given).toString("base64") : value;
}

function reviveTensor(
  _key: string,
  value: { $tensor?: keyof typeof arrayTypes; shape: number[]; bytes: string } | null,
): unknown {
  if (!value?.$tensor) return value;
  const elements = new arrayTypes[value.$tensor](new Uint8Array(Buffer.from(value.bytes, "base64")).buffer);
  const [rows = 0, width] = value.shape;
  if (width === undefined) return elements;
  return Array.from({ length: rows }, (_, row) => elements.subarray(row * width, (row + 1) * width));
}

/** A process of tests/native. Its calls are those of core/service, one at a time. */
export class NativeCore {
  /** The time that the core itself took over the last call. */
  seconds = 0;
  /** The exit status. */
  readonly ended: Promise<number | null>;
  readonly #child;
  readonly #lines;

  constructor(preset: Preset = "native", errors: "inherit" | "ignore" = "inherit") {
    this.#child = spawn(join(checkout, "build", preset, "phasewalk-native"), { stdio: ["pipe", "pipe", errors] });
    this.#lines = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
    this.ended = new Promise((resolve) => this.#child.on("exit", resolve));
  }

  // biome-ignore lint/suspicious/noExplicitAny: each method has its own result.
  async call(method: string, request: object, program = ""): Promise<any> {
    this.#child.stdin.write(`${JSON.stringify({ method, program, request }, bytesAsBase64)}\n`);
    const { value, done } = await this.#lines.next();
    if (done) throw new Error(`The native core died in ${method}.`);
    // A reviver makes parsing several times slower, and most replies have nothing to revive.
    const reply = JSON.parse(value, value.includes('"$tensor"') ? reviveTensor : undefined);
    this.seconds = reply.seconds;
    if (reply.result?.observations) reply.result.observations = withFilesWritten(reply.result.observations);
    return resultOf(reply);
  }

  async open(program: Program): Promise<void> {
    await this.call("open", { bitcode: program.bitcode, source: program.source }, program.id);
  }

  /** Observes an open program after `actions` from the start. */
  async observe(program: Program, actions: (string | number)[], observations: string[]) {
    const episode = await this.call("configure", {});
    return (await this.call("step", { episode, actions, observations, history: [] }, program.id)).observations;
  }

  kill(): void {
    this.#child.kill("SIGKILL");
  }

  close(): void {
    this.#child.stdin.end();
  }
}
