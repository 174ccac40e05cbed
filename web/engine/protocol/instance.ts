// One instance of the compiled core. wasm/bindings.cpp is the other end.
import type { Call, MethodName, Reply } from "./calls.ts";
import type { Core } from "./messages.generated.ts";

interface Bindings {
  Core: new (onWork: (name: string) => void) => Core;
  memorySize(): number;
}

/** The default export of Emscripten's glue. */
export type Glue = (settings: {
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  print(line: string): void;
  printErr(line: string): void;
  onAbort(): void;
}) => Promise<Bindings>;

/** Throws if LLVM aborts, with what it last printed. The instance must not be used after that. */
export type Instance = <Name extends MethodName>(call: Call<Name>) => Reply<Name>;

const linesKept = 4;

export async function instantiate(
  glue: Glue,
  module: WebAssembly.Module,
  onWork: (name: string) => void = () => {},
): Promise<Instance> {
  let printed: string[] = [];
  let hasAborted = false;
  // Emscripten calls onAbort first, and then prints a line of its own, which says nothing of the cause.
  const onAbort = (): void => {
    hasAborted = true;
  };
  const print = (line: string): void => {
    if (line.trim() && !hasAborted) printed = [...printed, line.slice(0, 300)].slice(-linesKept);
  };
  const bindings = await new Promise<Bindings>((resolve, reject) => {
    const instantiateWasm: Parameters<Glue>[0]["instantiateWasm"] = (imports, done) => {
      WebAssembly.instantiate(module, imports).then(done).catch(reject);
    };
    glue({ instantiateWasm, print, printErr: print, onAbort }).then(resolve, reject);
  });
  const methods = Object.assign(new bindings.Core(onWork), { memory: () => ({ result: bindings.memorySize() }) });

  return <Name extends MethodName>({ method, request, programId = "" }: Call<Name>) => {
    printed = [];
    try {
      // TypeScript cannot follow that the method and the request belong together, which Call has ensured.
      return methods[method](request as never, programId) as Reply<Name>;
    } catch (error) {
      throw new Error(printed.join("\n") || (hasAborted ? "LLVM gave no reason" : (error as Error).message));
    }
  };
}
