// The compiled core, which all workers share.

import { compileCore } from "../base/platform.ts";
import { catalog } from "../protocol/catalog.ts";

export type LoadListener = (progress: { loaded: number; total: number }) => void;

let compiled: Promise<WebAssembly.Module> | undefined;
const listeners = new Set<LoadListener>();

export function compiledModule(): Promise<WebAssembly.Module> {
  let loaded = 0;
  compiled ??= compileCore((bytes) => {
    loaded += bytes;
    for (const listener of listeners) listener({ loaded, total: catalog.moduleBytes });
  }).catch((error) => {
    // A download that failed can be tried again.
    compiled = undefined;
    throw error;
  });
  return compiled;
}

/** Loads LLVM ahead of its first use, and tells how the download goes. Calling it is optional. */
export async function preload(onProgress: LoadListener = () => {}): Promise<void> {
  listeners.add(onProgress);
  await compiledModule().finally(() => listeners.delete(onProgress));
}
