// The downloads of LLVM's back ends. The first back end is part of LLVM's own download, which shown.ts follows.
import { signal } from "@preact/signals";
import { catalog, watchBackEnds } from "phasewalk";

/** For each back end that is downloading, the share that has arrived. */
export const backEndDownloads = signal<Record<string, number>>({});

/** The back ends that this tab has downloaded. */
export const loadedBackEnds = signal<string[]>([]);

export function followBackEnds(): void {
  watchBackEnds(({ backEnd, loaded, total, ended }) => {
    if (backEnd === catalog.backEnds[0]?.name) return;
    const { [backEnd]: before, ...others } = backEndDownloads.peek();
    // In whole percents, so that a slow processor does not redraw for each chunk.
    const share = Math.min(1, Math.floor((100 * loaded) / total) / 100);
    if (ended) backEndDownloads.value = others;
    else if (share !== before) backEndDownloads.value = { ...backEndDownloads.peek(), [backEnd]: share };
    if (ended && loaded >= total) loadedBackEnds.value = [...loadedBackEnds.peek(), backEnd];
  });
}
