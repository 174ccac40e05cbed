// The compiled modules of the core, which all workers share. There is one for each of LLVM's back ends.

import { compileCore, readData } from "../base/platform.ts";
import { remember } from "../base/remember.ts";
import { catalog, requireByName } from "../protocol/catalog.ts";
import type { BackEndInfo } from "../protocol/catalog-types.ts";

export type LoadListener = (progress: { loaded: number; total: number }) => void;

/** It is told of the bytes of a download, until the download has `ended`, well or badly. */
export type BackEndListener = (progress: { backEnd: string; loaded: number; total: number; ended: boolean }) => void;

/** Its module also answers the calls that need no program. */
export const firstBackEnd: string = (catalog.backEnds[0] as BackEndInfo).name;

const compiled = new Map<string, Promise<WebAssembly.Module>>();
const listeners = new Set<BackEndListener>();

async function load(backEnd: string): Promise<WebAssembly.Module> {
  const { files, bytes: total } = requireByName(catalog.backEnds, "back end", backEnd);
  let loaded = 0;
  const report = (ended: boolean): void => {
    for (const listener of listeners) listener({ backEnd, loaded, total, ended });
  };
  const title = backEnd === firstBackEnd ? "LLVM" : `LLVM's ${backEnd} back end`;
  try {
    report(false);
    return await compileCore(title, files, (bytes) => {
      loaded += bytes;
      report(false);
    });
  } catch (error) {
    // A download that failed counts for nothing, even if all its bytes came.
    loaded = 0;
    throw error;
  } finally {
    report(true);
  }
}

export function compiledModule(backEnd: string): Promise<WebAssembly.Module> {
  return remember(compiled, backEnd, () => load(backEnd));
}

/** QuickJS, which runs users' passes. */
export function compiledInterpreter(): Promise<WebAssembly.Module> {
  const file = "quickjs.wasm";
  return remember(compiled, file, async () => WebAssembly.compile((await readData(file)) as Uint8Array<ArrayBuffer>));
}

/** Follows the download of each back end, whenever that comes. Returns the function that stops following. */
export function watchBackEnds(listener: BackEndListener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Loads LLVM ahead of its first use, and tells how the download goes. Calling it is optional. */
export async function preload(onProgress: LoadListener = () => {}): Promise<void> {
  const stop = watchBackEnds(({ backEnd, loaded, total, ended }) => {
    if (backEnd === firstBackEnd && !ended) onProgress({ loaded, total });
  });
  await compiledModule(firstBackEnd).finally(stop);
}
