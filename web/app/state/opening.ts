// Opening a link, from the address bar or from a file.
import { batch, effect, signal } from "@preact/signals";
import {
  catalog,
  findByName,
  holdRuns,
  type Link,
  nameOfProgram,
  type ProgramChoice,
  parseSequence,
  type ReadLink,
  readLink,
  replayWarning,
  whyReplayDiffers,
} from "phasewalk";
import { dismissProblems, notify } from "./base/notices.ts";
import { settings } from "./base/settings.ts";
import { filesDigest, programDigest } from "./document/digest.ts";
import { choiceOfLink, decisionsIn, linkFileEnding, settingsIn, withDisabled } from "./document/spelling.ts";
import {
  arrive,
  draft,
  firstWork,
  isOpening,
  mostSteps,
  type Step,
  tooManySteps,
  visit,
  type Work,
  work,
} from "./document/work.ts";
import { asFiles } from "./own-passes.ts";
import { last, llvmIsLoaded } from "./shown.ts";
import { keepProgram, readProgram } from "./storage/programs.ts";
import { moveReleasedPrograms } from "./storage/released.ts";

const longLink = 50_000;

export interface Opening {
  /** The digest of a program that the user made or has allowed to run. Any other is held. */
  trusted?: string | undefined;
  /** It is told what the link came to, just before that is shown. */
  onOpened?(opened: Work): void;
}

/** A link whose replay has yet to be checked. */
let unchecked: { link: Link; work: Work } | undefined;
/** Stands for the latest link. An earlier one that is still being read gives way to it. */
let latest: object | undefined;
let movingReleased: Promise<string | undefined> | undefined;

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

/** The program that was too large for the address. An address of the release 0.1 does not name it. */
async function omittedProgram({ extras }: ReadLink): Promise<ProgramChoice | undefined> {
  const digest = extras?.kept ?? (await movingReleased);
  return digest ? readProgram(digest) : undefined;
}

function programOf(link: ReadLink, trusted: string | undefined): ProgramChoice {
  const given = choiceOfLink(link);
  // What is left of a damaged program is shown in the editor, where it can be mended.
  const own = link.salvaged?.some(({ data }) => data.length > 0) ? { ...given, program: link.salvaged } : given;
  const choice = own.benchmark || own.program ? own : { ...own, ...firstWork.choice };
  if (trusted !== programDigest(choice)) holdRuns(choice);
  return choice;
}

/** What to say if the decisions of the link that was last opened give other code than its maker saw. */
export const causeOfDifference = signal("");

async function open(link: ReadLink, token: object, { trusted, onOpened }: Opening): Promise<void> {
  const { passes, reward, extras = {}, problems } = link;
  const { off = "", step = "", omitted } = extras;
  const large = omitted ? await omittedProgram(link) : undefined;
  // A script may put passes beside a bundled program.
  const files = link.benchmark && link.program ? await asFiles(link).catch(notify) : undefined;
  if (latest !== token) return;
  const choice = large ?? programOf(files ? { ...link, ...files, benchmark: undefined } : link, trusted);
  const noSteps: Step[] = [];
  batch(() => {
    dismissProblems();
    for (const problem of problems) notify(problem);
    if (omitted && !large) notify("The program was too large for the address bar. Open its file again.");
    const start = { choice, reward: rewardNamed(reward), steps: noSteps, decisions: decisionsIn(extras) };
    if (work.peek() === firstWork) arrive({ work: start, selected: 0 });
    else visit(start);
    settings.value = settingsIn(extras);
    isOpening.value = true;
    causeOfDifference.value = whyReplayDiffers(link);
  });
  const names = await readPasses(passes).catch((error: unknown) => {
    if (latest !== token) return [];
    notify(error);
    draft.value = passes;
    return [];
  });
  // Another program or reward, chosen while LLVM loads, must not cost the link its sequence.
  if (latest !== token || work.peek().steps !== noSteps) return;
  const isAsLinked = isOpening.peek() && draft.peek() === undefined && problems.length === 0;
  const opened = { ...work.peek(), steps: withDisabled(names, off) };
  onOpened?.(opened);
  unchecked = isAsLinked ? { link, work: opened } : undefined;
  arrive({ work: opened, selected: /^\d+$/.test(step) ? Number(step) : opened.steps.length });
}

const nextTask = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** Opens a link or its fragment. What was on the page can be had back by undo. */
export async function openLink(text: string, opening: Opening = {}): Promise<void> {
  const token = {};
  latest = token;
  try {
    const link = readLink(text);
    // Unpacking a large program is task enough, and so is hashing it, without drawing the page too.
    if (text.length > longLink) {
      await nextTask();
      filesDigest(link);
      await nextTask();
    }
    await open(link, token, opening);
  } catch (error) {
    notify(error);
    isOpening.value = false;
  }
}

/** The user has gone elsewhere, so a link that is still being read is not shown. */
export function abandonOpening(): void {
  latest = undefined;
}

export function isLinkFile(file: File): boolean {
  return file.name.toLowerCase().endsWith(linkFileEnding);
}

/** Its program joins Your programs, as any dropped one does. */
export async function openLinkFile(file: File): Promise<void> {
  const text = await file.text();
  if (!/#.*\bv=/is.test(text)) return notify(`${file.name} holds no Phasewalk link.`);
  const title = file.name.slice(0, -linkFileEnding.length);
  function onOpened(opened: Work): void {
    const { program } = opened.choice;
    if (program) void keepProgram(opened, nameOfProgram(program).startsWith(`${title}.`) ? undefined : title);
  }
  await openLink(text.replace(/\s+/g, ""), { onOpened });
}

export function followLinks(): void {
  movingReleased = moveReleasedPrograms();
  effect(() => {
    const fingerprint = last.value?.fingerprint;
    if (!fingerprint || unchecked?.work !== work.value) return;
    const warning = replayWarning(unchecked.link, fingerprint);
    unchecked = undefined;
    if (warning) notify(warning, "warning");
  });
}
