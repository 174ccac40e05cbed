// The attempts that are kept of a task, and whose steps the playground shows if they are none of those.
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { rewardOf } from "../../../classroom/assignment.ts";
import { documentIn } from "../../../classroom/documents.ts";
import { type Attempt, fieldsOf } from "../../../classroom/goals.ts";
import { type HandIn, readHandIn } from "../../../classroom/hand-in.ts";
import { attemptsOf, attemptToResume, isSameAttempt } from "../../../classroom/progress.ts";
import { StepNames } from "../../searching/parts.tsx";
import { Button, formatCount, Note, plural } from "../../ui/index.ts";
import { goTo } from "../common/place.ts";
import { progressOf } from "../common/progress.ts";
import { attemptOn, showAttempt, type Task } from "../common/tasks.ts";
import { isKept, shownAttempt, takeAttempt } from "./attempts.ts";

function AttemptRow({ task, attempt, isShown }: { task: Task; attempt: Attempt; isShown: boolean }): JSX.Element {
  const { best, current } = progressOf(task.key);
  const bestLabel = best && `Best, ${formatCount(best.cost)} ${rewardOf(task.assignment).unit}`;
  const label =
    best && isSameAttempt(best, attempt) ? bestLabel : isSameAttempt(current, attempt) ? "Latest" : "Earlier";
  const answers = task.assignment.goals
    .flatMap(fieldsOf)
    .flatMap(({ key, label }) => (attempt.answers[key] ? `${label}: ${attempt.answers[key]}` : []));
  return (
    <li>
      <div>
        <p class="hint">{[label, ...answers].join(" · ")}</p>
        {attempt.code === undefined ? (
          <StepNames actions={attempt.passes} />
        ) : (
          <p>A pass of {plural(attempt.code.trim().split("\n").length, "line")}</p>
        )}
      </div>
      <Button icon={isShown ? "check" : undefined} onClick={() => isShown || takeAttempt(task, attempt)}>
        {isShown ? "Shown" : "Open"}
      </Button>
    </li>
  );
}

export function AttemptList({ task }: { task: Task }): JSX.Element | null {
  const attempts = attemptsOf(progressOf(task.key));
  const shown = shownAttempt.value?.attempt;
  const isShown = (attempt: Attempt): boolean => shown !== undefined && isSameAttempt(shown, attempt);
  if (attempts.every(isShown)) return null;
  return (
    <details>
      <summary>Your attempts ({attempts.length})</summary>
      <ul class="kept-rows" aria-label="Your attempts">
        {attempts.map((attempt, index) => (
          <AttemptRow key={index} task={task} attempt={attempt} isShown={isShown(attempt)} />
        ))}
      </ul>
    </details>
  );
}

export function NotYourAttempt({ task }: { task: Task }): JSX.Element | null {
  const shown = shownAttempt.value;
  const progress = progressOf(task.key);
  if (!shown || isKept(shown) || attemptsOf(progress).length === 0) return null;
  const resume = (): void => showAttempt(task.assignment, attemptToResume(progress));
  return (
    <Note actions={<Button onClick={resume}>Open mine</Button>}>
      This is not your saved attempt. That one is kept, even if you go on from here.
    </Note>
  );
}

function handInOf(token: string): HandIn | undefined {
  try {
    return readHandIn(documentIn("hand-in", token));
  } catch {
    return undefined;
  }
}

/** `token` is the hand-in that the teacher opened. */
export function WhoseSteps({ task, token }: { task: Task; token: string }): JSX.Element {
  const handIn = useMemo(() => handInOf(token), [token]);
  const isAsSent = handIn && isSameAttempt(handIn, attemptOn(task.assignment));
  const name = <bdi>{handIn?.name ?? "a student"}</bdi>;
  return (
    <Note
      kind={isAsSent ? "info" : "warning"}
      actions={<Button onClick={() => goTo({ classroom: "mark", pile: task.key })}>Back to Mark</Button>}
    >
      {task.assignment.pass ? "This is" : "These are"} {!isAsSent && "no longer "}the{" "}
      {task.assignment.pass ? "pass" : "steps"} that <b>{name}</b> handed in. Nothing here is saved as your progress.
    </Note>
  );
}
