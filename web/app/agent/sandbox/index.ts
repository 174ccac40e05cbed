// The sandbox, from the page's side.
//
//   page ─ sandbox.html ─ sandboxed frame ─ the agent's worker ─ its own engine's workers
//
// sandbox.html brings a content security policy that allows no request. It has the site's origin, since only
// then does the service worker serve it. The frame in it has an origin of its own, and so no storage and no
// page. The agent is in a worker, which cannot navigate, and whose endless loop holds up nothing.
import { engineFiles, runtime } from "virtual:sandbox";
import type { FromAgent, Import, Opening, ToAgent } from "./protocol.ts";

export interface Sandbox {
  send(message: ToAgent): void;
  /** Ends the agent and all that it started. */
  close(): void;
}

const starter = `onmessage = ({ data, ports }) => {
  new Worker(URL.createObjectURL(new Blob([data.runtime], { type: "text/javascript" }))).postMessage(data, ports);
}`;

const files = new Map<string, Promise<Blob>>();

/** Only listed names reach the network, and each once, so that a name cannot carry anything out. */
async function readEngineFile(name: string): Promise<Blob> {
  if (!engineFiles.includes(name)) throw new Error("the engine has no such file");
  const reading =
    files.get(name) ??
    fetch(`./engine/${name}`).then((response) => {
      if (!response.ok) throw new Error(`the server answered ${response.status}`);
      return response.blob();
    });
  files.set(name, reading);
  reading.catch(() => files.delete(name));
  return reading;
}

function load(frame: HTMLIFrameElement, parent: HTMLElement): Promise<unknown> {
  return new Promise((resolve) => {
    frame.addEventListener("load", resolve);
    parent.append(frame);
  });
}

export function openSandbox(code: string, imports: Import[], onMessage: (message: FromAgent) => void): Sandbox {
  const outer = Object.assign(document.createElement("iframe"), { src: "./sandbox.html", hidden: true });
  const [fileChannel, agentChannel] = [new MessageChannel(), new MessageChannel()];
  fileChannel.port1.onmessage = async ({ data, ports: [reply] }) =>
    reply?.postMessage(await readEngineFile(data).catch((error: Error) => error.message));
  agentChannel.port1.onmessage = ({ data }) => onMessage(data);

  async function start(): Promise<void> {
    await load(outer, document.body);
    const holder = outer.contentDocument;
    // A host's error page would have no policy.
    if (!holder?.getElementById("sandbox-policy")) {
      return onMessage({ kind: "failed", message: "Could not load sandbox.html, so the agent was not run." });
    }
    const inner = holder.createElement("iframe");
    inner.setAttribute("sandbox", "allow-scripts");
    inner.srcdoc = `<script src="data:text/javascript,${encodeURIComponent(starter)}"></script>`;
    await load(inner, holder.body);
    const opening: Opening = { runtime, code, imports };
    inner.contentWindow?.postMessage(opening, "*", [fileChannel.port2, agentChannel.port2]);
  }
  void start();

  return {
    send: (message) => agentChannel.port1.postMessage(message),
    close() {
      for (const { port1 } of [fileChannel, agentChannel]) {
        port1.onmessage = null;
        port1.close();
      }
      outer.remove();
    },
  };
}
