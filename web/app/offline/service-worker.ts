// Serves one build of the site from storage. A new build is a new worker, which takes over only when it has all
// of its files, and no tab of the old build is left or the last one asks for it.
import {
  type Answers,
  type Build,
  ChangedError,
  download,
  frontEndCaches,
  keyOf,
  openSiteCache,
  readStored,
  type SiteFile,
  store,
} from "./files.ts";

declare const BUILD: Build;

// TypeScript's own types for these cannot be loaded beside those of the DOM.
interface LastingEvent {
  waitUntil(work: Promise<unknown>): void;
}
interface Events {
  install: LastingEvent;
  activate: LastingEvent;
  fetch: { request: Request; respondWith(response: Promise<Response>): void };
  message: LastingEvent & { data: keyof Answers; ports: MessagePort[] };
}
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<undefined>; matchAll(options: object): Promise<{ url: string }[]> };
  skipWaiting(): Promise<void>;
  addEventListener<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => void): void;
};

const build = BUILD;
const site = self.registration.scope;
const byUrl = new Map(build.files.map((file) => [new URL(file.path, site).href, file]));

function fileAt(url: string): SiteFile | undefined {
  return byUrl.get(url.replace(/[?#].*/s, "").replace(/\/$/, "/index.html"));
}

async function install(): Promise<void> {
  await store(site, build.files);
  // Whoever could compile offline before an update still can after it.
  for (const name of (await caches.keys()).filter((name) => name.startsWith(frontEndCaches))) {
    const kept = await (await caches.open(name)).keys();
    if (kept.some(({ url }) => url.startsWith(site))) return store(site, build.frontEnd);
  }
}

async function dropOldFiles(): Promise<void> {
  const cache = await openSiteCache(site);
  const own = new Set(build.files.map((file) => keyOf(site, file)));
  for (const key of await cache.keys()) {
    // A later build may have begun to store its own.
    if (self.registration.installing || self.registration.waiting) return;
    if (!own.has(key.url)) await cache.delete(key);
  }
}

async function respond(file: SiteFile, request: Request): Promise<Response> {
  try {
    // Storage that has become unreadable must not keep the site from loading.
    return (await readStored(site, file).catch(() => undefined)) ?? (await download(site, file));
  } catch (error) {
    if (!(error instanceof ChangedError && file.path === "index.html")) throw error;
    // This build is gone from both storage and the server, so the visit starts afresh.
    await self.registration.unregister();
    return Response.redirect(request.url);
  }
}

const answers: { [Question in keyof Answers]: () => Promise<Answers[Question]> } = {
  describe: async () => build,
  claim: () => self.clients.claim(),
  async activate() {
    const windows = await self.clients.matchAll({ includeUncontrolled: true });
    if (windows.filter(({ url }) => fileAt(url)?.path === "index.html").length > 1) return false;
    void self.skipWaiting();
    return true;
  },
};

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(dropOldFiles()));
self.addEventListener("message", (event) => {
  event.waitUntil(answers[event.data]().then((answer) => event.ports[0]?.postMessage(answer)));
});
self.addEventListener("fetch", (event) => {
  const file = event.request.method === "GET" && fileAt(event.request.url);
  if (file) event.respondWith(respond(file, event.request));
});
