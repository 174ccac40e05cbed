// The site's files in the browser's storage. The page and the service worker both use this.
//
// A file is stored under its hash, and only if it has that hash. So a build is only ever served its own files,
// an update downloads only what changed, and a download that broke off goes on with the files that are left.

export interface SiteFile {
  path: string;
  sha256: string;
  bytes: number;
}

/** Written into the service worker by web/build/offline.ts. */
export interface Build {
  id: string;
  files: SiteFile[];
  /** Clang and the linker, which are stored on request. */
  frontEnd: SiteFile[];
}

/** What a page asks of a service worker. Each is answered on the message's port. */
export interface Answers {
  describe: Build;
  claim: undefined;
  /** False if other tabs still need the old files. */
  activate: boolean;
}

export class ChangedError extends Error {}

/** Where web/engine/toolchain/toolchain-worker.ts looks for its files, and keeps them: under this and their version. */
export const frontEndCaches = "phasewalk-clang-";
export const frontEndPath = /^engine\/clang-([^/]+)\/.*\.gzip$/;
const downloadsAtOnce = 4;

/** Several sites may share an origin, so the cache's name includes `site`, the URL of the site's folder. */
export function openSiteCache(site: string): Promise<Cache> {
  return caches.open(`phasewalk-site ${site}`);
}

export function keyOf(site: string, { path, sha256 }: SiteFile): string {
  return new URL(`${path}?sha256=${sha256}`, site).href;
}

async function placeOf(site: string, file: SiteFile): Promise<[Cache, string]> {
  const [, version] = file.path.match(frontEndPath) ?? [];
  if (version) return [await caches.open(frontEndCaches + version), new URL(file.path, site).href];
  return [await openSiteCache(site), keyOf(site, file)];
}

export async function readStored(site: string, file: SiteFile): Promise<Response | undefined> {
  const [cache, key] = await placeOf(site, file);
  return cache.match(key);
}

export async function download(site: string, file: SiteFile, onBytes?: (count: number) => void): Promise<Response> {
  // "no-cache" lets the browser use its own copy, once the host has confirmed that it is current.
  const response = await fetch(new URL(file.path, site), { cache: "no-cache" });
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${file.path}.`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      onBytes?.(chunk.length);
      output.enqueue(chunk);
    },
  });
  const data = await new Response(response.body?.pipeThrough(counter)).arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", data));
  if (Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") !== file.sha256) {
    throw new ChangedError(`The server's ${file.path} is not the one of this version.`);
  }
  // A new response, since one that was redirected may not answer a navigation.
  return new Response(data, { headers: response.headers });
}

/** Downloads and stores the files that are missing. `onBytes` also counts those that were already stored. */
export async function store(site: string, files: SiteFile[], onBytes?: (count: number) => void): Promise<void> {
  const waiting = files.values();
  async function work(): Promise<void> {
    for (const file of waiting) {
      const [cache, key] = await placeOf(site, file);
      if ((await cache.keys(key)).length > 0) onBytes?.(file.bytes);
      else await cache.put(key, await download(site, file, onBytes));
    }
  }
  await Promise.all(Array.from({ length: downloadsAtOnce }, work));
}
