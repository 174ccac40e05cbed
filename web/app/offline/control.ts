// The page's side of working offline: it starts the service worker, and follows it through updates.
import { effect, signal, untracked } from "@preact/signals";
import { hasCompiler, loadedBackEnds, messageOf } from "../state/index.ts";
import { type Answers, type Build, bytesOf, readStored, type SiteFile, store } from "./files.ts";
import { hasUpdate } from "./signals.ts";

export type Progress =
  { status: "absent" | "stored" } | { status: "storing"; share?: number } | { status: "failed"; error: string };

export function isLacking(progress: Progress | undefined): boolean {
  return progress?.status !== "stored" && progress?.status !== "storing";
}

export const page = signal<Progress>({ status: "absent" });
export const frontEnd = signal<Progress>({ status: "absent" });
/** By the back end's name. One that is missing here is absent. */
export const backEnds = signal<Record<string, Progress>>({});
/** The stored build. It is undefined until that is the build from which this page was loaded. */
export const build = signal<Build | undefined>(undefined);

const site = new URL(".", location.href).href;
const ownId = document.querySelector<HTMLMetaElement>('meta[name="phasewalk-build"]')?.content;
let registration: ServiceWorkerRegistration | undefined;

function ask<Question extends keyof Answers>(worker: ServiceWorker, question: Question): Promise<Answers[Question]> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(question, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}

/** Resolves when the worker is in one of these states, or has failed. */
function reaching(worker: ServiceWorker, ...states: ServiceWorkerState[]): Promise<void> {
  return new Promise((resolve) => {
    const check = (): unknown => [...states, "redundant"].includes(worker.state) && resolve();
    worker.addEventListener("statechange", check);
    check();
  });
}

function explain(error: unknown): Progress {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  const cause = error instanceof TypeError ? "The download broke off." : messageOf(error);
  return { status: "failed", error: isFull ? "The browser's storage is full." : cause };
}

async function register(): Promise<ServiceWorkerRegistration> {
  if (!isSecureContext) throw new Error("Browsers allow it only for a site on https or localhost.");
  // The stored worker is found without a network.
  const found = await navigator.serviceWorker?.getRegistration();
  const made = found?.scope === site && found.active ? found : await navigator.serviceWorker?.register("./sw.js");
  if (!made) throw new Error("This browser has it switched off, as some do in a private window.");
  if (made !== registration) made.addEventListener("updatefound", () => void noticeUpdate(made));
  registration = made;
  return made;
}

async function noticeUpdate(watched: ServiceWorkerRegistration): Promise<void> {
  if (!watched.active) return;
  if (watched.installing) await reaching(watched.installing, "installed");
  if (watched.waiting) hasUpdate.value = true;
}

async function areStored(files: SiteFile[]): Promise<boolean> {
  return (await Promise.all(files.map((file) => readStored(site, file)))).every(Boolean);
}

function reportBackEnd(name: string, progress: Progress): void {
  backEnds.value = { ...backEnds.peek(), [name]: progress };
}

async function storePage(): Promise<void> {
  const own = await register();
  const worker = own.active ?? own.waiting ?? own.installing;
  if (!worker) throw new Error("The service worker did not start.");
  const stored = await Promise.race([ask(worker, "describe"), reaching(worker)]);
  if (!stored) throw new Error("The download broke off.");
  if (stored.id !== ownId) {
    // The worker has another build: the site changed during this visit, or a forced reload bypassed the worker. It must
    // not serve this page.
    await own.update().catch(() => {});
    await Promise.all([reaching(worker, "activated"), noticeUpdate(own)]);
    hasUpdate.value = true;
    return;
  }
  await reaching(worker, "activated");
  // Storing the files again from here throws the cause of a failed install, which the worker cannot report, and
  // replaces any files that the browser has dropped since.
  await store(site, stored.files);
  if (worker.state === "redundant") throw new Error("The download broke off.");
  if (!navigator.serviceWorker.controller) await ask(worker, "claim");
  if (await areStored(stored.frontEnd)) frontEnd.value = { status: "stored" };
  for (const [name, files] of Object.entries(stored.backEnds)) {
    if (await areStored(files)) reportBackEnd(name, { status: "stored" });
  }
  build.value = stored;
}

/** Stores the page if that is still to do, and looks for an update. */
export async function refresh(): Promise<void> {
  if (page.peek().status === "storing") return;
  if (page.peek().status !== "stored") {
    page.value = { status: "storing" };
    page.value = await storePage().then((): Progress => ({ status: build.peek() ? "stored" : "absent" }), explain);
  }
  if (!registration?.active) return;
  await noticeUpdate(registration);
  await registration.update().catch(() => {});
}

/**
 * Stores the compiler for an update that is already waiting, which skips it if no compiler was stored when it
 * installed.
 */
async function storeFrontEndOfUpdate(): Promise<void> {
  if (registration?.waiting) await store(site, (await ask(registration.waiting, "describe")).frontEnd);
}

export function start(): void {
  void refresh();
  addEventListener("online", refresh);
  addEventListener("visibilitychange", () => document.hidden || refresh());
  // If this fails, the update's compiler is downloaded when it is first used.
  hasCompiler.subscribe((isLoaded) => isLoaded && storeFrontEndOfUpdate().catch(() => {}));
  // This adds the target's other bundled programs, and the back end itself if it came before the worker had started.
  effect(() => {
    const [stored, used] = [build.value, loadedBackEnds.value];
    if (stored) untracked(() => void storeBackEnds(stored, used));
  });
}

async function storeWithProgress(
  files: SiteFile[],
  report: (progress: Progress) => void,
  afterwards?: () => Promise<void>,
): Promise<void> {
  let loaded = 0;
  let hasEnded = false;
  report({ status: "storing", share: 0 });
  const count = (bytes: number): void => {
    loaded += bytes;
    // The other downloads go on when one has failed.
    if (!hasEnded) report({ status: "storing", share: loaded / bytesOf(files) });
  };
  const outcome = await store(site, files, count)
    .then(afterwards)
    .then((): Progress => ({ status: "stored" }), explain);
  hasEnded = true;
  report(outcome);
}

export function storeFrontEnd({ frontEnd: files }: Build): Promise<void> {
  return storeWithProgress(files, (progress) => (frontEnd.value = progress), storeFrontEndOfUpdate);
}

/** Stores those of them that are not stored or on their way. */
export async function storeBackEnds(stored: Build, names: string[]): Promise<void> {
  const wanted = Object.entries(stored.backEnds).filter(
    ([name]) => names.includes(name) && isLacking(backEnds.peek()[name]),
  );
  await Promise.all(
    wanted.map(([name, files]) => storeWithProgress(files, (progress) => reportBackEnd(name, progress))),
  );
}

/**
 * Reloads into the new build. Returns false if other tabs are open, since they would get a mix of both builds' files.
 */
export async function applyUpdate(): Promise<boolean> {
  const waiting = registration?.waiting;
  if (waiting) {
    if (!(await ask(waiting, "activate"))) return false;
    await reaching(waiting, "activating", "activated");
  }
  location.reload();
  return true;
}
