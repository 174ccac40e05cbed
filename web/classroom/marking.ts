// Marking a class: each hand-in is replayed and checked, and then all are ranked and compared.
import { HeldError, PhasewalkError, parseSequence } from "phasewalk";
import { type Assignment, hashOfAssignment, stepsOfPass, whyCostsMoved } from "./assignment.ts";
import { ReplayBench } from "./bench.ts";
import { brokenRule, goalsOf, judge, passesOf, type Verdict } from "./check.ts";
import { oneLine } from "./documents.ts";
import type { Found } from "./find.ts";
import { type Attempt, attemptIn, fieldsOf } from "./goals.ts";
import type { Hidden } from "./marking-file.ts";
import { readNumber, spelt } from "./measures.ts";
import { PassBench } from "./pass-bench.ts";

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
  /** The hidden programs of an assignment that asks for a pass. */
  hidden?: Hidden | undefined;
}

/** The engine, open on an assignment's programs. */
interface Judge {
  judge(attempt: Attempt): Promise<Verdict>;
  close(): Promise<void>;
}

async function openJudge(assignment: Assignment, found: Found[], hidden: Hidden | undefined): Promise<Judge> {
  if (assignment.pass) {
    const codes = new Set(found.flatMap(({ handIn }) => handIn?.code ?? []));
    return PassBench.open(assignment, [...codes], hidden?.programs);
  }
  await parseSequence(passesOf(assignment));
  const bench = await ReplayBench.open(assignment);
  return { judge: (attempt) => judge(assignment, attempt, bench), close: () => bench.close() };
}

/** So many hand-ins share one loading of the programs, whose files their passes are. */
const handInsAtOnce = 500;
/** While one hand-in's pass is being checked on one worker, the next one's runs on another. */
const lanes = 3;

const results: Mark["result"][] = ["passed", "review", "missed", "rejected"];
const mostNamesInFlag = 5;

class Marker {
  readonly #assignment: Assignment;
  readonly #hash: string;
  readonly #judge: Judge;
  readonly #hidden: Hidden | undefined;
  /** A class gives the same answer many times. */
  readonly #verdicts = new Map<string, Promise<Verdict>>();

  constructor(assignment: Assignment, engine: Judge, hidden: Hidden | undefined) {
    this.#assignment = assignment;
    this.#hash = hashOfAssignment(assignment);
    this.#judge = engine;
    this.#hidden = hidden;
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
      if (this.#assignment.pass) {
        if (handIn.code === undefined) return { ...mark, reason: "It holds no pass." };
        Object.assign(mark, { code: handIn.code, passes: stepsOfPass(this.#assignment.pass) });
        return { ...mark, ...(await this.#replay(mark)) };
      }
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
    const verdict = this.#verdicts.get(workOf(mark)) ?? this.#judge.judge(mark);
    this.#verdicts.set(workOf(mark), verdict);
    const { cost, hiddenCost = 0, reward, goals, passed: meetsGoals, fault } = await verdict;
    if (fault) return { reason: oneLine(fault, 400) };
    const missed = goalsOf(this.#assignment).flatMap(({ text }, index) => {
      const { met, detail = "" } = goals[index] ?? {};
      return met ? [] : [oneLine(`Not met: ${text}${detail && ` (${detail.replace(/^now /, "got ")})`}`, 400)];
    });
    const { target: hiddenTarget = hiddenCost } = this.#hidden ?? {};
    if (hiddenCost > hiddenTarget)
      missed.push(`Not met: ${spelt(hiddenTarget)} or fewer on the hidden programs (got ${spelt(hiddenCost)}).`);
    const passed = meetsGoals && hiddenCost <= hiddenTarget;
    // The student's page may then have shown another figure in good faith.
    const haveCostsMoved = whyCostsMoved(this.#assignment) !== undefined;
    const isTrue = mark.claimed === null || readNumber(String(mark.claimed)) === cost;
    const flags = isTrue || haveCostsMoved ? [] : [`It claims ${mark.claimed}, but its replay gives ${cost}.`];
    const ifMissed = haveCostsMoved && this.#assignment.newTarget === undefined ? "review" : "missed";
    return { result: passed ? "passed" : ifMissed, score: cost + hiddenCost, reward, reason: missed.join(" "), flags };
  }
}

function workOf(attempt: Attempt): string {
  return JSON.stringify(attemptIn(attempt));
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
  const marks: Mark[] = [];
  let done = 0;
  for (let first = 0; first === 0 || first < found.length; first += handInsAtOnce) {
    const share = found.slice(first, first + handInsAtOnce);
    const engine = await openJudge(assignment, share, options.hidden);
    const marker = new Marker(assignment, engine, options.hidden);
    const waiting = share.entries();
    const work = async (): Promise<void> => {
      for (const [offset, entry] of waiting) {
        options.signal?.throwIfAborted();
        const mark = await marker.mark(entry);
        marks[first + offset] = mark;
        options.onMark?.(mark, first + offset);
        options.onProgress?.(++done, found.length);
      }
    };
    // All lanes end before the engine is closed, even if one of them fails.
    const ends = await Promise.allSettled(Array.from({ length: assignment.pass ? lanes : 1 }, work));
    await engine.close();
    for (const end of ends) if (end.status === "rejected") throw end.reason;
  }
  return rank(marks);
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
