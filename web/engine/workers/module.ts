// The compiled modules of the core, which all workers share. There is one for each of LLVM's back ends.

import { compileCore, readData } from "../base/platform.ts";
import { remember } from "../base/remember.ts";
import { catalog, requireByName } from "../protocol/catalog.ts";
import type { BackEndInfo } from "../protocol/catalog-types.ts";

export type LoadListener = (progress: { loaded: number; total: number }) => void;

export interface BackEndProgress {
  backEnd: string;
  loaded: number;
  total: number;
  /** The download is over, well or badly. */
  ended: boolean;
  /** It is of the rest of a split module. */
  isRest: boolean;
  /** False while no work is held up by it. */
  isAwaited: boolean;
}

export type BackEndListener = (progress: BackEndProgress) => void;

/** Its module also answers the calls that need no program. */
export const firstBackEnd: string = (catalog.backEnds[0] as BackEndInfo).name;

const compiled = new Map<string, Promise<WebAssembly.Module>>();
const listeners = new Set<BackEndListener>();
/** While this is set, workers start on the first part of a split module alone. */
let startsEarly = false;
/** Tells the listeners that work now waits for the rest, if that is downloading. */
let reportWaiting = (): void => {};

const infoOf = (backEnd: string): BackEndInfo => requireByName(catalog.backEnds, "back end", backEnd);

/** The progress of a split module counts both parts. */
async function load(backEnd: string, isRest: boolean): Promise<WebAssembly.Module> {
  const info = infoOf(backEnd);
  const total = info.bytes + (info.rest?.bytes ?? 0);
  const before = isRest ? info.bytes : 0;
  let loaded = before;
  let isAwaited = !isRest;
  const report = (ended: boolean): void => {
    for (const listener of listeners) listener({ backEnd, loaded, total, ended, isRest, isAwaited });
  };
  if (isRest)
    reportWaiting = () => {
      isAwaited = true;
      report(false);
    };
  const title = backEnd === firstBackEnd ? "LLVM" : `LLVM's ${backEnd} back end`;
  try {
    report(false);
    return await compileCore(title, ((isRest && info.rest) || info).files, (bytes) => {
      loaded += bytes;
      report(false);
    });
  } catch (error) {
    // A download that failed counts for nothing, even if all its bytes came.
    loaded = before;
    throw error;
  } finally {
    if (isRest) reportWaiting = () => {};
    report(true);
  }
}

export function compiledModule(backEnd: string): Promise<WebAssembly.Module> {
  return remember(compiled, backEnd, () => load(backEnd, false));
}

async function compiledRest(backEnd: string): Promise<WebAssembly.Module> {
  const rest = await remember(compiled, `rest of ${backEnd}`, () => load(backEnd, true));
  startsEarly = false;
  return rest;
}

/** The back end's module, and then its rest if it has one. That is left out if it may come later and is not needed. */
export async function compiledParts(
  backEnd: string,
  needsRest: boolean,
): Promise<{ parts: WebAssembly.Module[]; lacksRest: boolean }> {
  const first = await compiledModule(backEnd);
  const isSplit = infoOf(backEnd).rest !== undefined;
  if (!isSplit || (startsEarly && !needsRest)) return { parts: [first], lacksRest: isSplit };
  const rest = compiledRest(backEnd);
  reportWaiting();
  return { parts: [first, await rest], lacksRest: false };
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

async function withProgress(onProgress: LoadListener, loading: () => Promise<unknown>): Promise<void> {
  const stop = watchBackEnds(({ backEnd, loaded, total, ended }) => {
    if (backEnd === firstBackEnd && !ended) onProgress({ loaded, total });
  });
  await loading().finally(stop);
}

/** Loads LLVM ahead of its first use, and tells how the download goes. Calling it is optional. */
export function preload(onProgress: LoadListener = () => {}): Promise<void> {
  return withProgress(onProgress, () =>
    compiledModule(firstBackEnd).then(() => infoOf(firstBackEnd).rest && compiledRest(firstBackEnd)),
  );
}

/** Loads only the part of LLVM that common steps need. The rest comes with `preload`, or when some work needs it. */
export function preloadFirstPart(onProgress: LoadListener = () => {}): Promise<void> {
  startsEarly ||= !compiled.has(firstBackEnd);
  const total = infoOf(firstBackEnd).bytes;
  return withProgress(
    ({ loaded }) => onProgress({ loaded: Math.min(loaded, total), total }),
    () => compiledModule(firstBackEnd),
  );
}
