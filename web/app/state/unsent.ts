// What the address bar lacks, kept so that a reload of this tab brings it back: the last moments of
// typing, and a program too large for an address.
import { delMany, get, keys, set } from "idb-keyval";
import { type ProgramChoice, readLink, writeLink } from "phasewalk";
import { notify } from "./notices.ts";

const version = 1;
const typedKey = "phasewalk-unsent";
const largeKey = "phasewalk-large-program";
/** One for each tab. No tab can tell which others are closed. */
const mostLargePrograms = 4;

export interface Typed {
  choice?: ProgramChoice | undefined;
  /** The sequence as text. */
  sequence?: string | undefined;
}

/** Storage may be full or forbidden, and the page works without it. */
async function quietly<Value>(use: () => Value | Promise<Value>): Promise<Value | undefined> {
  try {
    return await use();
  } catch {
    return undefined;
  }
}

export function keepTyped({ choice, sequence }: Typed): void {
  void quietly(() => {
    const program = choice && writeLink({ ...choice, passes: "" });
    sessionStorage.setItem(typedKey, JSON.stringify({ version, address: location.hash, program, sequence }));
  });
}

/** What was being typed when the page was left at this same address. */
export function takeTyped(address: string): Promise<Typed | undefined> {
  return quietly(() => {
    const kept = JSON.parse(sessionStorage.getItem(typedKey) ?? "{}");
    sessionStorage.removeItem(typedKey);
    if (kept.version !== version || kept.address !== address) return undefined;
    const { passes: _passes, extras: _extras, problems: _problems, ...link } = readLink(kept.program ?? "");
    const choice = Object.fromEntries(Object.entries(link).filter(([, value]) => value !== undefined));
    return { choice: kept.program ? choice : undefined, sequence: kept.sequence };
  });
}

let keptLarge: ProgramChoice | undefined;

async function storeLarge(choice: ProgramChoice): Promise<void> {
  // A copy of a tab starts with its session storage, so each load of the page takes a key of its own.
  const [before, own] = [sessionStorage.getItem(largeKey), `${largeKey} ${performance.timeOrigin}`];
  sessionStorage.setItem(largeKey, own);
  await set(own, { version, choice }).catch((error: unknown) => {
    // What is stored is an earlier program, to which the address no longer belongs.
    sessionStorage.removeItem(largeKey);
    throw error;
  });
  const others = (await keys()).filter((key) => key !== own && String(key).startsWith(largeKey));
  const spared = others.filter((key) => key !== before).slice(1 - mostLargePrograms);
  await delMany(others.filter((key) => !spared.includes(key)));
}

/** Only the tab that opened it gets it back. */
export function keepLargeProgram(choice: ProgramChoice): void {
  if (choice === keptLarge) return;
  keptLarge = choice;
  storeLarge(choice).catch(() =>
    notify(
      "This program is too large for the address bar, and the browser cannot store it. A reload would lose it.",
      "warning",
    ),
  );
}

export function readLargeProgram(): Promise<ProgramChoice | undefined> {
  return quietly(async () => {
    const kept = await get(sessionStorage.getItem(largeKey) ?? "");
    keptLarge = kept?.version === version ? kept.choice : undefined;
    return keptLarge;
  });
}
