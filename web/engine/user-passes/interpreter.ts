// Runs users' passes in QuickJS, which is a WebAssembly module of its own.
//
// Its only way out is one function, which takes a request for the core and gives the answer. So a pass reaches nothing
// but the module that it is run on. core/user_passes/user_pass.h shows a request.
import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import type { RunPass } from "../protocol/instance.ts";
import type { PassApi } from "../protocol/messages.generated.ts";
import { describeThrown, type Thrown } from "./thrown.ts";

/** guest.ts, as the build has compiled it. */
declare const BUILT_GUEST: string;

const memoryBytes = 128 << 20;
const pageBytes = 1 << 16;
/** Far enough below what a browser's worker has, so that deep recursion ends alike everywhere. */
const stackBytes = 192 << 10;
/** QuickJS asks whether to go on after each so many jumps and calls. */
const unitsPerPoll = 10_000;

function readThrown(context: QuickJSContext, error: QuickJSHandle): Thrown {
  if (context.typeof(error) !== "object") return { name: "", message: context.getString(error), stack: "" };
  const [name = "", message = "", stack = ""] = ["name", "message", "stack"].map((key) => {
    const value = context.getProp(error, key);
    return context.typeof(value) === "string" ? context.getString(value) : "";
  });
  return { name, message, stack };
}

export async function openInterpreter(wasmModule: WebAssembly.Module, api: PassApi): Promise<RunPass> {
  // The memory has its whole size from the start, so where it runs out does not depend on earlier runs.
  const pages = memoryBytes / pageBytes;
  const wasmMemory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmModule, wasmMemory }));
  const runtime = quickJs.newRuntime({ maxStackSizeBytes: stackBytes });
  const context = runtime.newContext();

  let askCore: (request: string) => string = () => "null";
  /** What the core threw. QuickJS would hand that to the pass, but the core cannot go on after it. */
  let abort: unknown;
  /** The core's reason for ending the pass, such as that its fuel is spent. */
  let refusal: string | undefined;
  const ask = (request: string): string => {
    try {
      return abort ? "null" : askCore(request);
    } catch (error) {
      abort = error;
      return "null";
    }
  };
  const spend = `[${api.operations.findIndex(({ name }) => name === "_spend")},${unitsPerPoll}]`;
  runtime.setInterruptHandler(() => {
    refusal ??= JSON.parse(ask(spend))?.slice(1);
    return refusal !== undefined || abort !== undefined;
  });

  const bridge = context.newObject();
  const answer = (request: QuickJSHandle): QuickJSHandle => context.newString(ask(context.getString(request)));
  context.setProp(bridge, "api", context.newString(JSON.stringify(api)));
  context.setProp(bridge, "ask", context.newFunction("ask", answer));
  context.setProp(context.global, "bridge", bridge);
  context.evalCode(BUILT_GUEST, "llvm", { type: "global" }).unwrap();
  const run = context.getProp(bridge, "run");

  // Each run starts from a copy of the memory as it is now. So nothing of one pass is left for the next, and nothing has
  // to be freed. The allocator has touched nothing beyond the first 16 MiB yet.
  const usedWords = new Uint32Array(wasmMemory.buffer, 0, (16 << 20) / 4).findLastIndex((word) => word !== 0) + 1;
  const pristine = new Uint32Array(wasmMemory.buffer).slice(0, usedWords);

  return (file, source, askLlvm) => {
    new Uint32Array(wasmMemory.buffer).set(pristine);
    [askCore, refusal] = [askLlvm, undefined];
    const exported = context.evalCode(source, file, { type: "module" });
    const { error } = exported.error ? exported : context.callFunction(run, context.undefined, exported.value);
    const thrown = error && readThrown(context, error);
    if (abort) throw abort;
    return thrown ? describeThrown({ ...thrown, refusal }, { file, source }, api) : "";
  };
}
