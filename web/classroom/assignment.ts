// An assignment: a program, rules and goals. A lesson or a challenge is one too. docs/classroom.md has the format.
import { catalog, firstRelease, type RewardInfo, whyFigureMoved, writeLink } from "phasewalk";
import * as v from "valibot";
import {
  assignmentVersion,
  checked,
  documentIn,
  hashOf,
  headOf,
  oneLine,
  readDocument,
  versionEntries,
  writeToken,
} from "./documents.ts";
import { goalSchema } from "./goals.ts";
import { nameAmong } from "./measures.ts";
import { choiceOf, identityOf, programSchema } from "./program.ts";

export const defaultStepLimit = 100;
export const mostSteps = 1000;
const longestText = 100_000;
const mostItems = 50;
const hashDigits = 16;

/** Markdown. A file may give it as a list of paragraphs, which is easier to read there. */
const prose = v.pipe(
  v.union([v.string(), v.array(v.string())]),
  v.transform((text) => [text].flat().join("\n\n")),
  v.maxLength(longestText, `A text may have ${longestText.toLocaleString("en")} characters at most.`),
);

const stepLimitRule = `The step limit is a whole number from 1 to ${mostSteps.toLocaleString("en")}.`;

const passCode = v.pipe(
  v.string(),
  v.maxLength(longestText, `A pass may have ${longestText.toLocaleString("en")} characters at most.`),
);

export const programList = v.pipe(
  v.array(programSchema),
  v.maxLength(mostItems, `There may be ${mostItems} programs at most.`),
);

/** What an assignment has if the student is to write a pass, and not to order LLVM's. */
const passTaskSchema = v.strictObject({
  /** The student writes the file NAME.pass.js. */
  name: v.pipe(v.string(), v.regex(/^[a-z][\w-]*$/i, "A pass's name is letters, digits and dashes.")),
  start: passCode,
  /** These steps run before the pass, on every program. */
  before: v.optional(v.pipe(v.array(v.string()), v.maxLength(mostSteps)), []),
  /** The pass must also be right on these. The score is the sum over them and the assignment's own program. */
  programs: v.optional(programList, []),
  /** A step of LLVM's that does the same job, to show beside the student's. */
  rival: v.optional(v.string()),
});

export type PassTask = v.InferOutput<typeof passTaskSchema>;

export const attemptEntries = {
  code: v.optional(passCode),
  passes: v.pipe(v.array(v.string()), v.maxLength(10 * mostSteps)),
  answers: v.optional(
    v.record(
      v.string(),
      v.pipe(
        v.string(),
        v.transform((text) => oneLine(text, longestText)),
      ),
    ),
    {},
  ),
};

/** What decides how good a sequence can be. */
const ruleEntries = {
  program: programSchema,
  reward: v.optional(
    nameAmong(
      catalog.rewards.filter(({ deterministic }) => deterministic).map(({ name }) => name),
      (given) => `'${given}' is not a reward that gives the same score on every computer.`,
    ),
    catalog.defaultReward,
  ),
  /** The allowed passes. By default, every action that keeps the program's meaning and gives repeatable results. */
  passes: v.optional(v.pipe(v.array(v.string()), v.nonEmpty("Allow at least one pass."), v.maxLength(mostSteps))),
  stepLimit: v.optional(
    v.pipe(
      v.number(stepLimitRule),
      v.check((limit) => Number.isInteger(limit) && limit >= 1 && limit <= mostSteps, stepLimitRule),
    ),
    defaultStepLimit,
  ),
};

const rulesSchema = v.object(ruleEntries);
const targetRule = "The target is a whole number: the highest cost that passes.";
export const targetSchema = v.pipe(v.number(targetRule), v.integer(targetRule), v.minValue(0, targetRule));

export const assignmentSchema = v.pipe(
  v.strictObject({
    ...headOf("assignment", 1, assignmentVersion),
    ...versionEntries,
    title: v.pipe(
      v.string(),
      v.transform((text) => oneLine(text)),
      v.nonEmpty("Give the assignment a title."),
    ),
    instructions: v.optional(prose, ""),
    ...ruleEntries,
    pass: v.optional(passTaskSchema),
    target: v.optional(targetSchema),
    /** It takes the place of `target`, but is no part of the hash, so the hand-ins that were made stay valid. */
    newTarget: v.optional(targetSchema),
    /** Marks the target as a par: the lowest cost that the rules allow, or the lowest that is known. */
    par: v.optional(v.picklist(["optimal", "best-known"])),
    goals: v.optional(v.pipe(v.array(goalSchema), v.maxLength(mostItems)), []),
    previews: v.optional(v.boolean(), true),
    searches: v.optional(v.boolean(), true),
    /** The page's settings at the start, by their names in a link. */
    settings: v.optional(v.record(v.string(), v.string())),
    hints: v.optional(v.pipe(v.array(prose), v.maxLength(mostItems, `There may be ${mostItems} hints at most.`)), []),
    explanation: v.optional(prose, ""),
    solution: v.optional(v.strictObject(attemptEntries)),
    /** Facts by which the tests check a lesson's text. Nothing else reads them. */
    checks: v.optional(v.unknown()),
  }),
  v.check(({ target, goals }) => target !== undefined || goals.length > 0, "Give the assignment a target."),
  v.check(
    ({ goals, pass, solution }) =>
      goals.every(({ kind }) =>
        kind === "reference" ? !!(pass && solution?.code) : kind !== "counterexample" || !!pass,
      ),
    "A goal is about a pass, but the assignment has no 'pass', or no solution to compare with.",
  ),
  v.transform(({ checks: _checks, ...assignment }) => ({
    ...assignment,
    version: assignmentVersion,
    ...(assignment.version === 1 && { engine: firstRelease }),
  })),
);

export type Assignment = v.InferOutput<typeof assignmentSchema>;
export type AssignmentRules = v.InferOutput<typeof rulesSchema>;

export const toAssignment = (value: unknown): Assignment => checked(assignmentSchema, value);
export const toRules = (value: unknown): AssignmentRules => checked(rulesSchema, value);

/** From its file, or from any text that holds its link. */
export function readAssignment(data: string | Uint8Array): Assignment {
  return readDocument("assignment", assignmentSchema, documentIn("assignment", data));
}

/**
 * The fragment of the assignment's link. A bundled program is also named outside the token, so that the page starts to
 * load it at once.
 */
export function assignmentLink(assignment: Assignment): string {
  const { program, reward } = assignment;
  const start = program.benchmark && !assignment.pass ? { ...choiceOf(program), reward } : {};
  return writeLink({ ...start, passes: "", extras: { assignment: writeToken(assignment) } });
}

export const fileOfPass = ({ name }: PassTask): string => `${name}.pass.js`;

/** The steps of every attempt at a pass. Another `name` runs another pass in its place. */
export const stepsOfPass = (task: PassTask, name = task.name): string[] => [...task.before, `pass<${name}>`];

export function rewardOf({ reward }: AssignmentRules): RewardInfo {
  return catalog.rewards.find(({ name }) => name === reward) as RewardInfo;
}

/** The highest cost that passes. */
export function targetOf({ target, newTarget }: Assignment): number | undefined {
  return newTarget ?? target;
}

export function withNewTarget(assignment: Assignment, newTarget: number): Assignment {
  return toAssignment({ ...assignment, newTarget });
}

/** If a correction since the assignment was set may have changed its costs, a sentence that says which. */
export function whyCostsMoved(assignment: Assignment): string | undefined {
  return whyFigureMoved(assignment, { choice: choiceOf(assignment.program), reward: assignment.reward });
}

function withSortedKeys(_key: string, value: unknown): unknown {
  const isRecord = typeof value === "object" && value !== null && !Array.isArray(value);
  return isRecord ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/** Equal for equal values, in whatever order their fields were written. */
export function spellingOf(value: object): string {
  return JSON.stringify(value, withSortedKeys);
}

/**
 * The hash by which a hand-in names its assignment. It leaves out the instructions and hints, so that correcting a
 * sentence does not invalidate anybody's work.
 */
export function hashOfAssignment(assignment: Assignment): string {
  const { title, reward, passes, stepLimit, target, goals, previews, searches } = assignment;
  const program = identityOf(choiceOf(assignment.program));
  const { name, before, programs = [] } = assignment.pass ?? {};
  const pass = name && { name, before, programs: programs.map((each) => identityOf(choiceOf(each))) };
  const bound = { title, program, reward, passes, stepLimit, target, goals, previews, searches, pass };
  return hashOf(spellingOf(bound)).slice(0, hashDigits);
}
