// The downloads of LLVM that come after its first part, which shown.ts follows.
import { signal } from "@preact/signals";
import { catalog, preload, watchBackEnds } from "phasewalk";

/** For each download that holds up some work, the share that has arrived. */
export const backEndDownloads = signal<Record<string, number>>({});

/** The back ends beyond the first that this tab has downloaded. */
export const loadedBackEnds = signal<string[]>([]);

/** Whether the download of the rest of LLVM has ended, well or badly. */
export const restOfLlvmHasEnded = signal(false);

export function fetchRestOfLlvm(): void {
  // After a failure, the work that needs the rest asks for it again, and reports what happens.
  void preload()
    .catch(() => {})
    .then(() => (restOfLlvmHasEnded.value = true));
}

export function followBackEnds(): void {
  watchBackEnds(({ backEnd, loaded, total, ended, isRest, isAwaited }) => {
    if (!isAwaited || (backEnd === catalog.backEnds[0]?.name && !isRest)) return;
    const title = isRest ? "the rest of LLVM" : `LLVM's ${backEnd} back end`;
    const { [title]: before, ...others } = backEndDownloads.peek();
    // In whole percents, so that a slow processor does not redraw for each chunk.
    const share = Math.min(1, Math.floor((100 * loaded) / total) / 100);
    if (ended) backEndDownloads.value = others;
    else if (share !== before) backEndDownloads.value = { ...backEndDownloads.peek(), [title]: share };
    if (ended && loaded >= total && !isRest) loadedBackEnds.value = [...loadedBackEnds.peek(), backEnd];
  });
}
