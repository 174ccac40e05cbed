// Runs an agent's file in its worker, and is the module "phasewalk/agent" there.
import type * as Engine from "phasewalk";
import type { Agent } from "../../../agent/api.d.ts";
import { checkAgent, play, type Watcher } from "../../../agent/play.ts";
import { asLine, redirectConsole } from "./console.ts";
import { blobUrl, importEngineFile, importText } from "./engine-host.ts";
import { countTimers, keepAlive, untilIdle } from "./liveness.ts";
import type { Failure, FromAgent, Import, ToAgent } from "./protocol.ts";

const fileName = "agent.mjs";

/** A worker has no import map, so each name is replaced by the address of a module with the same exports. */
function link(code: string, imports: Import[], modules: Record<string, object>): string {
  Object.assign(globalThis, { sandboxModules: modules });
  return imports.reduceRight((text, { from, to, name }) => {
    // Firefox holds a worker's static imports to worker-src, which allows only a blob.
    const url = blobUrl(`export const { ${Object.keys(modules[name] ?? {})} } = sandboxModules["${name}"];`);
    return `${text.slice(0, from)}"${url}"${text.slice(to)}`;
  }, code);
}

function failureOf(error: unknown): Failure {
  const [, line] = (error instanceof Error && error.stack?.match(/\bagent\.mjs:(\d+)/)) || [];
  const message = asLine(error).replace(/(blob:|data:text\/javascript)[^'\s]*/g, "phasewalk");
  return { message: error instanceof Error ? message : `It threw ${message}`, line: Number(line) || undefined };
}

export async function hostAgent(code: string, imports: Import[], page: MessagePort): Promise<void> {
  const send = (message: FromAgent): void => page.postMessage(message);
  const fail = (error: unknown): void => send({ kind: "failed", ...failureOf(error) });
  for (const type of ["error", "unhandledrejection"]) {
    addEventListener(type, (event) => {
      event.preventDefault();
      fail(event instanceof ErrorEvent ? (event.error ?? event.message) : (event as PromiseRejectionEvent).reason);
    });
  }
  redirectConsole((line) => send({ kind: "line", ...line }));
  countTimers();
  const watcher: Watcher = {
    onStart: () => send({ kind: "started" }),
    onReport: (report) => send({ kind: "report", ...report }),
  };

  try {
    const engine = (await importEngineFile("index.js")) as typeof Engine;
    await engine.preload();
    let isCalled = false;
    async function runAgent(agent: Agent): Promise<void> {
      checkAgent(agent);
      if (isCalled) throw new Error("A file calls runAgent once.");
      isCalled = true;
      send({ kind: "ready" });
      for (;;) {
        const { data } = await new Promise<MessageEvent<ToAgent>>((resolve) => (page.onmessage = resolve));
        if ("isOver" in data) return;
        send({ kind: "answered", steps: await play(agent, data.problem, engine.make, watcher) });
      }
    }
    const agentModule = { runAgent: (agent: Agent) => keepAlive(runAgent(agent)) };
    await importText(link(code, imports, { phasewalk: engine, "phasewalk/agent": agentModule }), fileName);
    await untilIdle();
    send({ kind: "ended" });
  } catch (error) {
    fail(error);
  }
}
