// The open lesson, challenge or assignment, and setting the playground up for it.
import { batch, computed, effect, untracked } from "@preact/signals";
import { type ActionInfo, catalog, holdRuns, type ProgramChoice } from "phasewalk";
import { type Assignment, hashOfAssignment, readAssignment, toAssignment } from "../../../classroom/assignment.ts";
import { passesOf } from "../../../classroom/check.ts";
import { challenges, lessons } from "../../../classroom/course/index.ts";
import { writeToken } from "../../../classroom/documents.ts";
import { type Attempt, fieldsOf } from "../../../classroom/goals.ts";
import type { HandIn } from "../../../classroom/hand-in.ts";
import { choiceOf, identityOf } from "../../../classroom/program.ts";
import { attemptToResume, isBlank } from "../../../classroom/progress.ts";
import {
  choice,
  decisionParameters,
  decisionsIn,
  isOpening,
  messageOf,
  newStep,
  optionText,
  sequence,
  setOptionText,
  settings,
  taskRules,
  visit,
  work,
} from "../../state/index.ts";
import { keepAssignment } from "./library.ts";
import { isMarking } from "./place.ts";
import { progressOf } from "./progress.ts";

export interface Task {
  /** A lesson's name, or an assignment's hash. */
  key: string;
  kind: "lesson" | "challenge" | "assignment";
  assignment: Assignment;
}

function tasksOf(files: Record<string, unknown>, kind: Task["kind"]): Task[] {
  return Object.entries(files).map(([key, file]) => ({ key, kind, assignment: toAssignment(file) }));
}

export const course: Task[] = [...tasksOf(lessons, "lesson"), ...tasksOf(challenges, "challenge")];

export function taskOf(assignment: Assignment): Task {
  return { key: hashOfAssignment(assignment), kind: "assignment", assignment };
}

const lessonName = computed(() => settings.value.lesson);
const token = computed(() => settings.value.assignment);

export const taskInLink = computed((): { task?: Task; problem?: string } => {
  if (isMarking.value) return {};
  try {
    if (token.value) return { task: taskOf(readAssignment(token.value)) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
  const name = lessonName.value?.trim().toLowerCase();
  const task = course.find(({ key }, index) => key === name || String(index + 1) === name);
  return name && !task ? { problem: `There is no lesson '${name}'. Choose one below.` } : { task };
});

const identity = computed(() => identityOf(choice.value));
const wantedIdentity = computed(() => {
  const { task } = taskInLink.value;
  return task && identityOf(choiceOf(task.assignment.program));
});

/** The playground has the open task's program and reward. */
export const isOnTask = computed(
  () => identity.value === wantedIdentity.value && work.value.reward === taskInLink.value.task?.assignment.reward,
);

const held = new WeakSet<ProgramChoice>();

/** It came from somebody else, so it runs only after a click. */
export function heldChoice({ program }: Assignment): ProgramChoice {
  const given = choiceOf(program);
  if (!held.has(given)) holdRuns(given);
  held.add(given);
  return given;
}

const partsOf = (key: string) => key.split(".") as [string, string];

export const answerText = (key: string): string =>
  decisionParameters(work.value.decisions)[key] ?? optionText(...partsOf(key));
export const setAnswerText = (key: string, text: string): void => setOptionText(...partsOf(key), text);

export function answersOf({ goals }: Assignment): Record<string, string> {
  return Object.fromEntries(goals.flatMap(fieldsOf).map(({ key }) => [key, answerText(key)]));
}

/** Puts the assignment's program and reward in the playground, with this attempt. Nothing stored is written. */
export function showAttempt(assignment: Assignment, { passes, answers }: Attempt): void {
  const wanted = heldChoice(assignment);
  const isLoaded = identity.peek() === identityOf(wanted);
  batch(() => {
    fillIn(assignment, answers);
    visit({
      choice: isLoaded ? choice.peek() : wanted,
      reward: assignment.reward,
      steps: passes.map((name) => newStep(name)),
      decisions: decisionsIn(answers),
    });
  });
}

/** Fills in the goals' fields, and starts the search views within the task's rules. */
export function fillIn({ goals, passes, searches, stepLimit }: Assignment, answers: Attempt["answers"]): void {
  if (searches) {
    if (passes) setOptionText("explore", "actions", passes.join(", "));
    if (stepLimit < Number(optionText("explore", "episodeLength")))
      setOptionText("explore", "episodeLength", String(stepLimit));
  }
  for (const goal of goals) {
    if (goal.kind === "search") {
      for (const [name, value] of Object.entries(goal.options)) setOptionText(goal.algorithm, name, String(value));
    }
    // Decisions are part of the work, which showAttempt changes.
    if (goal.kind === "decisions") continue;
    for (const { key, start } of fieldsOf(goal)) setAnswerText(key, answers[key] ?? start);
  }
}

function enter({ key, kind, assignment }: Task, attempt: Attempt, extras: Record<string, string> = {}): void {
  const place: Record<string, string> =
    kind === "assignment" ? { assignment: writeToken(assignment) } : { lesson: key };
  batch(() => {
    settings.value = { ...assignment.settings, ...place, begun: "1", ...extras };
    showAttempt(assignment, attempt);
  });
}

/** With the student's latest attempt. What was in the playground can be had back by undo. */
export function openTask(task: Task): void {
  enter(task, attemptToResume(progressOf(task.key)));
}

export function reviewHandIn(assignment: Assignment, handIn: HandIn): void {
  enter(taskOf(assignment), handIn, { review: writeToken(handIn) });
}

/** For a task that a link names. `begun` goes in first, so that Back and a reload do not start it again. */
function begin({ key, assignment }: Task): void {
  const saved = attemptToResume(progressOf(key));
  const linked = { passes: sequence.peek(), answers: decisionParameters(work.peek().decisions) };
  const attempt = isBlank(linked) ? saved : { ...linked, answers: { ...saved.answers, ...linked.answers } };
  batch(() => {
    settings.value = { ...assignment.settings, ...settings.peek(), begun: "1" };
    fillIn(assignment, attempt.answers);
  });
  const addsWork =
    isBlank(linked) && (saved.passes.length > 0 || Object.values(decisionsIn(saved.answers)).some(Boolean));
  if (addsWork || !isOnTask.peek()) showAttempt(assignment, attempt);
}

function actionNamed(name: string): ActionInfo {
  const row = catalog.actions.find((action) => action.name === name);
  const description = "A step that this assignment allows.";
  return (
    row ?? {
      name,
      description,
      pipeline: name,
      group: "Pipelines",
      extra: true,
      changesMeaning: false,
      learned: false,
      unsteady: false,
    }
  );
}

export function followTask(): void {
  effect(() => {
    const { task } = taskInLink.value;
    const { assignment } = task ?? {};
    taskRules.value = assignment && {
      actions: [...new Set(passesOf(assignment))].map(actionNamed),
      listsActions: assignment.passes !== undefined,
      stepLimit: assignment.stepLimit,
      goalSearches: assignment.goals.flatMap((goal) => (goal.kind === "search" ? goal.algorithm : [])),
      previews: assignment.previews,
      searches: assignment.searches,
    };
    if (task?.kind === "assignment") untracked(() => void keepAssignment(task.assignment));
  });
  effect(() => {
    const { task } = taskInLink.value;
    if (!task || isOpening.value || settings.value.begun) return;
    // Outside the effect, whose changes would reach the address as one.
    const timer = setTimeout(begin, 0, task);
    return () => clearTimeout(timer);
  });
}
