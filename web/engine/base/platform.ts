// All that differs between a browser and Node.
import { joinBytes } from "./bytes.ts";
import { PhasewalkError } from "./errors.ts";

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

export interface WorkerHandle<To> {
  send(message: To): void;
  /** Only a busy worker keeps Node running, so a script can end without closing anything. */
  setBusy(busy: boolean): void;
  end(): void;
}

export type StartWorker<To, From> = (
  onMessage: (message: From) => void,
  onDeath: (cause: string) => void,
) => WorkerHandle<To>;

/** Bundlers find a worker's script by looking for exactly this form of expression, so each is written out. */
const scripts = {
  worker: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
  "toolchain-worker": () => new Worker(new URL("./toolchain-worker.js", import.meta.url), { type: "module" }),
  "encoder-worker": () => new Worker(new URL("./encoder-worker.js", import.meta.url), { type: "module" }),
  "runner-worker": () => new Worker(new URL("./runner-worker.js", import.meta.url), { type: "module" }),
};

/** Starts the workers that `create` makes, in a browser. */
export function browserWorker<To, From>(create: () => Worker): StartWorker<To, From> {
  return (onMessage, onDeath) => {
    const worker = create();
    worker.onmessage = ({ data }) => onMessage(data);
    worker.onerror = ({ message }) => onDeath(message ?? "its script did not load");
    return {
      send: (message) => worker.postMessage(message),
      // The page's sandbox for agents listens for these events, to tell when an agent's script has ended.
      setBusy: (busy) => worker.dispatchEvent(new Event(busy ? "busy" : "idle")),
      end: () => worker.terminate(),
    };
  };
}

/** Starts workers that run one of the engine's own scripts, in Node or in a browser. */
export function engineWorker<To, From>(script: keyof typeof scripts): StartWorker<To, From> {
  if (!node) return browserWorker(scripts[script]);
  return (onMessage, onDeath) => {
    const threads = node.getBuiltinModule("node:worker_threads");
    // The flags that Node was started with, such as --input-type, are not meant for workers.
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
  };
}

/** A worker's script calls this to receive its messages. It returns the function with which the script answers. */
export function connectToPool<To, From>(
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

function loadError(what: string, cause: unknown): PhasewalkError {
  // A browser's own words for it are "Failed to fetch" or "network error".
  const isNetwork = !node && cause instanceof TypeError;
  const reason = isNetwork ? "the site cannot be reached, or the download broke off" : (cause as Error).message;
  return new PhasewalkError(`Could not load ${what}: ${reason}.`, "load");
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
    throw loadError(name, cause);
  }
}

/** Compiles a module of the core from its parts. In a browser it does so while downloading, and reports each chunk's size. */
export async function compileCore(
  title: string,
  files: string[],
  onChunk: (bytes: number) => void,
): Promise<WebAssembly.Module> {
  const urls = files.map((file) => new URL(`./core/${file}`, import.meta.url));
  try {
    if (node) {
      const parts = await Promise.all(urls.map((url) => node.getBuiltinModule("node:fs/promises").readFile(url)));
      return await WebAssembly.compile(joinBytes(parts));
    }
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        onChunk(chunk.length);
        output.enqueue(chunk);
      },
    });
    // The compiler needs the parts in order, so they are fetched one after the other.
    const download = async (): Promise<void> => {
      for (const url of urls) await (await fetchOk(url)).body?.pipeTo(writable, { preventClose: true });
      await writable.close();
    };
    // The parts are wrapped in a new response, since not every static host knows WebAssembly's media type.
    const response = new Response(readable, { headers: { "Content-Type": "application/wasm" } });
    const [module] = await Promise.all([WebAssembly.compileStreaming(response), download()]);
    return module;
  } catch (cause) {
    throw loadError(title, cause);
  }
}
