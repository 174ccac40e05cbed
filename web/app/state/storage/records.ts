// The page's IndexedDB database, as values by path. Only Collection and startAfresh read and write it.
import { createStore, promisifyRequest } from "idb-keyval";

export interface Write<Value> {
  path: string;
  /** Gives the new value, or undefined to delete it. */
  apply(old: Value | undefined): Value | undefined;
  /** False if `apply` ignores the old value. */
  readsFirst: boolean;
}

/** Undefined if the browser refused the write. */
type Written<Value> = { value: Value | undefined } | undefined;

const withStore = createStore("phasewalk", "records");
const otherTabs = new BroadcastChannel("phasewalk-records");

let queue: Write<unknown>[] = [];
let committed: Promise<Map<string, unknown> | undefined> | undefined;
let isClosed = false;
let hasAskedToKeep = false;

const rangeOf = (prefix: string): IDBKeyRange => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

export async function readOne<Value>(path: string): Promise<Value | undefined> {
  try {
    return await withStore("readonly", (store) => promisifyRequest(store.get(path)));
  } catch {
    return undefined;
  }
}

export async function readAll<Value>(prefix: string): Promise<[path: string, value: Value][]> {
  try {
    const [paths, values] = await withStore("readonly", (store) =>
      Promise.all([
        promisifyRequest(store.getAllKeys(rangeOf(prefix))),
        promisifyRequest(store.getAll(rangeOf(prefix))),
      ]),
    );
    return paths.map((path, index) => [String(path), values[index]]);
  } catch {
    return [];
  }
}

async function applyAll(store: IDBObjectStore, writes: Write<unknown>[]): Promise<Map<string, unknown>> {
  const values = new Map<string, unknown>();
  for (const { path, apply, readsFirst } of writes) {
    const old = readsFirst && !values.has(path) ? await promisifyRequest(store.get(path)) : values.get(path);
    values.set(path, apply(old));
  }
  try {
    for (const [path, value] of values) {
      if (value === undefined) store.delete(path);
      else store.put(value, path);
    }
  } catch (error) {
    store.transaction.abort();
    throw error;
  }
  // Without an explicit commit, a transaction waits for the page to handle each result, and is lost if the page closes
  // first.
  store.transaction.commit();
  // Other tabs are told now, for the same reason. What they then read waits for this transaction.
  otherTabs.postMessage([...values.keys()]);
  await promisifyRequest(store.transaction);
  return values;
}

async function commitQueue(): Promise<Map<string, unknown> | undefined> {
  const writes = queue;
  queue = [];
  committed = undefined;
  if (isClosed) return undefined;
  try {
    return await withStore("readwrite", (store) => applyAll(store, writes));
  } catch {
    return undefined;
  }
}

/** The writes of one task share a transaction. */
export async function write<Value>(change: Write<Value>): Promise<Written<Value>> {
  queue.push(change);
  committed ??= Promise.resolve().then(commitQueue);
  const values = await committed;
  return values && { value: values.get(change.path) as Value | undefined };
}

export function watchOtherTabs(onWritten: (path: string) => void): void {
  otherTabs.addEventListener("message", ({ data: paths }: MessageEvent<string[]>) => paths.forEach(onWritten));
}

/** For a page that is about to be replaced, and must store nothing more. */
export function stopWriting(): void {
  isClosed = true;
}

export async function deleteAll(sparedCollections: string[]): Promise<void> {
  await withStore("readwrite", async (store) => {
    for (const path of await promisifyRequest(store.getAllKeys())) {
      if (!sparedCollections.some((name) => String(path).startsWith(`${name}/`))) store.delete(path);
    }
    await promisifyRequest(store.transaction);
  });
}

/** Without this, a browser that is short of room may drop all that the site has stored. Some browsers ask the user. */
export function askToKeep(): void {
  if (hasAskedToKeep) return;
  hasAskedToKeep = true;
  // A page that is served over plain HTTP has no `navigator.storage`.
  navigator.storage?.persist().catch(() => {});
}
