// Writes the service worker. It lists whatever is in the built site, so a new file needs no entry anywhere.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Plugin } from "vite";
import { sha256 } from "../../wasm/toolchain/cache.ts";
import { checkout } from "../../wasm/toolchain/shell.ts";
import { type Build, frontEndPath, type SiteFile } from "../app/offline/files.ts";
import { filesUnder } from "../cli/io/files-under.ts";
import type { Catalog } from "../engine/protocol/catalog-types.ts";
import { bundleScript } from "./sandbox.ts";

/** The page learns from its own HTML which build it is of. */
function stamp(site: string, id: string): void {
  const page = join(site, "index.html");
  writeFileSync(page, readFileSync(page, "utf8").replace(/(?<=name="phasewalk-build" content=")\w*/, id));
}

function describe(site: string, path: string): SiteFile {
  const data = readFileSync(join(site, path));
  return { path, sha256: sha256(data), bytes: data.length };
}

async function readCatalog(): Promise<Catalog> {
  return (await import(pathToFileURL(join(checkout, "dist/site/engine/index.js")).href)).catalog;
}

/** The files that only a back end other than the first needs: its module, and its targets' bundled programs. */
function filesOfBackEnds(all: SiteFile[], { backEnds, targets, benchmarks }: Catalog): Build["backEnds"] {
  const entries = backEnds.slice(1).map(({ name, files }) => {
    const programs = targets
      .filter(({ backEnd }) => backEnd === name)
      .flatMap((target) => benchmarks.map((program) => `engine/data/${program.name}.${target.name}`))
      .flatMap((stem) => [`${stem}.bc`, `${stem}.lines.bc`]);
    const paths = [...files.map((file) => `engine/core/${file}`), ...programs];
    return [name, all.filter(({ path }) => paths.includes(path))] as const;
  });
  return Object.fromEntries(entries);
}

export async function writeServiceWorker(site: string): Promise<void> {
  stamp(site, "");
  const unstamped = filesUnder(site)
    .filter((path) => path !== "sw.js")
    .map((path) => describe(site, path));
  const id = sha256(JSON.stringify(unstamped)).slice(0, 16);
  stamp(site, id);
  const all = unstamped.map((file) => (file.path === "index.html" ? describe(site, file.path) : file));
  const backEnds = filesOfBackEnds(all, await readCatalog());
  const frontEnd = all.filter(({ path }) => frontEndPath.test(path));
  const later = new Set([frontEnd, ...Object.values(backEnds)].flat());
  const build: Build = { id, files: all.filter((file) => !later.has(file)), frontEnd, backEnds };
  const script = await bundleScript("offline/service-worker.ts", { define: { BUILD: JSON.stringify(build) } });
  writeFileSync(join(site, "sw.js"), script);
}

export function offlinePlugin(site: string): Plugin {
  return { name: "offline", writeBundle: { order: "post", sequential: true, handler: () => writeServiceWorker(site) } };
}
