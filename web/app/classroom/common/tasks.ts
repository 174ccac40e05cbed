// The open lesson, challenge or assignment, and setting the playground up for it.
import { batch, computed, effect, untracked } from "@preact/signals";
import { catalog, filesOf, holdRuns, isPassFile, type ProgramChoice } from "phasewalk";
import {
  type Assignment,
  fileOfPass,
  hashOfAssignment,
  type PassTask,
  readAssignment,
  rewardOf,
  stepsOfPass,
  toAssignment,
} from "../../../classroom/assignment.ts";
import { passesOf } from "../../../classroom/check.ts";
import { challenges, lessons } from "../../../classroom/course/index.ts";
import { decodeText, writeToken } from "../../../classroom/documents.ts";
import { type Attempt, fieldsOf } from "../../../classroom/goals.ts";
import type { HandIn } from "../../../classroom/hand-in.ts";
import { passLessons } from "../../../classroom/pass-course/index.ts";
import { choiceOf, identityOf } from "../../../classroom/program.ts";
import { attemptToResume, isBlank } from "../../../classroom/progress.ts";
import {
  actionNamed,
  asFiles,
  choice,
  decisionParameters,
  decisionsIn,
  editedChoice,
  isOpening,
  messageOf,
  newStep,
  notify,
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
  kind: "lesson" | "challenge" | "pass lesson" | "assignment";
  assignment: Assignment;
}

function tasksOf(files: Record<string, unknown>, kind: Task["kind"]): Task[] {
  return Object.entries(files).map(([key, file]) => ({ key, kind, assignment: toAssignment(file) }));
}

export const course: Task[] = [
  ...tasksOf(lessons, "lesson"),
  ...tasksOf(challenges, "challenge"),
  ...tasksOf(passLessons, "pass lesson"),
];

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

/** The student's pass as typed so far, if the playground's program has the file that the assignment asks for. */
function codeOf({ pass }: Assignment): string | undefined {
  const file = pass && filesOf(editedChoice.value.program).find(({ name }) => name === fileOfPass(pass));
  return file && decodeText(file.data);
}

/** The playground has the open task's program and reward. A pass is judged apart, so it may be tried on any program. */
export const isOnTask = computed(() => {
  const { assignment } = taskInLink.value.task ?? {};
  if (assignment?.pass) return codeOf(assignment) !== undefined;
  return identity.value === wantedIdentity.value && work.value.reward === assignment?.reward;
});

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

/** What the playground holds, as an attempt at the assignment. */
export function attemptOn(assignment: Assignment): Attempt {
  const { pass } = assignment;
  const [answers, code] = [answersOf(assignment), codeOf(assignment)];
  return pass && code !== undefined
    ? { passes: stepsOfPass(pass), answers, code }
    : { passes: sequence.value, answers };
}

function showPass(assignment: Assignment, pass: PassTask, { answers, code = pass.start }: Attempt): void {
  const given = heldChoice(assignment);
  const others = filesOf(given.program).filter((file) => !isPassFile(file));
  const withPass = { ...given, program: [...others, { name: fileOfPass(pass), data: code }] };
  const openKey = (): string | undefined => taskInLink.peek().task?.key;
  const key = openKey();
  // A reward that runs the program fails a wrong step, which the student must be able to look at. The goals score it apart.
  const hidesWrongCode = key !== undefined && rewardOf(assignment).cost === "ExecutedInstructionCount";
  const reward = hidesWrongCode ? catalog.defaultReward : assignment.reward;
  const show = (choice: ProgramChoice): void =>
    batch(() => {
      fillIn(assignment, answers);
      visit({ choice, reward, steps: stepsOfPass(pass).map((name) => newStep(name)) });
    });
  if (given.benchmark === undefined) show(withPass);
  // The student may have left the task before the source arrives.
  else asFiles(withPass).then((files) => openKey() === key && show(files), notify);
}

/** Puts the assignment's program and reward in the playground, with this attempt. Nothing stored is written. */
export function showAttempt(assignment: Assignment, attempt: Attempt): void {
  if (assignment.pass) {
    showPass(assignment, assignment.pass, attempt);
    return;
  }
  const { passes, answers } = attempt;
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

const settingsOf = ({ pass, settings: own }: Assignment): Record<string, string> => ({
  ...(pass && { view: "source" }),
  ...own,
});

function enter({ key, kind, assignment }: Task, attempt: Attempt, extras: Record<string, string> = {}): void {
  const place: Record<string, string> =
    kind === "assignment" ? { assignment: writeToken(assignment) } : { lesson: key };
  batch(() => {
    settings.value = { ...settingsOf(assignment), ...place, begun: "1", ...extras };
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
  // Steps mean nothing to a task that asks for a pass, so a link to one brings either a pass or no attempt.
  const passes = assignment.pass && !isOnTask.peek() ? [] : sequence.peek();
  const linked = { passes, answers: decisionParameters(work.peek().decisions) };
  const attempt = isBlank(linked) ? saved : { ...linked, answers: { ...saved.answers, ...linked.answers } };
  batch(() => {
    settings.value = { ...settingsOf(assignment), ...settings.peek(), begun: "1" };
    fillIn(assignment, attempt.answers);
  });
  const addsWork =
    isBlank(linked) && (saved.passes.length > 0 || Object.values(decisionsIn(saved.answers)).some(Boolean));
  if (addsWork || !isOnTask.peek()) showAttempt(assignment, attempt);
}

/** The panels that a lesson starts on or links to. */
function viewsOf(assignment: Assignment): string[] {
  const { instructions, hints, explanation, goals, pass } = assignment;
  const text = [instructions, ...hints, explanation, ...goals.map((goal) => goal.text)].join();
  const linked = [...text.matchAll(/#view=(\w+)/g)].map(([, id = ""]) => id);
  return ["changes", settingsOf(assignment).view ?? "changes", ...(pass ? ["flow", "walk"] : []), ...linked];
}

const showsStartingPass = computed(() => {
  const { assignment } = taskInLink.value.task ?? {};
  return !!assignment?.pass && codeOf(assignment) === assignment.pass.start;
});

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
      searches: assignment.searches && !assignment.pass,
      views: task?.kind === "assignment" ? undefined : viewsOf(assignment),
      passFile: assignment.pass && fileOfPass(assignment.pass),
      hidesCounterexample: assignment.goals.some(({ kind }) => kind === "counterexample") && showsStartingPass.value,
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
