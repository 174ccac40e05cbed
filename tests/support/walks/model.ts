// What a random walk expects of the page: each tab's work and undo, and what the browser must hold for the user.
// Each piece of text that the user makes has a mark of its own, such as `made12x`, by which it is found again.
import type { Page } from "@playwright/test";
import { filesOf, readLink } from "phasewalk";
import type { TextFile } from "../page.ts";

export interface Work {
  /** Empty for a bundled program. */
  files: TextFile[];
  benchmark?: string;
  /** A disabled step starts with `#`. */
  steps: string[];
}

export function workInLink(link: string): Work {
  const { program, benchmark, passes, extras } = readLink(link);
  const steps = passes.split(",").filter(Boolean);
  for (const [, place, name] of (extras.off ?? "").matchAll(/(\d+):([^|]+)/g)) {
    steps.splice(Number(place) - 1, 0, `#${name}`);
  }
  const files = filesOf(program).map(({ name, data }) => ({ name, data: Buffer.from(data).toString() }));
  return { files, benchmark, steps };
}

export const marksIn = (value: unknown): string[] => JSON.stringify(value).match(/made\d+x/g) ?? [];

export class Tab {
  page: Page;
  work: Work;
  /** `isRevision` is true of a change within one program's files. */
  past: { work: Work; isRevision: boolean }[] = [];
  future: Tab["past"] = [];

  constructor(page: Page, work: Work) {
    this.page = page;
    this.work = work;
  }
}

export class Model {
  tabs: Tab[] = [];
  /** The marks that Your programs must hold, whatever becomes of the tabs. */
  owed = new Set<string>();
  /** The marks that the last action removed or replaced, which an earlier version must hold. */
  setAside: string[] = [];
  /** The seeds of the searches whose results must be stored. */
  seeds: number[] = [];
  #marks = 0;

  newMark(): string {
    return `made${++this.#marks}x`;
  }

  /** Anything but an edit of the program's files. */
  go(tab: Tab, changes: Partial<Work>, isRevision = false) {
    tab.past.push({ work: tab.work, isRevision });
    tab.future = [];
    tab.work = { ...tab.work, ...changes };
  }

  start(tab: Tab, files: TextFile[], steps = tab.work.steps) {
    this.go(tab, { files, benchmark: undefined, steps });
    for (const mark of marksIn(files)) this.owed.add(mark);
  }

  revise(tab: Tab, files: TextFile[]) {
    this.setAside = this.#exchange(tab.work.files, files);
    this.go(tab, { files }, true);
  }

  travel(tab: Tab, from: Tab["past"], to: Tab["past"]) {
    const { work, isRevision } = from.pop();
    to.push({ work: tab.work, isRevision });
    if (isRevision) this.#exchange(tab.work.files, work.files);
    tab.work = work;
  }

  /** Gives the marks that the user has given up. */
  #exchange(before: TextFile[], after: TextFile[]): string[] {
    const givenUp = marksIn(before).filter((mark) => !marksIn(after).includes(mark) && this.owed.delete(mark));
    for (const mark of marksIn(after)) this.owed.add(mark);
    return givenUp;
  }
}
