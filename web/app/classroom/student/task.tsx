// One lesson, challenge or assignment. Its text scrolls, and its goals stay in sight below.
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { rewardOf, targetOf, whyCostsMoved } from "../../../classroom/assignment.ts";
import { attemptToResume, isBlank } from "../../../classroom/progress.ts";
import { isSameWording } from "../../../classroom/wordings.ts";
import { allowRunning, isHeld, isOpening, sequence, settings } from "../../state/index.ts";
import { Button, capitalised, formatCount, Note, plural, Section } from "../../ui/index.ts";
import { library, preferWording } from "../common/library.ts";
import { Markdown } from "../common/markdown.tsx";
import { ownCourses } from "../common/own-courses.ts";
import { goTo } from "../common/place.ts";
import { changeTask, progressOf } from "../common/progress.ts";
import { SendableAssignment } from "../common/sendable.tsx";
import { attemptOn, course, isOnTask, openTask, showAttempt, type Task } from "../common/tasks.ts";
import { AttemptList, NotYourAttempt, WhoseSteps } from "./attempt-list.tsx";
import { takeAttempt } from "./attempts.ts";
import { GoalList } from "./goal-list.tsx";
import { HandInForm, showHandIn } from "./hand-in.tsx";
import { Rival } from "./rival.tsx";
import { type Standing, useStanding } from "./standing.ts";

function captionOf({ key, kind }: Task): string {
  if (kind === "assignment") return "Assignment";
  const peers = course.filter((task) => task.kind === kind).map((task) => task.key);
  return `${capitalised(kind)} ${peers.indexOf(key) + 1} of ${peers.length}`;
}

function Par({ task: { key, assignment } }: { task: Task }): JSX.Element | null {
  const { par, target } = assignment;
  if (!par || target === undefined || whyCostsMoved(assignment)) return null;
  const { lowestCost: best } = progressOf(key);
  return (
    <Note>
      Par is {formatCount(target)} {rewardOf(assignment).unit}.{" "}
      {par === "optimal"
        ? "It is optimal: an exhaustive exploration found nothing lower within these rules."
        : "It is the best that is known, and not proved optimal."}
      {best !== undefined && ` Your best is ${formatCount(best)}${best < target ? ", under par!" : "."}`}
    </Note>
  );
}

function MovedCosts({ task: { assignment } }: { task: Task }): JSX.Element | null {
  const reason = whyCostsMoved(assignment);
  if (!reason) return null;
  return (
    <Note>
      The figures here may differ from those that your teacher saw. {reason}
      {assignment.newTarget === undefined && " If a goal seems out of reach, hand in your best: it will be reviewed."}
    </Note>
  );
}

function Hints({ task }: { task: Task }): JSX.Element {
  const { key, assignment } = task;
  const { hints, solution, pass } = assignment;
  const shown = Math.min(progressOf(key).hints, hints.length);
  const showHint = (): void => changeTask(key, (old) => ({ ...old, hints: Math.max(old.hints, shown + 1) }));
  const showSolution = (): void => solution && takeAttempt(task, solution);
  return (
    <div class="stack">
      <ol class="hints" aria-label="Hints" aria-live="polite">
        {hints.slice(0, shown).map((hint, index) => (
          <li key={index}>
            <Markdown text={hint} />
          </li>
        ))}
      </ol>
      <div class="row">
        {(shown < hints.length || solution) && (
          <Button onClick={shown < hints.length ? showHint : showSolution}>
            {shown < hints.length ? `Show hint ${shown + 1} of ${hints.length}` : "Fill in a solution"}
          </Button>
        )}
        {pass && (
          <Button
            kind="quiet"
            title="What you wrote stays among your attempts"
            onClick={() => takeAttempt(task, { ...attemptOn(assignment), code: pass.start })}
          >
            Start again
          </Button>
        )}
      </div>
    </div>
  );
}

function OtherWording({ task: { key, assignment } }: { task: Task }): JSX.Element | null {
  const kept = library.value.get(key)?.assignment;
  const isOther = useMemo(() => kept && !isSameWording(kept, assignment), [kept, assignment]);
  if (!kept || !isOther) return null;
  const hasSameTarget = targetOf(kept) === targetOf(assignment);
  return (
    <Note actions={<Button onClick={() => preferWording(assignment)}>Use this one</Button>}>
      This link's {hasSameTarget ? "text" : "target"} differs from the copy that is listed under Course. The rules are
      the same.
    </Note>
  );
}

/** The lessons lead into the challenges. The lessons on passes, and each teacher's course, stand alone. */
function taskAfter(task: Task): Task | undefined {
  const isPassLesson = ({ kind }: Task): boolean => kind === "pass lesson";
  const series =
    task.kind === "assignment"
      ? (ownCourses.value.findLast(({ tasks }) => tasks.some(({ key }) => key === task.key))?.tasks ?? [])
      : course.filter((other) => isPassLesson(other) === isPassLesson(task));
  return series[series.findIndex(({ key }) => key === task.key) + 1];
}

function Outcome({ task, standing }: { task: Task; standing: Standing | undefined }): JSX.Element {
  const next = taskAfter(task);
  const isPassed = standing?.verdict?.passed;
  const used = sequence.value.length;
  const { stepLimit, goals, target, pass } = task.assignment;
  const needsSteps =
    !pass && (target !== undefined || goals.some(({ kind }) => kind !== "search" && kind !== "decisions"));
  return (
    <div class="row">
      <p class="spacer" role="status">
        {isPassed && <b class="good">Solved! </b>}
        {needsSteps && (
          <span class={used > stepLimit ? "hint bad" : "hint"}>
            {used} of {plural(stepLimit, "step")} used
          </span>
        )}
      </p>
      {task.kind === "assignment" && !settings.value.review && (
        <Button kind={isPassed ? "primary" : "plain"} onClick={showHandIn}>
          Hand in
        </Button>
      )}
      {(task.kind !== "assignment" || (next && !settings.value.review)) && (
        <Button
          kind={isPassed && task.kind !== "assignment" ? "primary" : "quiet"}
          onClick={() => (next ? openTask(next) : goTo({ classroom: "course" }))}
        >
          {isPassed || progressOf(task.key).solved ? "Next" : "Skip"}
        </Button>
      )}
    </div>
  );
}

export function TaskView({ task }: { task: Task }): JSX.Element {
  const { key, kind, assignment } = task;
  const { standing, isCurrent, error, retry } = useStanding(task);
  const { solved, hints } = progressOf(key);
  const { review } = settings.value;
  const goBack = (): void => {
    const saved = attemptToResume(progressOf(key));
    showAttempt(assignment, review || isBlank(saved) ? attemptOn(assignment) : saved);
  };
  const isAstray = !isOnTask.value && !isOpening.value && !!settings.value.begun;

  // What has just appeared at the end of the text may be out of sight.
  const explanation = useRef<HTMLDivElement>(null);
  const help = useRef<HTMLDivElement>(null);
  const seen = useRef({ solved, hints });
  useEffect(() => {
    if (solved && !seen.current.solved) explanation.current?.scrollIntoView({ block: "nearest" });
    else if (hints > seen.current.hints) help.current?.scrollIntoView({ block: "nearest" });
    seen.current = { solved, hints };
  }, [solved, hints]);

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it. */}
      <article class="panel-body task-text" tabIndex={0}>
        <header>
          <p class="hint">{captionOf(task)}</p>
          <h2 class="task-title">{assignment.title}</h2>
        </header>
        {review ? <WhoseSteps task={task} token={review} /> : <OtherWording task={task} />}
        {assignment.instructions && <Markdown text={assignment.instructions} />}
        <Par task={task} />
        <MovedCosts task={task} />
        <div ref={help}>
          <Hints task={task} />
        </div>
        {standing?.rows && <Rival assignment={assignment} rows={standing.rows} />}
        {solved && assignment.explanation && (
          <div class="explanation" ref={explanation}>
            <Section title="What happened">
              <Markdown text={assignment.explanation} />
            </Section>
          </div>
        )}
        {!review && <AttemptList task={task} />}
        {kind === "assignment" && (
          <details>
            <summary>This assignment's link</summary>
            <div class="stack">
              <SendableAssignment assignment={assignment} />
            </div>
          </details>
        )}
        {kind === "assignment" && !review && <HandInForm task={task} standing={isCurrent ? standing : undefined} />}
      </article>
      <div class="task-goals" aria-busy={!isCurrent}>
        <GoalList task={task} verdict={standing?.verdict} />
        {isAstray && (
          <Note kind="warning" actions={<Button onClick={goBack}>Go back</Button>}>
            {assignment.pass
              ? `The page no longer has this ${kind}'s pass.`
              : `This ${kind} has another program, target or reward.`}
          </Note>
        )}
        <NotYourAttempt task={task} />
        {standing?.broken && <Note kind="warning">{standing.broken}</Note>}
        {error && (
          <Note
            kind="error"
            actions={
              retry && (
                <Button onClick={isHeld.value ? allowRunning : retry}>
                  {isHeld.value ? "Allow it to run" : "Try again"}
                </Button>
              )
            }
          >
            {error}
          </Note>
        )}
        <Outcome task={task} standing={standing} />
      </div>
    </>
  );
}
