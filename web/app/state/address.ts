// The address bar always holds the link. Each edit is an entry in the browser's history; the
// selection, the view and the settings change the entry in place.
import { batch, effect, signal, untracked } from "@preact/signals";
import {
  catalog,
  filesOf,
  findByName,
  holdRuns,
  type Link,
  parseSequence,
  prepareLink,
  type ReadLink,
  readLink,
  replayWarning,
  writeLink,
} from "phasewalk";
import { notices, notify } from "./notices.ts";
import { editChoice, editedChoice } from "./own-program.ts";
import { settings } from "./settings.ts";
import { last, llvmIsLoaded } from "./shown.ts";
import { keepLargeProgram, keepTyped, readLargeProgram, takeTyped } from "./unsent.ts";
import {
  arrive,
  draft,
  edit,
  firstWork,
  isOpening,
  mostSteps,
  newStep,
  type Step,
  selected,
  sequence,
  tooManySteps,
  type Work,
  work,
} from "./work.ts";

/** Firefox refuses addresses of a mebibyte, and Chromium those of two. */
const longestAddress = 1_000_000;
/** Browsers stop obeying a page that changes its address too often: Safari after 100 times in 10 seconds. */
const burst = { writes: 70, milliseconds: 10_000, pause: 400 };
/** Compressing a larger program at once would hold up the page. */
const bytesPackedAtOnce = 200_000;
const longLink = 50_000;
export const linkFileEnding = ".phasewalk";

/** What this tab's history entries stand for, so that Back and Forward need not load anything again. */
const entries = new Map<string, { work: Work; selected: number; settings: Record<string, string> }>();
/** The work that the present entry stands for. */
let addressed: Work | undefined;
/** A link whose replay has yet to be checked. */
let unchecked: { link: Link; work: Work } | undefined;
let opening: object | undefined;

function describeWork(): Link {
  const { choice, reward, steps } = work.value;
  const off = steps.flatMap((step, index) => (step.disabled ? [`${index + 1}:${step.name}`] : []));
  const step = selected.value === steps.length ? "" : String(selected.value);
  const extras = { ...settings.value, off: off.join("|"), step };
  return { ...choice, reward, passes: sequence.value.join(), fingerprint: last.value?.fingerprint, extras };
}

/** The whole link to what is on the page. It throws if the program is too large for one. */
export function currentLink(): string {
  return location.href.replace(/#.*/s, "") + writeLink(describeWork());
}

function fragmentForAddress(link: Link): string {
  try {
    const fragment = writeLink(link);
    if (fragment.length <= longestAddress) return fragment;
  } catch {
    // Too large even for a file, which Share explains.
  }
  keepLargeProgram(work.peek().choice);
  return writeLink({ passes: link.passes, reward: link.reward, extras: { ...link.extras, omitted: "1" } });
}

function withDisabled(names: string[], off: string): Step[] {
  const steps = names.map((name) => newStep(name));
  for (const [, place, name = ""] of off.matchAll(/(\d+):([^|]+)/g)) {
    steps.splice(Number(place) - 1, 0, newStep(name, true));
  }
  return steps.slice(0, mostSteps);
}

function rewardNamed(name = catalog.defaultReward): string {
  const found = findByName(catalog.rewards, name);
  if (!found) notify(`The link's reward '${name}' is unknown, so ${catalog.defaultReward} is used.`);
  return found?.name ?? catalog.defaultReward;
}

async function readPasses(passes: string): Promise<string[]> {
  if (!passes) return [];
  await llvmIsLoaded;
  const names = await parseSequence(passes);
  if (names.length > mostSteps) throw new Error(tooManySteps);
  return names;
}

async function open(link: ReadLink, isFromAddress: boolean): Promise<void> {
  const {
    passes,
    reward,
    engine: _engine,
    fingerprint: _fingerprint,
    extras = {},
    problems,
    salvaged,
    ...given
  } = link;
  const { off = "", step = "", omitted, ...linkSettings } = extras;
  const large = omitted && isFromAddress ? await readLargeProgram() : undefined;
  // What is left of a damaged program is shown in the editor, where it can be mended.
  const own = salvaged?.some(({ data }) => data.length > 0) ? { ...given, program: salvaged } : given;
  const choice = large ?? (own.benchmark || own.program ? own : { ...own, ...firstWork.choice });
  holdRuns(choice);
  const isFirst = addressed === undefined;
  const token = {};
  opening = token;
  const noSteps: Step[] = [];
  batch(() => {
    notices.value = [];
    for (const problem of problems) notify(problem);
    if (omitted && !large) notify("The program was too large for the address bar. Open its file again.");
    const start = { choice, reward: rewardNamed(reward), steps: noSteps };
    if (isFirst) arrive({ work: start, selected: 0 });
    else edit(start);
    settings.value = linkSettings;
    draft.value = undefined;
    isOpening.value = true;
  });
  const names = await readPasses(passes).catch((error: unknown) => {
    if (opening !== token) return [];
    notify(error);
    draft.value = passes;
    return [];
  });
  // Another program or reward, chosen while LLVM loads, must not cost the link its sequence.
  if (opening !== token || work.peek().steps !== noSteps) return;
  const isAsLinked = isOpening.peek() && draft.peek() === undefined && problems.length === 0;
  const opened = { ...work.peek(), steps: withDisabled(names, off) };
  if (isFromAddress) addressed = opened;
  unchecked = isAsLinked ? { link, work: opened } : undefined;
  arrive({ work: opened, selected: /^\d+$/.test(step) ? Number(step) : opened.steps.length });
}

/** Opens a link or its fragment. What was on the page can be had back by undo. */
async function openLink(text: string, isFromAddress = false): Promise<void> {
  try {
    const link = readLink(text);
    // Unpacking a large program is task enough, without drawing the page too.
    if (text.length > longLink) await new Promise((resolve) => setTimeout(resolve));
    await open(link, isFromAddress);
  } catch (error) {
    notify(error);
    isOpening.value = false;
  }
}

export function isLinkFile(file: File): boolean {
  return file.name.toLowerCase().endsWith(linkFileEnding);
}

export async function openLinkFile(file: File): Promise<void> {
  const text = await file.text();
  if (/#.*\bv=/is.test(text)) await openLink(text.replace(/\s+/g, ""));
  else notify(`${file.name} holds no Phasewalk link.`);
}

function onNavigation(): void {
  const entry = entries.get(history.state);
  if (!entry) return void openLink(location.hash, true);
  addressed = entry.work;
  batch(() => {
    edit(entry.work, entry.selected);
    addressed = work.peek();
    settings.value = entry.settings;
    draft.value = undefined;
  });
}

function writeAddress(link: Link): void {
  const isEdit = addressed !== undefined && addressed !== work.peek();
  const key = isEdit || !entries.has(history.state) ? `${performance.timeOrigin}:${entries.size}` : history.state;
  addressed = work.peek();
  entries.set(key, { work: addressed, selected: selected.peek(), settings: settings.peek() });
  // A frame shares its history with the page around it, whose Back button must keep working.
  history[isEdit && window === top ? "pushState" : "replaceState"](key, "", fragmentForAddress(link));
}

async function openFirst(): Promise<void> {
  const [typed] = await Promise.all([takeTyped(location.hash), openLink(location.hash, true)]);
  if (typed?.choice) editChoice(typed.choice);
  if (typed?.sequence !== undefined) draft.value = typed.sequence;
}

export function followAddress(): void {
  // Nothing is written to the address before it has been read.
  isOpening.value = true;
  void openFirst();
  addEventListener("pagehide", () => {
    const isWaiting = editedChoice.peek() !== work.peek().choice;
    keepTyped({ choice: isWaiting ? editedChoice.peek() : undefined, sequence: draft.peek() });
  });
  addEventListener("popstate", onNavigation);

  let recentWrites: number[] = [];
  const prepared = signal<Link["program"]>(undefined);
  effect(() => {
    const link = describeWork();
    if (isOpening.value) return;
    const bytes = filesOf(link.program).reduce((sum, { data }) => sum + data.length, 0);
    if (bytes > bytesPackedAtOnce && prepared.value !== link.program) {
      return void prepareLink(link).finally(() => {
        prepared.value = link.program;
      });
    }
    let timer: ReturnType<typeof setTimeout> | undefined;
    const write = (): void => {
      try {
        untracked(() => writeAddress(link));
        recentWrites.push(performance.now());
      } catch {
        // An older Safari counts over 30 seconds, and throws.
        timer = setTimeout(write, burst.pause);
      }
    };
    recentWrites = recentWrites.filter((time) => time > performance.now() - burst.milliseconds);
    if (recentWrites.length < burst.writes) write();
    else timer = setTimeout(write, burst.pause);
    return () => clearTimeout(timer);
  });

  effect(() => {
    const fingerprint = last.value?.fingerprint;
    if (!fingerprint || unchecked?.work !== work.value) return;
    const warning = replayWarning(unchecked.link, fingerprint);
    unchecked = undefined;
    if (warning) notify(warning, "warning");
  });
}
