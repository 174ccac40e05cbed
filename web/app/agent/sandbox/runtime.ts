// What each worker in the sandbox starts from: the agent's own, and those of its engine.
import { hostAgent } from "./agent-host.ts";
import { hostEngine, runEngineWorker } from "./engine-host.ts";
import type { Opening } from "./protocol.ts";

addEventListener(
  "message",
  ({ data, ports: [files, page] }: MessageEvent<Opening>) => {
    hostEngine(files as MessagePort, data.runtime);
    if ("code" in data) void hostAgent(data.code, data.imports, page as MessagePort);
    else void runEngineWorker(data.engineScript).catch(reportError);
  },
  { once: true },
);
