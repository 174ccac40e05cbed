// The last edit of a tab that is being closed or left.
//
// IndexedDB drops a write that it has not finished when its page goes. So the tab also leaves its work in localStorage,
// which takes it at once. Any other tab, or the next one to open, moves it from there to Your programs.
import { areRunsHeld, holdRuns, writeLink } from "phasewalk";
import { programDigest, sizeOf } from "../document/digest.ts";
import { choiceIn, restoreSteps, type StoredSteps, storeSteps } from "../document/spelling.ts";
import type { Work } from "../document/work.ts";
import { ifAllowed } from "./afresh.ts";
import { isProgramUnderWay, keepProgram, largeProgramBytes, readProgram } from "./programs.ts";

/** The number is the version of the format. The program's digest follows. */
const keyPrefix = "phasewalk-parting/1/";

interface PartingCopy extends StoredSteps {
  /** The program as a link. */
  link: string;
  isHeld: boolean;
}

/**
 * Leaves a copy of work that is still being stored. A large program would not fit, so the browser asks before the user
 * leaves one.
 */
export function leavePartingCopy(work: Work): void {
  const { choice } = work;
  const digest = programDigest(choice);
  if (!isProgramUnderWay(digest) || sizeOf(choice) > largeProgramBytes) return;
  const link = writeLink({ ...choice, passes: "" });
  const copy: PartingCopy = { ...storeSteps(work), link, isHeld: areRunsHeld(choice) };
  ifAllowed(() => localStorage.setItem(keyPrefix + digest, JSON.stringify(copy)));
}

async function adopt(key: string): Promise<void> {
  const hasArrived = await readProgram(key.slice(keyPrefix.length));
  // Another tab may have adopted it meanwhile.
  const copy: PartingCopy | undefined = ifAllowed(() => JSON.parse(localStorage.getItem(key) ?? ""));
  const choice = copy && choiceIn(copy.link);
  if (!choice) return;
  if (copy.isHeld) holdRuns(choice);
  if (hasArrived || (await keepProgram({ ...restoreSteps(copy), choice }))) localStorage.removeItem(key);
}

export function adoptPartingCopies(): void {
  for (const key of ifAllowed(() => Object.keys(localStorage)) ?? []) if (key.startsWith(keyPrefix)) void adopt(key);
  addEventListener("storage", ({ key, newValue }) => newValue && key?.startsWith(keyPrefix) && void adopt(key));
}
