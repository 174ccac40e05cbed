// Writes the service worker. It lists whatever is in the built site, so a new file needs no entry anywhere.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { sha256 } from "../../wasm/toolchain/cache.ts";
import { type Build, frontEndPath, type SiteFile } from "../app/offline/files.ts";
import { filesUnder } from "../cli/io/files-under.ts";
import { bundleScript } from "./sandbox.ts";

/** The page learns from its own HTML which build it is of. */
function stamp(site: string, id: string): void {
  const page = join(site, "index.html");
  writeFileSync(page, readFileSync(page, "utf8").replace(/(?<=name="phasewalk-build" content=")\w*/, id));
}

function listFiles(site: string): SiteFile[] {
  return filesUnder(site)
    .filter((path) => path !== "sw.js")
    .map((path) => {
      const data = readFileSync(join(site, path));
      return { path, sha256: sha256(data), bytes: data.length };
    });
}

export async function writeServiceWorker(site: string): Promise<void> {
  stamp(site, "");
  const id = sha256(JSON.stringify(listFiles(site))).slice(0, 16);
  stamp(site, id);
  const all = listFiles(site);
  const frontEnd = all.filter(({ path }) => frontEndPath.test(path));
  const build: Build = { id, files: all.filter(({ path }) => !frontEndPath.test(path)), frontEnd };
  const script = await bundleScript("offline/service-worker.ts", { define: { BUILD: JSON.stringify(build) } });
  writeFileSync(join(site, "sw.js"), script);
}

export function offlinePlugin(site: string): Plugin {
  return { name: "offline", writeBundle: { order: "post", sequential: true, handler: () => writeServiceWorker(site) } };
}
