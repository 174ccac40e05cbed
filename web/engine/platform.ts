// All that differs between a browser and Node.
import { PhasewalkError } from "./errors.ts";
import type { FromWorker, ToWorker } from "./protocol.ts";

/**
 * Node's modules come through this and not by import, so that bundlers for the web see none.
 * @internal Its type would make every user of the package's types need Node's.
 */
export const node = globalThis.process?.versions?.node ? globalThis.process : undefined;
if (node && !node.getBuiltinModule) {
  throw new PhasewalkError(`Phasewalk needs Node 20.19, or 22.12 or later. This is ${node.versions.node}.`);
}

export const coreCount: number = node
  ? node.getBuiltinModule("node:os").availableParallelism()
  : navigator.hardwareConcurrency;

export interface WorkerHandle<To = ToWorker> {
  send(message: To): void;
  /** Only a busy worker keeps Node running. */
  setBusy(busy: boolean): void;
  end(): void;
}

/** Bundlers look for exactly these expressions. */
const scripts = {
  worker: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
  "toolchain-worker": () => new Worker(new URL("./toolchain-worker.js", import.meta.url), { type: "module" }),
  "encoder-worker": () => new Worker(new URL("./encoder-worker.js", import.meta.url), { type: "module" }),
  "runner-worker": () => new Worker(new URL("./runner-worker.js", import.meta.url), { type: "module" }),
};

export function startWorker<To = ToWorker, From = FromWorker>(
  onMessage: (message: From) => void,
  onDeath: (cause: string) => void,
  script: keyof typeof scripts = "worker",
): WorkerHandle<To> {
  if (node) {
    const threads = node.getBuiltinModule("node:worker_threads");
    // The script's own flags, such as --input-type, are not for its workers.
    const settings = { execArgv: [], resourceLimits: { stackSizeMb: 32 } };
    const file = `${script}.js`;
    const worker = new threads.Worker(new URL(file, import.meta.url), settings);
    worker.on("message", onMessage);
    worker.on("error", (error) => onDeath(error.message));
    worker.on("exit", () => onDeath("it was ended from outside"));
    worker.unref();
    return {
      send: (message) => worker.postMessage(message),
      setBusy: (busy) => (busy ? worker.ref() : worker.unref()),
      end: () => void worker.terminate(),
    };
  }
  const worker = scripts[script]();
  worker.onmessage = ({ data }) => onMessage(data);
  worker.onerror = ({ message }) => onDeath(message ?? "its script did not load");
  return {
    send: (message) => worker.postMessage(message),
    // The page's sandbox listens, to tell when a script has ended.
    setBusy: (busy) => worker.dispatchEvent(new Event(busy ? "busy" : "idle")),
    end: () => worker.terminate(),
  };
}

/** The worker's end. Returns the function with which it answers. */
export function connectToPool<To = ToWorker, From = FromWorker>(
  onMessage: (message: To) => void,
): (message: From, transfer: ArrayBuffer[]) => void {
  const port = node?.getBuiltinModule("node:worker_threads").parentPort;
  if (port) {
    port.on("message", onMessage);
    return (message, transfer) => port.postMessage(message, transfer);
  }
  self.onmessage = ({ data }) => onMessage(data);
  return (message, transfer) => self.postMessage(message, { transfer });
}

function loadError(url: URL, cause: unknown): PhasewalkError {
  return new PhasewalkError(`Could not load ${url.pathname.split("/").pop()}: ${(cause as Error).message}.`, "load");
}

async function fetchOk(url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

/** Reads one of the package's own files from its `data` folder. */
export async function readData(name: string): Promise<Uint8Array> {
  const url = new URL(`./data/${name}`, import.meta.url);
  try {
    if (node) return await node.getBuiltinModule("node:fs/promises").readFile(url);
    return new Uint8Array(await (await fetchOk(url)).arrayBuffer());
  } catch (cause) {
    throw loadError(url, cause);
  }
}

/** Compiles the core. In a browser it does so while downloading, and reports each chunk's size. */
export async function compileCore(onChunk: (bytes: number) => void): Promise<WebAssembly.Module> {
  const url = new URL("./phasewalk.wasm", import.meta.url);
  try {
    if (node) return await WebAssembly.compile(await node.getBuiltinModule("node:fs/promises").readFile(url));
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        onChunk(chunk.length);
        output.enqueue(chunk);
      },
    });
    // A response of our own, since not every static host knows WebAssembly's media type.
    const body = (await fetchOk(url)).body?.pipeThrough(counter);
    return await WebAssembly.compileStreaming(new Response(body, { headers: { "Content-Type": "application/wasm" } }));
  } catch (cause) {
    throw loadError(url, cause);
  }
}
