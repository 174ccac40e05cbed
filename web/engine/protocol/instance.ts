// One instance of the compiled core. wasm/bindings.cpp is the other end.
import type { Call, MethodName, Reply } from "./calls.ts";
import type { Core } from "./messages.generated.ts";

/** What the core calls. */
interface CoreHost {
  /** It is told the name of each pass or observation, before that runs. */
  onWork(name: string): void;
  /** All that LLVM has printed since then. */
  takePrinted(): string;
  runPass(file: string, source: string): string;
}

interface Bindings {
  Core: new (host: CoreHost) => Core;
  /** Answers a request of the user's pass that is running. */
  askLlvm(request: string): string;
  memorySize(): number;
}

/** Runs a user's pass. Returns why it failed, or an empty text. */
export type RunPass = (file: string, source: string, askLlvm: (request: string) => string) => string;

/** The default export of Emscripten's glue. */
export type Glue = (settings: {
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  print(line: string): void;
  printErr(line: string): void;
  onAbort(): void;
}) => Promise<Bindings>;

export interface Instance {
  /** Throws if LLVM aborts, with what it last printed. The instance must not be used after that. */
  <Name extends MethodName>(call: Call<Name>): Reply<Name>;
  exports: WebAssembly.Exports;
}

/** Gives the first part of a split module its other functions. Until then, a call of one of those aborts. */
export async function addRest(instance: Instance, rest: WebAssembly.Module): Promise<Instance> {
  await WebAssembly.instantiate(rest, { primary: instance.exports });
  return instance;
}

/** So many of the last lines explain an abort. */
const linesKept = 4;
const mostPrinted = 4 << 20;

export async function instantiate(
  glue: Glue,
  module: WebAssembly.Module,
  { onWork, runPass }: { onWork?: (name: string) => void; runPass?: RunPass } = {},
): Promise<Instance> {
  let lastLines: string[] = [];
  let printed = "";
  let hasAborted = false;
  let exports: WebAssembly.Exports = {};
  // Emscripten calls onAbort first, and then prints a line of its own, which says nothing of the cause.
  const onAbort = (): void => {
    hasAborted = true;
  };
  const print = (line: string): void => {
    if (line.trim() && !hasAborted) lastLines = [...lastLines, line.slice(0, 300)].slice(-linesKept);
    if (printed.length < mostPrinted) printed += `${line}\n`;
  };
  const bindings = await new Promise<Bindings>((resolve, reject) => {
    const instantiateWasm: Parameters<Glue>[0]["instantiateWasm"] = (imports, done) => {
      WebAssembly.instantiate(module, imports)
        .then((instance) => {
          exports = instance.exports;
          done(instance);
        })
        .catch(reject);
    };
    glue({ instantiateWasm, print, printErr: print, onAbort }).then(resolve, reject);
  });
  const host: CoreHost = {
    onWork(name) {
      printed = "";
      onWork?.(name);
    },
    takePrinted: () => (printed.length < mostPrinted ? printed : `${printed}[The rest of the output was cut.]\n\n`),
    runPass: (file, source) => runPass?.(file, source, bindings.askLlvm) ?? "the interpreter has not been loaded.",
  };
  const methods = Object.assign(new bindings.Core(host), { memory: () => ({ result: bindings.memorySize() }) });

  const answer = <Name extends MethodName>({ method, request, programId = "" }: Call<Name>) => {
    lastLines = [];
    try {
      // TypeScript cannot follow that the method and the request belong together, which Call has ensured.
      return methods[method](request as never, programId) as Reply<Name>;
    } catch (error) {
      throw new Error(lastLines.join("\n") || (hasAborted ? "LLVM gave no reason" : (error as Error).message));
    }
  };
  return Object.assign(answer, { exports });
}
