// Native LLVM 19, as an oracle and a baseline: its tools, and the core built against it.
import { execFileSync, spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Program } from "phasewalk";
import type { Preset } from "../../wasm/toolchain/core-build.ts";
import { checkout } from "../../wasm/toolchain/shell.ts";
import { installEnvironment } from "../../wasm/toolchain/tools.ts";
import { readReply } from "../../web/engine/protocol/values.ts";

const prefix = await installEnvironment("native");

/** Runs `opt`, `llc`, `clang` or the like, and returns its standard output. */
export function nativeTool(name: string, args: string[], input?: string | Uint8Array): Buffer {
  return execFileSync(join(prefix, "bin", name), args, { input, maxBuffer: 1 << 30, stdio: "pipe" });
}

/** A process of tests/native. Its calls are those of core/service, one at a time. */
export class NativeCore {
  /** The time that the core itself took over the last call. */
  seconds = 0;
  /** The exit status. */
  readonly ended: Promise<number | null>;
  readonly #child;
  readonly #lines;

  constructor(preset: Preset = "native") {
    this.#child = spawn(join(checkout, "build", preset, "phasewalk-native"), { stdio: ["pipe", "pipe", "inherit"] });
    this.#lines = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
    this.ended = new Promise((resolve) => this.#child.on("exit", resolve));
  }

  // biome-ignore lint/suspicious/noExplicitAny: each method has its own result.
  async call(method: string, request: object, program = "", blobs: (Uint8Array | string)[] = []): Promise<any> {
    const encoded = blobs.map((blob) => Buffer.from(blob).toString("base64"));
    this.#child.stdin.write(
      `${JSON.stringify({ method, program, request: JSON.stringify(request), blobs: encoded })}\n`,
    );
    const { value, done } = await this.#lines.next();
    if (done) throw new Error(`The native core died in ${method}.`);
    const reply = JSON.parse(value);
    this.seconds = reply.seconds;
    return readReply({
      json: reply.json,
      blobs: reply.blobs.map((blob: string) => new Uint8Array(Buffer.from(blob, "base64"))),
    });
  }

  async open(program: Program): Promise<void> {
    await this.call("open", {}, program.id, [program.bitcode, program.source]);
  }

  /** Observes an open program after `actions` from the start. */
  async observe(program: Program, actions: (string | number)[], observations: string[]) {
    const { episode } = await this.call("configure", {});
    return (await this.call("step", { episode, actions, observations, history: [] }, program.id)).observations;
  }

  close(): void {
    this.#child.stdin.end();
  }
}
