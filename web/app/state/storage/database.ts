// idb-keyval's default store, in which the release 0.1 kept things. New data goes in a Collection (storage/collection.ts).
// Where a browser forbids IndexedDB, idb-keyval throws before it has a promise to reject. These reject.
import * as keyval from "idb-keyval";

export async function get<Value>(key: string): Promise<Value | undefined> {
  return keyval.get(key);
}

export async function entriesUnder<Value>(prefix: string): Promise<[key: string, value: Value][]> {
  const keys = (await keyval.keys()).map(String).filter((key) => key.startsWith(prefix));
  const values = await keyval.getMany(keys);
  return keys.map((key, index) => [key, values[index]]);
}

export async function set(key: string, value: unknown): Promise<void> {
  return keyval.set(key, value);
}

export async function del(key: string): Promise<void> {
  return keyval.del(key);
}

export async function update<Value>(key: string, change: (old: Value | undefined) => Value): Promise<void> {
  return keyval.update(key, change);
}
