// The address bar always holds the link. Each edit is an entry in the browser's history; the
// selection, the view and the settings change the entry in place. A lesson or an assignment is one entry, however much
// is done in it, so that Back leaves it.
import { batch, effect, untracked } from "@preact/signals";
import { areRunsHeld, type Link, type ProgramChoice, prepareLink, writeLink } from "phasewalk";
import { settings } from "./base/settings.ts";
import { programDigest, sizeOf } from "./document/digest.ts";
import { linkOf, wholeLink } from "./document/spelling.ts";
import {
  applyEdits,
  arrive,
  draft,
  editChoice,
  editedChoice,
  firstWork,
  isOpening,
  restoreHistory,
  selected,
  visit,
  type Work,
  work,
} from "./document/work.ts";
import { abandonOpening, followLinks, openLink } from "./opening.ts";
import { isHeld } from "./own-program.ts";
import { last } from "./shown.ts";
import { era, isStartingAfresh } from "./storage/afresh.ts";
import { adoptPartingCopies, leavePartingCopy } from "./storage/parting-copy.ts";
import { ensureStored, isProgramUnderWay, keepProgram, largeProgramBytes } from "./storage/programs.ts";
import { takeReleasedTyping } from "./storage/released.ts";
import { forgetTabMemory, recallTab, rememberTab } from "./storage/tab-memory.ts";

/** Firefox refuses addresses of a mebibyte, and Chromium those of two. */
const longestAddress = 1_000_000;
/** Browsers stop obeying a page that changes its address too often: Safari after 100 times in 10 seconds. */
const burst = { writes: 70, milliseconds: 10_000, pause: 400 };
/** Compressing a larger program at once would hold up the page. */
const bytesPackedAtOnce = 200_000;

/** What an entry of the browser's history holds beside its address. No link can bring it. */
interface EntryState {
  key?: string;
  era?: string;
  /** The digest of the program, if it may run without a click. */
  trusted?: string | undefined;
}

/** What this tab's history entries stand for, so that Back and Forward need not load anything again. */
const entries = new Map<string | undefined, { work: Work; selected: number; settings: Record<string, string> }>();
/** The work and the task that the present entry stands for. */
let addressed: { work: Work; task: string } | undefined;
/**
 * The work with which the page is being left. It changes the present entry in place, since a reload has already chosen that
 * entry: a new one would stay ahead of it as a copy, and Chromium would lose count of where in its history the tab is.
 */
let parting: Work | undefined;
/** The programs that are compressed, and stored if the address cannot hold them. */
const readyPrograms = new WeakSet<ProgramChoice>();
let recentWrites: number[] = [];

const entryState = (): EntryState => history.state ?? {};

/** Names the open lesson, assignment or hand-in under review. It is empty outside a task. */
function openTask(): string {
  const { lesson = "", assignment = "", review = "" } = settings.peek();
  return lesson + assignment + review;
}

function markAddressed(shown: Work): void {
  addressed = { work: shown, task: openTask() };
}

function needsNewEntry(shown: Work): boolean {
  if (!addressed || parting === shown) return false;
  return addressed.task !== openTask() || (!addressed.task && addressed.work !== shown);
}

function describeWork(): Link {
  const link = linkOf(work.value, settings.value);
  const step = selected.value === work.value.steps.length ? "" : String(selected.value);
  return { ...link, fingerprint: last.value?.fingerprint, extras: { ...link.extras, step } };
}

/** The whole link to what is on the page. It throws if the program is too large for one. */
export function currentLink(): string {
  return wholeLink(describeWork());
}

function fragmentIfItFits(link: Link): string | undefined {
  try {
    const fragment = writeLink(link);
    return fragment.length <= longestAddress ? fragment : undefined;
  } catch {
    // Too large even for a file, which Share explains.
    return undefined;
  }
}

function writeAddress(link: Link): void {
  if (isStartingAfresh()) return;
  const shown = work.peek();
  const digest = programDigest(shown.choice);
  const fragment =
    fragmentIfItFits(link) ??
    writeLink({ passes: link.passes, reward: link.reward, extras: { ...link.extras, omitted: "1", kept: digest } });
  const isNew = needsNewEntry(shown);
  const isKnown = !isNew && entries.has(entryState().key);
  const key = isKnown ? entryState().key : `${performance.timeOrigin}:${entries.size}`;
  const state: EntryState = { key, era, trusted: areRunsHeld(shown.choice) ? undefined : digest };
  // A frame shares its history with the page around it, whose Back button must keep working.
  history[isNew && window === top ? "pushState" : "replaceState"](state, "", fragment);
  markAddressed(shown);
  if (parting !== shown) parting = undefined;
  entries.set(key, { work: shown, selected: selected.peek(), settings: settings.peek() });
}

/** A program that the address cannot hold is stored first, so that the address never names one that a reload would not find. */
async function makeReady(shown: Work, link: Link): Promise<void> {
  // If it fails, writeLink compresses the program itself.
  await prepareLink(link).catch(() => {});
  if (!fragmentIfItFits(link)) await ensureStored(shown);
  readyPrograms.add(shown.choice);
}

/** Writes the address now, or as soon as it can be. The function that it returns calls that off. */
function scheduleWrite(link: Link): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isWanted = true;
  function write(): void {
    if (!isWanted) return;
    recentWrites = recentWrites.filter((time) => time > performance.now() - burst.milliseconds);
    try {
      if (recentWrites.length < burst.writes) {
        writeAddress(link);
        recentWrites.push(performance.now());
        return;
      }
    } catch {
      // An older Safari counts over 30 seconds, and throws.
    }
    timer = setTimeout(write, burst.pause);
  }
  const shown = work.peek();
  if (sizeOf(shown.choice) <= bytesPackedAtOnce || readyPrograms.has(shown.choice)) write();
  else void makeReady(shown, link).then(write);
  return () => {
    isWanted = false;
    clearTimeout(timer);
  };
}

function openAddress(): Promise<void> {
  const { era: entryEra = "", trusted } = entryState();
  // An entry from before Start afresh holds the last person's work.
  const isOutdated = history.state !== null && entryEra !== era;
  return openLink(isOutdated ? "" : location.hash, { trusted, onOpened: markAddressed });
}

function onNavigation(): void {
  const entry = entries.get(entryState().key);
  if (!entry) return void openAddress();
  abandonOpening();
  batch(() => {
    visit(entry.work, entry.selected);
    settings.value = entry.settings;
    markAddressed(work.peek());
  });
}

function applyPartingEdits(): void {
  batch(() => {
    applyEdits();
    parting = work.peek();
  });
}

/** A reload asks for the address as it was when the reload began, though the page may have written a later one since. */
function isReload(): boolean {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return arrival?.type === "reload";
}

async function openFirst(): Promise<void> {
  // Frames of one site share sessionStorage with each other.
  const memory = window === top ? await recallTab().catch(() => undefined) : undefined;
  if (window === top) {
    forgetTabMemory();
    addEventListener("pagehide", () => {
      if (isStartingAfresh()) return;
      applyPartingEdits();
      leavePartingCopy(work.peek());
      rememberTab();
    });
    adoptPartingCopies();
  }
  const present = memory?.present;
  if (present && memory.wasUnstored) void keepProgram(present.work);
  if (present && (isReload() || memory.address === location.hash) && work.peek() === firstWork) {
    return batch(() => {
      restoreHistory(memory);
      settings.value = memory.settings;
      markAddressed(present.work);
      draft.value = present.draft;
      arrive(present);
    });
  }
  if (memory) restoreHistory({ past: [...memory.past, ...(present ? [present] : [])], future: [] });
  const typed = takeReleasedTyping(location.hash);
  await openAddress();
  if (typed?.choice) editChoice(typed.choice);
  if (typed?.sequence !== undefined) draft.value = typed.sequence;
}

export function followAddress(): void {
  // Nothing is written to the address before it has been read.
  isOpening.value = true;
  followLinks();
  void openFirst();
  addEventListener("popstate", onNavigation);
  addEventListener("beforeunload", (event) => {
    if (isStartingAfresh()) return;
    applyPartingEdits();
    const { choice } = work.peek();
    if (sizeOf(choice) > largeProgramBytes && isProgramUnderWay(programDigest(choice))) event.preventDefault();
  });
  // A task may be left before what was typed takes effect, and returning to it must bring that back.
  editedChoice.subscribe((typed) => {
    const entry = entries.get(entryState().key);
    if (entry && addressed?.task && typed !== work.peek().choice) entry.work = { ...entry.work, choice: typed };
  });
  effect(() => {
    const link = describeWork();
    isHeld.value;
    return isOpening.value ? undefined : untracked(() => scheduleWrite(link));
  });
}
