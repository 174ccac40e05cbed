// What a student has done, by a lesson's name or an assignment's hash. It only grows: no function here drops an
// attempt, other than the one that the student has just edited into the next.
import * as v from "valibot";
import { assignmentSchema, attemptEntries } from "./assignment.ts";
import type { Verdict } from "./check.ts";
import { decodeText, headOf, progressVersion, readDocument } from "./documents.ts";
import { type Attempt, attemptIn } from "./goals.ts";

const taskKey = v.pipe(v.string(), v.regex(/^[a-z\d-]+$/));
const attemptSchema = v.object(attemptEntries);

const achievementEntries = {
  solved: v.boolean(),
  /** How many hints have been shown. */
  hints: v.pipe(v.number(), v.integer(), v.minValue(0)),
};

const taskSchema = v.object({
  ...achievementEntries,
  /** The lowest cost within the rules, whether or not that attempt met the other goals. */
  lowestCost: v.optional(v.number()),
  /** What the student last made. */
  current: attemptSchema,
  best: v.optional(v.object({ ...attemptEntries, goalsMet: v.number(), cost: v.number() })),
  /** Attempts that were replaced by one that was not an edit of them, oldest first. */
  earlier: v.array(attemptSchema),
});

export type TaskProgress = v.InferOutput<typeof taskSchema>;
type JudgedAttempt = NonNullable<TaskProgress["best"]>;

/** Version 1 held only the latest attempt, with no verdict. It may be the solution, so it is also set aside. */
const firstTaskSchema = v.pipe(
  v.object({ ...achievementEntries, best: v.optional(v.number()), ...attemptEntries }),
  v.transform(({ solved, hints, best, ...current }): TaskProgress => {
    const lowest = best !== undefined && { lowestCost: best };
    return { solved, hints, ...lowest, current, earlier: isBlank(current) ? [] : [current] };
  }),
);

const progressSchema = v.pipe(
  v.variant("version", [
    v.object({ ...headOf("progress", 1), name: v.string(), tasks: v.record(taskKey, firstTaskSchema) }),
    v.object({
      ...headOf("progress", progressVersion),
      /** The student's name, for hand-ins. */
      name: v.string(),
      tasks: v.record(taskKey, taskSchema),
      assignments: v.array(assignmentSchema),
    }),
  ]),
  v.transform((progress) => ({ assignments: [], ...progress, version: progressVersion })),
);

export type Progress = v.InferOutput<typeof progressSchema>;

export const untouched: TaskProgress = { solved: false, hints: 0, current: { passes: [], answers: {} }, earlier: [] };

export function readProgress(data: string | Uint8Array): Progress {
  return readDocument("progress", progressSchema, decodeText(data));
}

function spell({ passes, answers, code }: Attempt): string {
  const given = Object.entries(answers).filter(([, text]) => text.trim() !== "");
  return JSON.stringify([passes, given.map(([key, text]) => `${key}=${text.trim()}`).sort(), code]);
}

export const isSameAttempt = (a: Attempt, b: Attempt): boolean => spell(a) === spell(b);
export const isBlank = (attempt: Attempt): boolean => isSameAttempt(attempt, { passes: [], answers: {} });

function distinct(attempts: (Attempt | undefined)[]): Attempt[] {
  const made = attempts.filter((attempt) => attempt !== undefined).filter((attempt) => !isBlank(attempt));
  return [...new Map(made.map((attempt) => [spell(attempt), attemptIn(attempt)])).values()];
}

/** Each attempt that is kept, once: the best, the current one, and then the latest first. */
export function attemptsOf({ best, current, earlier }: TaskProgress): Attempt[] {
  return distinct([best, current, ...earlier.toReversed()]);
}

/** What the task opens with. */
export function attemptToResume({ current, best }: TaskProgress): Attempt {
  return isBlank(current) && best ? best : current;
}

/** Below zero if `a` is better: more goals met, then a lower cost, then fewer steps. */
function compare(a: JudgedAttempt | undefined, b: JudgedAttempt | undefined): number {
  if (!a || !b) return Number(!a) - Number(!b);
  return b.goalsMet - a.goalsMet || a.cost - b.cost || a.passes.length - b.passes.length;
}

function lowestOf(...costs: (number | undefined)[]): Pick<TaskProgress, "lowestCost"> {
  const known = costs.filter((cost) => cost !== undefined);
  return known.length > 0 ? { lowestCost: Math.min(...known) } : {};
}

/** The student made `attempt`, by editing `base` if there is one. */
export function withAttempt(task: TaskProgress, attempt: Attempt, base: Attempt | undefined): TaskProgress {
  const isContinued = [base, attempt].some((one) => one && isSameAttempt(one, task.current));
  return { ...task, current: attempt, earlier: isContinued ? task.earlier : distinct([...task.earlier, task.current]) };
}

function judgedOf(attempt: Attempt, { cost, goals }: Verdict): JudgedAttempt {
  return { ...attempt, goalsMet: goals.filter(({ met }) => met).length, cost };
}

export function beatsAttempt(best: JudgedAttempt, attempt: Attempt, verdict: Verdict): boolean {
  return compare(best, judgedOf(attempt, verdict)) < 0;
}

/** Records the verdict on an attempt that the student made. */
export function withVerdict(task: TaskProgress, attempt: Attempt, verdict: Verdict): TaskProgress {
  const { cost, passed } = verdict;
  const judged = judgedOf(attempt, verdict);
  const best = !isBlank(attempt) && compare(judged, task.best) < 0 && { best: judged };
  return { ...task, solved: task.solved || passed, ...lowestOf(task.lowestCost, cost), ...best };
}

/**
 * Merges two records of one task. The one that achieved more supplies the current attempt, and on a tie `ours` does.
 * Timestamps play no part. The other's attempts are kept as earlier ones.
 */
export function mergeTask(ours: TaskProgress, theirs: TaskProgress): TaskProgress {
  const order =
    Number(theirs.solved) - Number(ours.solved) ||
    (ours.best && theirs.best && compare(ours.best, theirs.best)) ||
    Number(attemptsOf(theirs).length > 0) - Number(attemptsOf(ours).length > 0) ||
    (ours.lowestCost ?? Number.MAX_VALUE) - (theirs.lowestCost ?? Number.MAX_VALUE);
  const [leader, other] = order <= 0 ? [ours, theirs] : [theirs, ours];
  const best = compare(leader.best, other.best) <= 0 ? leader.best : other.best;
  const isLeading = (attempt: Attempt): boolean =>
    [best, leader.current].some((one) => one && isSameAttempt(one, attempt));
  const displaced = distinct([leader.best, other.best, other.current]).filter((attempt) => !isLeading(attempt));
  return {
    solved: leader.solved,
    hints: Math.max(ours.hints, theirs.hints),
    ...lowestOf(ours.lowestCost, theirs.lowestCost),
    current: leader.current,
    ...(best && { best }),
    earlier: distinct([...ours.earlier, ...theirs.earlier, ...displaced]),
  };
}
