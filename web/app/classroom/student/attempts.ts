// Which of the things that the playground shows count as the student's attempt.
//
// Only what the student does is saved: an edit, a typed answer, a goal's search, and undoing or redoing those.
// A link, an entry of the browser's history and a hand-in are only looked at. An edit of one of them is saved,
// and the attempt whose place it takes is set aside.
import { computed, effect, untracked } from "@preact/signals";
import type { Verdict } from "../../../classroom/check.ts";
import type { Attempt } from "../../../classroom/goals.ts";
import { attemptsOf, isSameAttempt, withAttempt, withVerdict } from "../../../classroom/progress.ts";
import { isOpening, isSearching, lastCause, settings, type Work, work } from "../../state/index.ts";
import { changeTask, progressOf } from "../common/progress.ts";
import { attemptOn, isOnTask, showAttempt, type Task, taskInLink } from "../common/tasks.ts";

interface Shown {
  task: Task;
  work: Work;
  attempt: Attempt;
}

/** Nothing while the playground is on another program, or shows a hand-in. */
export const shownAttempt = computed((): Shown | undefined => {
  const { task } = taskInLink.value;
  const { begun, review } = settings.value;
  if (!task || !begun || review || isOpening.value || !isOnTask.value) return undefined;
  return { task, work: work.value, attempt: attemptOn(task.assignment) };
});

/** The task of each work that has been its current attempt in this tab. */
const ownWorks = new WeakMap<Work, string>();

export function isKept({ task, attempt }: Shown): boolean {
  const progress = progressOf(task.key);
  return [progress.current, ...attemptsOf(progress)].some((kept) => isSameAttempt(kept, attempt));
}

function isMadeByStudent(now: Shown, before: Shown | undefined): boolean {
  if (before?.work === now.work) return !isSameAttempt(before.attempt, now.attempt);
  if (lastCause.value === "edit" || lastCause.value === "visit") return lastCause.value === "edit";
  return before !== undefined && isKept(before) && ownWorks.get(now.work) === now.task.key;
}

function save({ task, work, attempt }: Shown, base: Attempt | undefined): void {
  changeTask(task.key, (old) => withAttempt(old, attempt, base));
  ownWorks.set(work, task.key);
}

/** Makes it the current attempt, and sets aside the one that was. */
export function takeAttempt(task: Task, attempt: Attempt): void {
  showAttempt(task.assignment, attempt);
  const shown = shownAttempt.peek();
  // A bundled program that gains a pass is shown only once its source has been fetched.
  if (shown)
    save(
      attempt.code === undefined ? shown : { ...shown, attempt: { ...shown.attempt, code: attempt.code } },
      undefined,
    );
}

/** For a verdict on what the playground shows. It is saved only if that is the student's own. */
export function saveVerdict(attempt: Attempt, verdict: Verdict): void {
  const shown = shownAttempt.peek();
  if (shown && isKept(shown)) changeTask(shown.task.key, (old) => withVerdict(old, attempt, verdict));
}

export function followAttempts(): void {
  let latest: Shown | undefined;
  effect(() => {
    const now = shownAttempt.value;
    const before = latest?.task.key === now?.task.key ? latest : undefined;
    latest = now;
    untracked(() => {
      if (now && isMadeByStudent(now, before)) save(now, before?.attempt);
      else if (now && isKept(now)) ownWorks.set(now.work, now.task.key);
    });
  });
  isSearching.subscribe((isRunning) => {
    if (isRunning && latest?.task.assignment.goals.some(({ kind }) => kind === "search")) save(latest, undefined);
  });
}
