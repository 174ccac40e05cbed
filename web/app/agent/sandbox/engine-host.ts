// Runs the package's own engine where there is no network, so that an agent has the whole API as it is in Node.
// The page hands over the engine's files, and `fetch`, `import` and `Worker` are made to use those.
import { keepAlive, setBusy } from "./liveness.ts";
import type { Opening } from "./protocol.ts";

/** Where the engine takes itself to be. */
const home = "file:///engine/";
let files: MessagePort;

async function fetchEngineFile(url: RequestInfo | URL): Promise<Response> {
  if (!String(url).startsWith(home)) throw new TypeError("An agent has no network.");
  const { port1, port2 } = new MessageChannel();
  files.postMessage(String(url).slice(home.length), [port2]);
  const { data } = await keepAlive(new Promise<MessageEvent<Blob | string>>((resolve) => (port1.onmessage = resolve)));
  port1.close();
  if (typeof data === "string") throw new Error(data);
  return Object.assign(new Response(data), { arrayBuffer: () => keepAlive(data.arrayBuffer()) });
}

export function blobUrl(code: string): string {
  return URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
}

/** `name` is what stack traces call it. */
export function importText(code: string, name: string): Promise<object> {
  return import(blobUrl(`${code}\n//# sourceURL=${name}`));
}

export async function importEngineFile(path: string): Promise<object> {
  const { href } = new URL(path, home);
  const code = await (await fetchEngineFile(href)).text();
  const placed = code.replaceAll("import.meta.url", JSON.stringify(href)).replace(/\bimport\(/g, "importEngineFile(");
  return importText(placed, href);
}

export function hostEngine(port: MessagePort, runtime: string): void {
  files = port;
  const runtimeUrl = blobUrl(runtime);
  class EngineWorker extends Worker {
    constructor(url: URL | string) {
      if (!String(url).startsWith(home)) throw new TypeError("An agent cannot start workers of its own.");
      super(runtimeUrl);
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data, ports }) => files.postMessage(data, [...ports]);
      this.postMessage({ runtime, engineScript: String(url) } satisfies Opening, [port2]);
      // The engine replaces a worker that fails, so that is no failure of the agent's.
      this.addEventListener("error", (event) => event.preventDefault());
      for (const type of ["busy", "idle"]) this.addEventListener(type, () => setBusy(this, type === "busy"));
    }
  }
  Object.assign(globalThis, { fetch: fetchEngineFile, Worker: EngineWorker, importEngineFile });
}

/** Messages that come while the script loads are held back, as a browser does for a worker of its own. */
export async function runEngineWorker(url: string): Promise<void> {
  const held: unknown[] = [];
  const hold = (event: MessageEvent): void => {
    event.stopImmediatePropagation();
    held.push(event.data);
  };
  addEventListener("message", hold);
  await importEngineFile(url);
  removeEventListener("message", hold);
  for (const data of held) dispatchEvent(new MessageEvent("message", { data }));
}
