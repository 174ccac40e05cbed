// The built site as any static host would serve it: under a sub-path, with no special headers.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import sirv from "sirv";
import { checkout } from "../../wasm/toolchain/shell.ts";

export const siteFolder = join(checkout, "dist/site");
const subPath = "/some/where";

export async function serveSite(folder = siteFolder, port = 0): Promise<{ url: string; close(): void }> {
  const serveFile = sirv(folder, { dev: true, etag: true });
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(`${subPath}/`)) return void response.writeHead(404).end();
    request.url = request.url.slice(subPath.length);
    serveFile(request, response);
  }).listen(port, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${subPath}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
