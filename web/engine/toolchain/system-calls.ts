// Standing between the toolchain and its runtime, at two of WASI's system calls.
//
// Under WASI, LLVM buffers nothing, so clang writes its IR about three bytes at a time. The runtime takes microseconds
// for each call, which was most of a compilation's time. So standard output is taken straight from the tool's memory.
// The runtime also cannot say which files a tool has opened.

type SystemCall = (...args: number[]) => number;

/** What the tool that is running has done so far. */
export class Recording {
  /** The paths of the files that it has opened. */
  readonly opened = new Set<string>();
  #output = new Uint8Array(1 << 16);
  #length = 0;

  write(bytes: Uint8Array): void {
    if (this.#length + bytes.length > this.#output.length) {
      const larger = new Uint8Array(2 * (this.#length + bytes.length));
      larger.set(this.#output);
      this.#output = larger;
    }
    this.#output.set(bytes, this.#length);
    this.#length += bytes.length;
  }

  get stdout(): Uint8Array<ArrayBuffer> {
    return this.#output.slice(0, this.#length);
  }
}

let recording = new Recording();

export function startRecording(): Recording {
  recording = new Recording();
  return recording;
}

const standardOutput = 1;

function withRecording(wasi: Record<string, SystemCall>, memoryOf: () => ArrayBuffer): Record<string, SystemCall> {
  const { fd_write, path_open } = wasi as Record<"fd_write" | "path_open", SystemCall>;
  return {
    ...wasi,
    fd_write(descriptor: number, pieces: number, count: number, writtenAt: number) {
      if (descriptor !== standardOutput) return fd_write(descriptor, pieces, count, writtenAt);
      const view = new DataView(memoryOf());
      let written = 0;
      for (let piece = pieces >>> 0, left = count; left > 0; piece += 8, left--) {
        const length = view.getUint32(piece + 4, true);
        recording.write(new Uint8Array(view.buffer, view.getUint32(piece, true), length));
        written += length;
      }
      view.setUint32(writtenAt >>> 0, written, true);
      return 0;
    },
    path_open(...args) {
      const [, , path = 0, length] = args;
      recording.opened.add(new TextDecoder().decode(new Uint8Array(memoryOf(), path >>> 0, length)));
      return path_open(...args);
    },
  };
}

/** The package makes its own instances, and offers no way to give them imports. So this replaces what it calls. */
export function interceptSystemCalls(): void {
  const instantiate = WebAssembly.instantiate.bind(WebAssembly);
  const intercepting = async (module: WebAssembly.Module, imports?: WebAssembly.Imports) => {
    const wasi = imports?.wasi_snapshot_preview1 as Record<string, SystemCall> | undefined;
    if (!wasi) return instantiate(module, imports);
    const memoryOf = (): ArrayBuffer => memory.buffer;
    const instance = await instantiate(module, { ...imports, wasi_snapshot_preview1: withRecording(wasi, memoryOf) });
    const memory = instance.exports.memory as WebAssembly.Memory;
    return instance;
  };
  Object.assign(WebAssembly, { instantiate: intercepting });
}
