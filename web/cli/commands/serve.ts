// `phasewalk serve`: the static site, on this machine only.
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import sirv from "sirv";
import { parseNumber } from "../arguments/steps.ts";
import { toJson } from "../io/output.ts";

const defaultPort = 4173;

async function listen(port: number): Promise<Server> {
  const site = fileURLToPath(new URL("site", import.meta.url));
  // `dev` looks files up on each request, so a rebuild needs no restart.
  const server = createServer(sirv(site, { dev: true, etag: true })).listen(port, "127.0.0.1");
  await once(server, "listening");
  return server;
}

async function serve({ port, json }: { port?: number; json?: boolean }): Promise<void> {
  const server = await listen(port ?? defaultPort).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE") throw error;
    if (port !== undefined) throw new Error(`Port ${port} is in use. Choose another with --port.`);
    return listen(0);
  });
  const url = `http://localhost:${(server.address() as AddressInfo).port}/`;
  console.log(json ? toJson({ url }) : `Phasewalk is at ${url}`);
}

export function addServe(root: Command): void {
  root
    .command("serve")
    .description("serve the playground on localhost")
    .option("--port <number>", `default: ${defaultPort}, or any free one if that is taken`, parseNumber)
    .option("--json", "print one JSON object")
    .action(serve);
}
