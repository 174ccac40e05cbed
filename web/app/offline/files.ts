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
  /** For each back end but the first, its module and its targets' bundled programs. They are stored once it is used. */
  backEnds: Record<string, SiteFile[]>;
}

/** What a page asks of a service worker. Each is answered on the message's port. */
export interface Answers {
  describe: Build;
  claim: undefined;
  /** False if other tabs still need the old files. */
  activate: boolean;
}

export function bytesOf(files: SiteFile[]): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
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

function request(site: string, file: SiteFile): Promise<Response> {
  // "no-cache" lets the browser use its own copy, once the host has confirmed that it is current.
  return fetch(new URL(file.path, site), { cache: "no-cache" });
}

async function checkHash(file: SiteFile, data: ArrayBuffer): Promise<void> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", data));
  if (Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") !== file.sha256) {
    throw new ChangedError(`The server's ${file.path} is not the one of this version.`);
  }
}

/**
 * Passes the file on as it arrives, so that its reader can show the progress, and stores it at the end. If it then has
 * the wrong hash, the body ends with an error.
 */
export async function downloadAndKeep(site: string, file: SiteFile): Promise<Response> {
  const response = await request(site, file);
  if (!response.ok || !response.body) return response;
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const keeper = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array>({
    transform(chunk, output) {
      chunks.push(chunk.slice());
      output.enqueue(chunk);
    },
    async flush() {
      const data = await new Blob(chunks).arrayBuffer();
      await checkHash(file, data);
      // Storage that is full must not keep the file from being used.
      await placeOf(site, file)
        .then(([cache, key]) => cache.put(key, new Response(data, { headers: response.headers })))
        .catch(() => {});
    },
  });
  return new Response(response.body.pipeThrough(keeper), { headers: response.headers });
}

export async function download(site: string, file: SiteFile, onBytes?: (count: number) => void): Promise<Response> {
  const response = await request(site, file);
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${file.path}.`);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      onBytes?.(chunk.length);
      output.enqueue(chunk);
    },
  });
  const data = await new Response(response.body?.pipeThrough(counter)).arrayBuffer();
  await checkHash(file, data);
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
