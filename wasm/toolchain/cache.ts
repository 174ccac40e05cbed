// The cache of downloads and builds, which all of a user's checkouts share.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheRoot } from "../../web/engine/datasets/system.ts";
import { exclusively } from "./lock.ts";

export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** A short key that changes with the content of any of the files. */
export function keyOfFiles(files: string[]): string {
  return sha256(files.map((file) => sha256(readFileSync(file))).join()).slice(0, 12);
}

const stampOf = (name: string): string => join(cacheRoot(), name, ".complete");

export const isCached = (name: string): boolean => existsSync(stampOf(name));

/**
 * Returns the cache's folder `name`, filled by `fill` unless an earlier run finished doing so.
 * After an interruption, `fill` finds the folder as it was left.
 */
export async function cached(name: string, fill: (folder: string) => Promise<void>): Promise<string> {
  const folder = join(cacheRoot(), name);
  if (isCached(name)) return folder;
  await exclusively(folder, async () => {
    if (isCached(name)) return;
    mkdirSync(folder, { recursive: true });
    await fill(folder);
    writeFileSync(stampOf(name), "");
  });
  return folder;
}
