// Leaving nothing of the last person at a shared computer. This is the one deletion that cannot be undone, so ask first.
//
//   await startAfresh({ fragment: "#v=1&classroom=course", spare: ["assignments"] });
//
// It deletes all that Phasewalk has stored, and reloads every open tab, which empties undo, editors and results.
// A page cannot delete the browser's history. So each entry is stamped with an era, and one of an earlier era opens blank.
import { delMany, keys } from "idb-keyval";
import { deleteAll, stopWriting } from "./records.ts";

const eraKey = "phasewalk-era";
/**
 * Matches Phasewalk's own keys, since other sites on the same host share this storage. Release 0.1 named its policies
 * without the prefix.
 */
const ownKey = /^(phasewalk|policy-(inlining|regalloc)$)/;

/** Returns what `use` does, or undefined if it throws, as storage does when it is switched off. */
export function ifAllowed<Value>(use: () => Value): Value | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/**
 * Identifies the latest fresh start, and is the same in every tab. Where storage is switched off, the history entry
 * carries it.
 */
export const era: string = ifAllowed(() => localStorage.getItem(eraKey) ?? "") ?? history.state?.era ?? "";

let isEnding = false;
/** The page is about to be replaced, and must write neither the address nor any storage. */
export const isStartingAfresh = (): boolean => isEnding;

function beginEnding(): void {
  isEnding = true;
  stopWriting();
}

function clear(storage: () => Storage, spare: string[]): void {
  for (const key of ifAllowed(() => Object.keys(storage())) ?? []) {
    if (ownKey.test(key) && !spare.includes(key)) storage().removeItem(key);
  }
}

function reloadAt(fragment: string, nextEra: string): void {
  clear(() => sessionStorage, []);
  history.replaceState({ era: nextEra }, "", fragment);
  location.reload();
}

interface AfreshOptions {
  /** Where this tab opens afterwards. */
  fragment?: string;
  /** What stays: the names of collections, and keys of localStorage or of idb-keyval's default store. */
  spare?: string[];
}

export async function startAfresh({ fragment = "#v=1", spare = [] }: AfreshOptions = {}): Promise<void> {
  beginEnding();
  const deleteReleased = async (): Promise<void> =>
    delMany((await keys<string>()).filter((key) => ownKey.test(String(key)) && !spare.includes(key)));
  await Promise.allSettled([deleteAll(spare), deleteReleased()]);
  clear(() => localStorage, spare);
  const nextEra = String(Date.now());
  ifAllowed(() => localStorage.setItem(eraKey, nextEra));
  reloadAt(fragment, nextEra);
}

function followOtherTabs(): void {
  const latest = ifAllowed(() => localStorage.getItem(eraKey));
  if (!latest || latest === era) return;
  beginEnding();
  reloadAt("#v=1", latest);
}

addEventListener("storage", ({ key }) => key === eraKey && followOtherTabs());
// A page in the back-forward cache hears no event.
addEventListener("pageshow", ({ persisted }) => persisted && followOtherTabs());
