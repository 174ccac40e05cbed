// IndexedDB. Where a browser forbids it, idb-keyval throws before it has a promise to reject. These reject.
import * as keyval from "idb-keyval";

export async function get<Value>(key: string): Promise<Value | undefined> {
  return keyval.get(key);
}

export async function set(key: string, value: unknown): Promise<void> {
  return keyval.set(key, value);
}

export async function update<Value>(key: string, change: (old: Value | undefined) => Value): Promise<void> {
  return keyval.update(key, change);
}
