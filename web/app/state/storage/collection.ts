// The way to keep something in the browser: a named, versioned collection of values by key.
//
//   const notes = new Collection<Note>({ name: "notes", version: 1, asFile: (key, note) => ({ name, data }) });
//   await notes.loadAll();                          // or load(key). Nothing is read until asked for.
//   notes.entries.value.get(key);                   // a signal, which follows this tab and all others
//   notes.set(key, note);                           // undefined deletes
//   notes.change(key, (old) => merge(old, note));   // for a key that two tabs may write
//   offerUndo("Deleted the note.", notes.remove(key));
//
// - A change shows in `entries` at once. Changes made in one task, to any collections, are stored together or not at all.
// - `change` runs its function again on what is stored, inside the transaction, so no tab overwrites another. The function
//   must be pure. `set` reads nothing first, so it is also stored if the page is left in the same moment.
// - If the browser refuses a change, it stays in `entries` and in `refused`. The page then says so, and offers `asFile`'s files.
// - Values are whatever structuredClone copies. Each version has keys of its own, so a release never sees a later one's
//   values. To migrate, read the earlier collection and write the new one.
// - `startAfresh` empties every collection, whether or not its code is loaded.
import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { askToKeep, readAll, readOne, type Write, watchOtherTabs, write } from "./records.ts";

export interface SavedFile {
  name: string;
  data: string | Uint8Array;
}

interface CollectionOptions<Value> {
  name: string;
  version: number;
  /**
   * Marks the values as the user's own work. The browser is asked to keep them, and this file is offered if one cannot be
   * stored. Without this, a refusal passes in silence.
   */
  asFile?: (key: string, value: Value) => SavedFile;
}

interface Change<Value> extends Write<Value> {
  isRefused?: boolean;
}

interface Refused {
  asFile(): SavedFile;
}

const refusedByPath = signal<ReadonlyMap<string, Refused>>(new Map());
/** What the user made and the browser has not taken, because its storage is full or switched off. */
export const refused = computed(() => [...refusedByPath.value.values()]);

const retries: (() => void)[] = [];

/** Tries again to store all that was refused, in one transaction, since one value may mean nothing without another. */
export function retryRefused(): void {
  for (const retry of retries) retry();
}

/** A key that no other tab will choose. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

/** Combines the functions that undo several removals into one. */
export function together(...restorers: (() => void)[]): () => void {
  return () => {
    for (const restore of restorers) restore();
  };
}

export class Collection<Value> {
  readonly #prefix: string;
  readonly #asFile: CollectionOptions<Value>["asFile"];
  /** What storage held when it was last read or written. A key that was read and not found has undefined. */
  readonly #stored = new Map<string, Value | undefined>();
  /** The changes that storage has yet to take, oldest first. */
  readonly #pending = new Map<string, Change<Value>[]>();
  readonly #entries = signal<ReadonlyMap<string, Value>>(new Map());
  #loadingAll: Promise<void> | undefined;

  /** The values that have been loaded or changed, by key. */
  readonly entries: ReadonlySignal<ReadonlyMap<string, Value>> = this.#entries;

  constructor({ name, version, asFile }: CollectionOptions<Value>) {
    this.#prefix = `${name}/${version}/`;
    this.#asFile = asFile;
    retries.push(() => {
      for (const key of this.#pending.keys()) void this.#retry(key);
    });
    watchOtherTabs((path) => {
      const key = path.slice(this.#prefix.length);
      if (path.startsWith(this.#prefix) && (this.#loadingAll || this.#stored.has(key))) void this.#read(key);
    });
  }

  /** Storage that cannot be read counts as empty. */
  loadAll(): Promise<void> {
    this.#loadingAll ??= readAll<Value>(this.#prefix).then((records) => {
      const keys = records.map(([path, value]) => {
        const key = path.slice(this.#prefix.length);
        this.#stored.set(key, value);
        return key;
      });
      this.#show(keys);
    });
    return this.#loadingAll;
  }

  async load(key: string): Promise<Value | undefined> {
    if (!this.#stored.has(key)) await this.#read(key);
    return this.#entries.peek().get(key);
  }

  /** Whether storage holds a value for the key, and every change to it. */
  isStored(key: string): boolean {
    return this.#stored.get(key) !== undefined && !this.#pending.has(key);
  }

  /** Resolves to whether it was stored. It never rejects. */
  set(key: string, value: Value | undefined): Promise<boolean> {
    this.#pending.delete(key);
    return this.#add(key, { path: this.#prefix + key, apply: () => value, readsFirst: false });
  }

  /** Resolves to whether it was stored. It never rejects. */
  change(key: string, apply: (old: Value | undefined) => Value | undefined): Promise<boolean> {
    return this.#add(key, { path: this.#prefix + key, apply, readsFirst: true });
  }

  /** Deletes a value that is loaded. The function that it returns puts it back, unless there is another by then. */
  remove(key: string): () => void {
    const value = this.#entries.peek().get(key);
    void this.set(key, undefined);
    return () => void this.change(key, (now) => now ?? value);
  }

  async #read(key: string): Promise<void> {
    this.#stored.set(key, await readOne<Value>(this.#prefix + key));
    this.#show([key]);
  }

  #add(key: string, change: Change<Value>): Promise<boolean> {
    const earlier = this.#pending.get(key) ?? [];
    this.#pending.set(key, [...earlier, change]);
    this.#show([key]);
    return this.#send(key, [...earlier.filter(({ isRefused }) => isRefused), change]);
  }

  async #send(key: string, changes: Change<Value>[]): Promise<boolean> {
    for (const change of changes) change.isRefused = false;
    const results = await Promise.all(changes.map(write));
    const result = results.at(-1);
    if (result) {
      if (this.#asFile && result.value !== undefined) askToKeep();
      this.#stored.set(key, result.value);
      const left = this.#pending.get(key)?.filter((change) => !changes.includes(change)) ?? [];
      if (left.length > 0) this.#pending.set(key, left);
      else this.#pending.delete(key);
    } else {
      for (const change of changes) change.isRefused = true;
    }
    this.#show([key]);
    return result !== undefined;
  }

  #show(keys: string[]): void {
    const entries = new Map(this.#entries.peek());
    const refusals = new Map(refusedByPath.peek());
    for (const key of keys) {
      const pending = this.#pending.get(key) ?? [];
      const value = pending.reduce((old, { apply }) => apply(old), this.#stored.get(key));
      if (value === undefined) entries.delete(key);
      else entries.set(key, value);

      const [path, asFile] = [this.#prefix + key, this.#asFile];
      const toRetry = pending.filter(({ isRefused }) => isRefused);
      // It stays listed while a later change is tried, so that the page's message does not flicker.
      const isRefused = toRetry.length > 0 || (refusals.has(path) && pending.length > 0);
      if (!asFile || value === undefined || !isRefused) refusals.delete(path);
      else refusals.set(path, { asFile: () => asFile(key, value) });
    }
    batch(() => {
      this.#entries.value = entries;
      if (refusals.size > 0 || refusedByPath.peek().size > 0) refusedByPath.value = refusals;
    });
  }

  async #retry(key: string): Promise<void> {
    const changes = this.#pending.get(key)?.filter(({ isRefused }) => isRefused) ?? [];
    if (changes.length > 0) await this.#send(key, changes);
  }
}
