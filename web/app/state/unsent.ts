// What the address bar lacks, kept so that a reload of this tab brings it back: the last moments of
// typing, and a program too large for an address.
import { get, set } from "idb-keyval";
import { type ProgramChoice, readLink, writeLink } from "phasewalk";

const version = 1;
const typedKey = "phasewalk-unsent";
const largeKey = "phasewalk-large-program";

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

/** Only the latest is kept, and only the tab that opened it gets it back. */
export function keepLargeProgram(choice: ProgramChoice): void {
  if (choice === keptLarge) return;
  keptLarge = choice;
  void quietly(() => {
    const owner = String(Math.random());
    sessionStorage.setItem(largeKey, owner);
    return set(largeKey, { version, owner, choice });
  });
}

export function readLargeProgram(): Promise<ProgramChoice | undefined> {
  return quietly(async () => {
    const kept = await get(largeKey);
    return kept?.version === version && kept.owner === sessionStorage.getItem(largeKey) ? kept.choice : undefined;
  });
}
