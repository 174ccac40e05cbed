// What a tab takes across a reload: its work, which may be ahead of the address, and the history of undo.
// It is written as the page is left, to sessionStorage, which takes it at once and forgets it with the tab.
import { areRunsHeld, holdRuns, type ProgramChoice, writeLink } from "phasewalk";
import { settings } from "../base/settings.ts";
import { programDigest, sizeOf } from "../document/digest.ts";
import { choiceIn, restoreSteps, type StoredSteps, storeSteps } from "../document/spelling.ts";
import { draft, isOpening, type Moment, type Moments, readHistory, selected, work } from "../document/work.ts";
import { era, ifAllowed } from "./afresh.ts";
import { isProgramStored, isProgramUnderWay, largeProgramBytes, readProgram } from "./programs.ts";

const storageKey = "phasewalk-tab";
const version = 1;
const mostMoments = 200;
/** The limit for all versions of all programs together, before they are compressed. */
const mostProgramBytes = 4_000_000;

interface StoredMoment extends StoredSteps, Omit<Moment, "work"> {
  /** An index into `programs`. */
  program: number;
}

interface StoredProgram {
  digest: string;
  isHeld: boolean;
  /** The program as a link. A large one is left to Your programs. */
  link?: string | undefined;
}

interface Place {
  address: string;
  settings: Record<string, string>;
  /** The present program was on its way to Your programs, and may not have arrived. */
  wasUnstored: boolean;
}

interface StoredMemory extends Place {
  version: number;
  era: string;
  programs: StoredProgram[];
  present: StoredMoment | undefined;
  past: StoredMoment[];
  future: StoredMoment[];
}

export interface TabMemory extends Place, Moments {
  /** Undefined if a link was still being read. */
  present: Moment | undefined;
}

function describeTab(moments: number): StoredMemory {
  const choices: ProgramChoice[] = [];
  function store({ work, ...rest }: Moment): StoredMoment {
    if (!choices.includes(work.choice)) choices.push(work.choice);
    return { ...rest, ...storeSteps(work), program: choices.indexOf(work.choice) };
  }
  // Go from the present outwards, so that the nearest programs are kept if there is not room for all.
  const nearest = (all: Moment[]): StoredMoment[] => all.toReversed().slice(0, moments).map(store).reverse();
  const now = { work: work.peek(), selected: selected.peek(), draft: draft.peek() };
  const present = isOpening.peek() ? undefined : store(now);
  const [past, future] = [nearest(readHistory().past), nearest(readHistory().future)];

  let room = mostProgramBytes;
  const programs = choices.map((choice): StoredProgram => {
    const [digest, bytes] = [programDigest(choice), sizeOf(choice)];
    const isCarried = bytes <= room && (bytes <= largeProgramBytes || !isProgramStored(digest));
    if (isCarried) room -= bytes;
    return { digest, isHeld: areRunsHeld(choice), link: isCarried ? writeLink({ ...choice, passes: "" }) : undefined };
  });
  const wasUnstored = isProgramUnderWay(programDigest(now.work.choice));
  return {
    version,
    era,
    address: location.hash,
    settings: settings.peek(),
    wasUnstored,
    programs,
    present,
    past,
    future,
  };
}

export function rememberTab(): void {
  // An earlier memory would bring back earlier work.
  ifAllowed(() => sessionStorage.removeItem(storageKey));
  for (const moments of [mostMoments, 20, 0]) {
    const memory = JSON.stringify(describeTab(moments));
    if (ifAllowed(() => sessionStorage.setItem(storageKey, memory) ?? true)) return;
  }
}

async function restoreProgram({ digest, isHeld, link }: StoredProgram): Promise<ProgramChoice | undefined> {
  const choice = link ? choiceIn(link) : await readProgram(digest);
  if (choice && isHeld) holdRuns(choice);
  return choice;
}

/** Reads what the tab left before a reload. Moments whose program is no longer stored are left out. */
export async function recallTab(): Promise<TabMemory | undefined> {
  const stored: StoredMemory | undefined = ifAllowed(() => JSON.parse(sessionStorage.getItem(storageKey) ?? ""));
  if (stored?.version !== version || stored.era !== era) return undefined;
  const choices = await Promise.all(stored.programs.map(restoreProgram));
  function restore(moment: StoredMoment | undefined, index = 0, all: StoredMoment[] = []): Moment[] {
    const choice = moment && choices[moment.program];
    if (!choice) return [];
    // Across a gap, the neighbour may be another program, which undo must not take for a version of this one.
    const next = all[index + 1] ?? stored?.present;
    const isRevision = moment.isRevision && next !== undefined && choices[next.program] !== undefined;
    return [{ work: { ...restoreSteps(moment), choice }, selected: moment.selected, draft: moment.draft, isRevision }];
  }
  const [past, future] = [stored.past.flatMap(restore), stored.future.flatMap(restore)];
  return { ...stored, present: restore(stored.present)[0], past, future };
}

/** Call this once the page has restored the memory, so that a tab that then crashes does not go back to it. */
export function forgetTabMemory(): void {
  ifAllowed(() => sessionStorage.removeItem(storageKey));
}
