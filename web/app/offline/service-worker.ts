// Serves one build of the site from storage. A new build is a new worker, which takes over only when it has all
// of its files, and no tab of the old build is left or the last one asks for it. It steps aside once the host
// serves something else at the site's address.
import {
  type Answers,
  type Build,
  ChangedError,
  download,
  downloadAndKeep,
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
  fetch: LastingEvent & { request: Request; respondWith(response: Promise<Response>): void };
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
const keptOnUse = Object.values(build.backEnds).flat();
const served = [...build.files, ...keptOnUse];
const byUrl = new Map(served.map((file) => [new URL(file.path, site).href, file]));
const isOnThisMachine = /^(localhost|.*\.localhost|127\.[\d.]+|\[::1\])$/.test(new URL(site).hostname);
const hostPatienceMilliseconds = 10_000;

function fileAt(url: string): SiteFile | undefined {
  return byUrl.get(url.replace(/[?#].*/s, "").replace(/\/$/, "/index.html"));
}

/** This site's files of clang and the linker, of any build. Another site on this origin may have some beside them. */
async function storedFrontEnd(): Promise<{ cache: Cache; key: Request }[]> {
  const found = [];
  for (const name of (await caches.keys()).filter((name) => name.startsWith(frontEndCaches))) {
    const cache = await caches.open(name);
    const own = (await cache.keys()).filter(({ url }) => url.startsWith(`${site}engine/`));
    found.push(...own.map((key) => ({ cache, key })));
  }
  return found;
}

async function install(): Promise<void> {
  await store(site, build.files);
  // Whoever could compile offline before an update still can after it.
  if ((await storedFrontEnd()).length > 0) await store(site, build.frontEnd);
  // The same holds for a target. Any version of one of its files shows that it was in use.
  const stored = new Set((await (await openSiteCache(site)).keys()).map(({ url }) => fileAt(url)));
  for (const files of Object.values(build.backEnds)) {
    if (files.some((file) => stored.has(file))) await store(site, files);
  }
}

/** Deletes the files of earlier builds. Only on activation is it certain that no tab needs them any more. */
async function dropOldFiles(): Promise<void> {
  const cache = await openSiteCache(site);
  const own = new Set([
    ...served.map((file) => keyOf(site, file)),
    ...build.frontEnd.map(({ path }) => new URL(path, site).href),
  ]);
  const stored = [...(await cache.keys()).map((key) => ({ cache, key })), ...(await storedFrontEnd())];
  for (const { cache, key } of stored) {
    // A later build may have begun to store its own.
    if (self.registration.installing || self.registration.waiting) return;
    if (!own.has(key.url)) await cache.delete(key);
  }
}

/**
 * Whether the host has stopped serving Phasewalk at this address. A failed request means only that there is no network.
 * A remote host's temporary error, or its redirect to a login page, does not count either.
 */
async function isSiteGone(): Promise<boolean> {
  try {
    const signal = AbortSignal.timeout(hostPatienceMilliseconds);
    const response = await fetch(site, { cache: "no-store", redirect: "manual", signal });
    if (response.ok) return !(await response.text()).includes('name="phasewalk-build"');
    return isOnThisMachine || response.status === 404 || response.status === 410;
  } catch {
    return false;
  }
}

/** Unregisters this worker if the site is gone, and returns whether it did. Open tabs keep the worker and its files. */
async function stepAsideIfGone(): Promise<boolean> {
  if (!(await isSiteGone())) return false;
  await self.registration.unregister();
  return true;
}

async function respond(file: SiteFile, request: Request): Promise<Response> {
  try {
    // Storage that has become unreadable must not keep the site from loading.
    const stored = await readStored(site, file).catch(() => undefined);
    return stored ?? (await (keptOnUse.includes(file) ? downloadAndKeep : download)(site, file));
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
  const { request } = event;
  const file = request.method === "GET" && fileAt(request.url);
  const check = request.mode === "navigate" ? stepAsideIfGone() : undefined;
  if (check) event.waitUntil(check);
  if (!file) return;
  // A port on localhost may serve a different project each day, and answers at once, so wait for the check there. A
  // visit never waits for a remote host.
  if (check && isOnThisMachine)
    event.respondWith(check.then((isGone) => (isGone ? Response.redirect(request.url) : respond(file, request))));
  else event.respondWith(respond(file, request));
});
