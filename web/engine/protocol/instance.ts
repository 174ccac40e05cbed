// One instance of the compiled core. wasm/bindings.cpp is the other end.
import type { Call } from "./calls.ts";
import type { Reply } from "./values.ts";

interface Bindings {
  Instance: new (
    onWork: (name: string) => void,
  ) => { call(method: string, program: string, request: string, blobs: (Uint8Array | string)[]): Uint8Array[] };
  memorySize(): number;
}

/** The default export of Emscripten's glue. */
export type Glue = (settings: {
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  print(line: string): void;
  printErr(line: string): void;
}) => Promise<Bindings>;

/** Throws if LLVM aborts, with what it last printed. The instance must not be used after that. */
export type Instance = (call: Call) => Reply;

const linesKept = 4;

export async function instantiate(
  glue: Glue,
  module: WebAssembly.Module,
  onWork: (name: string) => void = () => {},
): Promise<Instance> {
  let printed: string[] = [];
  const print = (line: string): void => {
    if (line.trim() && !line.startsWith("Aborted(")) printed = [...printed, line.slice(0, 300)].slice(-linesKept);
  };
  const bindings = await new Promise<Bindings>((resolve, reject) => {
    const instantiateWasm: Parameters<Glue>[0]["instantiateWasm"] = (imports, done) => {
      WebAssembly.instantiate(module, imports).then(done).catch(reject);
    };
    glue({ instantiateWasm, print, printErr: print }).then(resolve, reject);
  });
  const core = new bindings.Instance(onWork);
  const decoder = new TextDecoder();

  return ({ method, request, program = "", blobs = [] }) => {
    if (method === "memory") return { json: JSON.stringify({ result: bindings.memorySize() }), blobs: [] };
    printed = [];
    try {
      const [json, ...views] = core.call(method, program, request, blobs);
      return { json: decoder.decode(json), blobs: views.map((view) => view.slice()) };
    } catch (error) {
      const { message } = error as Error;
      throw new Error(printed.join("\n") || (message.startsWith("Aborted(") ? "LLVM gave no reason" : message));
    }
  };
}
