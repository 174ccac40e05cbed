// What the release 0.1 stored about a tab's program: the last moments of typing, and programs too large for an address.
import { holdRuns, type ProgramChoice } from "phasewalk";
import { programDigest } from "../document/digest.ts";
import { choiceIn } from "../document/spelling.ts";
import { firstWork } from "../document/work.ts";
import { ifAllowed } from "./afresh.ts";
import { entriesUnder, set } from "./database.ts";
import { keepProgram, loadProgramList } from "./programs.ts";

const typedKey = "phasewalk-unsent";
/** In sessionStorage, it names the tab's record in IndexedDB, whose key starts in the same way. */
const largeKey = "phasewalk-large-program";

/** Once a program is among Your programs, its record only says where, for the tab that may still ask. */
type LargeRecord = { version: 1; choice: ProgramChoice } | { version: 2; digest: string };

/** What was being typed when the page was left at this same address. */
export function takeReleasedTyping(address: string): { choice?: ProgramChoice; sequence?: string } | undefined {
  return ifAllowed(() => {
    const kept = JSON.parse(sessionStorage.getItem(typedKey) ?? "{}");
    sessionStorage.removeItem(typedKey);
    if (kept.version !== 1 || kept.address !== address) return undefined;
    return { choice: kept.program && choiceIn(kept.program), sequence: kept.sequence };
  });
}

async function move(key: string, record: LargeRecord): Promise<string> {
  if (record.version === 2) return record.digest;
  // The record does not say whether it came in a link.
  holdRuns(record.choice);
  const digest = programDigest(record.choice);
  await loadProgramList();
  if (await keepProgram({ ...firstWork, choice: record.choice })) await set(key, { version: 2, digest });
  return digest;
}

/** Moves every tab's large program to Your programs. Resolves to the digest of this tab's. */
export async function moveReleasedPrograms(): Promise<string | undefined> {
  const ownKey = ifAllowed(() => sessionStorage.getItem(largeKey));
  let own: string | undefined;
  for (const [key, record] of await entriesUnder<LargeRecord>(largeKey).catch(() => [])) {
    const digest = await move(key, record).catch(() => undefined);
    if (key === ownKey) own = digest;
  }
  return own;
}
