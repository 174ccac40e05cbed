// Marking a class: each hand-in is replayed and checked, and then all are ranked and compared.
import { HeldError, PhasewalkError, parseSequence } from "phasewalk";
import { type Assignment, hashOfAssignment, whyCostsMoved } from "./assignment.ts";
import { ReplayBench } from "./bench.ts";
import { brokenRule, goalsOf, judge, passesOf, type Verdict } from "./check.ts";
import { oneLine } from "./documents.ts";
import type { Found } from "./find.ts";
import { type Attempt, fieldsOf } from "./goals.ts";
import { readNumber } from "./measures.ts";

export interface Mark extends Attempt {
  /** Equal results share a rank. A rejected hand-in has none, and no score. */
  rank: number | null;
  name: string;
  /** `review` stands for `missed` where the goals were set before a correction that may have moved them. */
  result: "passed" | "review" | "missed" | "rejected";
  /** The replay's cost and reward. */
  score: number | null;
  reward: number | null;
  claimed: number | string | null;
  /** Why it was rejected, or which goals it missed. */
  reason: string;
  /** What the teacher may want to look into. Flags change no score. */
  flags: string[];
  source: string;
  sender: string;
}

export interface MarkingOptions {
  onProgress?: (done: number, total: number) => void;
  /** Tells which mark is whose. Its rank and flags are filled in at the end. */
  onMark?: (mark: Mark, index: number) => void;
  /** Aborting it rejects. */
  signal?: AbortSignal;
}

const results: Mark["result"][] = ["passed", "review", "missed", "rejected"];
const mostNamesInFlag = 5;

class Marker {
  readonly #assignment: Assignment;
  readonly #hash: string;
  readonly #bench: ReplayBench;
  /** A class gives the same answer many times. */
  readonly #verdicts = new Map<string, Promise<Verdict>>();

  constructor(assignment: Assignment, bench: ReplayBench) {
    this.#assignment = assignment;
    this.#hash = hashOfAssignment(assignment);
    this.#bench = bench;
  }

  async mark({ handIn, problem = "", source, sender }: Found): Promise<Mark> {
    const { name = "", score: claimed = null, passes = [] } = handIn ?? {};
    const keys = this.#assignment.goals.flatMap(fieldsOf).map(({ key }) => key);
    const answers = Object.fromEntries(keys.map((key) => [key, handIn?.answers[key] ?? ""]));
    const unscored = { rank: null, name, result: "rejected", score: null, reward: null, claimed } as const;
    const mark: Mark = { ...unscored, reason: problem, flags: [], passes, answers, source, sender };
    if (!handIn) return mark;
    if (handIn.assignment !== this.#hash) return { ...mark, reason: this.#whyForeign(handIn.title) };
    try {
      mark.passes = await parseSequence(passes);
      const broken = await brokenRule(this.#assignment, mark.passes);
      return { ...mark, ...(broken ? { reason: broken } : await this.#replay(mark)) };
    } catch (error) {
      // A download that broke off is not the student's fault.
      if (error instanceof HeldError || (error instanceof PhasewalkError && error.kind === "load")) throw error;
      return { ...mark, reason: oneLine((error as Error).message, 400) };
    }
  }

  #whyForeign(title: string): string {
    return title === this.#assignment.title
      ? "It answers another version of this assignment, with other rules."
      : `It answers another assignment${title && `, '${title}'`}.`;
  }

  async #replay(mark: Mark): Promise<Partial<Mark>> {
    const verdict = this.#verdicts.get(workOf(mark)) ?? judge(this.#assignment, mark, this.#bench);
    this.#verdicts.set(workOf(mark), verdict);
    const { cost, reward, goals, passed } = await verdict;
    const missed = goalsOf(this.#assignment).flatMap(({ text }, index) => {
      const { met, detail = "" } = goals[index] ?? {};
      return met ? [] : [oneLine(`Not met: ${text}${detail && ` (${detail.replace(/^now /, "got ")})`}`, 400)];
    });
    // The student's page may then have shown another figure in good faith.
    const haveCostsMoved = whyCostsMoved(this.#assignment) !== undefined;
    const isTrue = mark.claimed === null || readNumber(String(mark.claimed)) === cost;
    const flags = isTrue || haveCostsMoved ? [] : [`It claims ${mark.claimed}, but its replay gives ${cost}.`];
    const ifMissed = haveCostsMoved && this.#assignment.newTarget === undefined ? "review" : "missed";
    return { result: passed ? "passed" : ifMissed, score: cost, reward, reason: missed.join(" "), flags };
  }
}

function workOf({ passes, answers }: Attempt): string {
  return JSON.stringify([passes, answers]);
}

/** Adds a flag to each mark that shares its key with others. */
function flagAlike(marks: Mark[], keyOf: (mark: Mark) => string, describe: (others: Mark[]) => string): void {
  const groups = new Map<string, Mark[]>();
  for (const mark of marks) groups.set(keyOf(mark), [...(groups.get(keyOf(mark)) ?? []), mark]);
  for (const group of groups.values()) {
    if (group.length > 1) for (const mark of group) mark.flags.push(describe(group.filter((other) => other !== mark)));
  }
}

function nameSome(marks: Mark[]): string {
  const names = marks.slice(0, mostNamesInFlag).map(({ name }) => name);
  return names.join(", ") + (marks.length > names.length ? ` and ${marks.length - names.length} more` : "");
}

/** Orders marks: those that passed first, then by lower cost, then by fewer steps. */
function compare(a: Mark, b: Mark): number {
  const byResult = results.indexOf(a.result) - results.indexOf(b.result);
  if (byResult !== 0 || a.score === null || b.score === null) return byResult;
  return a.score - b.score || a.passes.length - b.passes.length;
}

function rank(marks: Mark[]): Mark[] {
  const named = marks.filter(({ name }) => name !== "");
  flagAlike(
    named.filter(({ passes, answers }) => passes.length > 0 || Object.values(answers).some(Boolean)),
    workOf,
    (others) => `Identical to ${nameSome(others)}.`,
  );
  flagAlike(
    named,
    ({ name }) => name.normalize().toLowerCase(),
    (others) => `This name is on ${others.length + 1} hand-ins.`,
  );
  const ranked = marks.toSorted((a, b) => compare(a, b) || a.name.localeCompare(b.name, "en"));
  for (const [index, mark] of ranked.entries()) {
    const before = ranked[index - 1];
    if (mark.score !== null) mark.rank = before && compare(before, mark) === 0 ? before.rank : index + 1;
  }
  return ranked;
}

/** A mark for each entry, best first. It rejects only if the assignment itself cannot be opened. */
export async function markAll(assignment: Assignment, found: Found[], options: MarkingOptions = {}): Promise<Mark[]> {
  await parseSequence(passesOf(assignment));
  const bench = await ReplayBench.open(assignment);
  try {
    const marker = new Marker(assignment, bench);
    const marks: Mark[] = [];
    for (const entry of found) {
      options.signal?.throwIfAborted();
      const mark = await marker.mark(entry);
      options.onMark?.(mark, marks.length);
      marks.push(mark);
      options.onProgress?.(marks.length, found.length);
    }
    return rank(marks);
  } finally {
    await bench.close();
  }
}

/** Such as "3 hand-ins: 1 passed, 1 missed, 1 rejected." */
export function summaryOf(marks: Mark[]): string {
  const counts = results.flatMap((result) => {
    const count = marks.filter((mark) => mark.result === result).length;
    if (result !== "review") return `${count} ${result}`;
    return count > 0 ? `${count} to review` : [];
  });
  return `${marks.length} hand-in${marks.length === 1 ? "" : "s"}: ${counts.join(", ")}.`;
}
