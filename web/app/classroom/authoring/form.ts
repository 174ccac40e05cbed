// The assignment that a teacher is writing, as typed. draft.ts keeps it.
import { currentVersions, filesOf, isPassFile, type ProgramChoice, parseSequence } from "phasewalk";
import * as v from "valibot";
import {
  type Assignment,
  type AssignmentRules,
  targetOf,
  toAssignment,
  toRules,
} from "../../../classroom/assignment.ts";
import { assignmentVersion } from "../../../classroom/documents.ts";
import { goalSchema } from "../../../classroom/goals.ts";
import { type Hidden, makeMarkingFile } from "../../../classroom/marking-file.ts";
import { readNumber } from "../../../classroom/measures.ts";
import { programSchema, type StoredProgram, storeProgram } from "../../../classroom/program.ts";

const version = 1;

const formSchema = v.object({
  version: v.literal(version),
  title: v.optional(v.string(), ""),
  instructions: v.optional(v.string(), ""),
  passes: v.optional(v.string(), ""),
  stepLimit: v.optional(v.string(), "5"),
  target: v.optional(v.string(), ""),
  previews: v.optional(v.boolean(), true),
  searches: v.optional(v.boolean(), true),
  hints: v.optional(v.string(), ""),
  explanation: v.optional(v.string(), ""),
  /** It is there if the assignment asks for a pass. Lists of steps and of bundled programs are as typed. */
  pass: v.optional(
    v.object({
      name: v.string(),
      start: v.string(),
      before: v.string(),
      visible: v.string(),
      hidden: v.string(),
      hiddenTarget: v.string(),
      /** Programs of the teacher's own, a file each. */
      visibleFiles: v.array(programSchema),
      hiddenFiles: v.array(programSchema),
      rival: v.optional(v.string()),
      /** Only a lesson has one. Its goals compare with it. */
      solution: v.optional(v.string()),
    }),
  ),
  /** These come only from a lesson or a file. */
  goals: v.optional(v.array(goalSchema), []),
  settings: v.optional(v.record(v.string(), v.string())),
});

export type Form = v.InferOutput<typeof formSchema>;

export type PassForm = NonNullable<Form["pass"]>;

export const blankForm: Form = v.parse(formSchema, { version });

export const readForm = (json: string): Form => v.parse(formSchema, JSON.parse(json));

export function hasText({ title, instructions, passes, target, hints, explanation, pass }: Form): boolean {
  return pass !== undefined || (title + instructions + passes + target + hints + explanation).trim() !== "";
}

/** What was typed, as Markdown. */
export function textOf({ title, instructions, passes, stepLimit, target, hints, explanation, pass }: Form): string {
  const parts = {
    Instructions: instructions,
    "Allowed passes": passes,
    "Step limit": stepLimit,
    Target: target,
    Hints: hints,
    Explanation: explanation,
    ...(pass && { "Starting code": pass.start, "Visible programs": pass.visible, "Hidden programs": pass.hidden }),
  };
  const sections = Object.entries(parts).map(([heading, text]) => `\n## ${heading}\n\n${text}\n`);
  return `# ${title}\n${sections.join("")}`;
}

/** Bundled programs without options can be typed by name. */
function asTyped(programs: StoredProgram[]): [names: string, others: StoredProgram[]] {
  const isPlain = (program: StoredProgram): boolean => Object.keys(program).join() === "benchmark";
  return [
    programs
      .filter(isPlain)
      .map(({ benchmark }) => benchmark)
      .join(", "),
    programs.filter((program) => !isPlain(program)),
  ];
}

function passFormOf({ pass, solution }: Assignment, secret: Hidden | undefined): PassForm | undefined {
  if (!pass) return undefined;
  const [[visible, visibleFiles], [hidden, hiddenFiles]] = [asTyped(pass.programs), asTyped(secret?.programs ?? [])];
  const { name, start, rival } = pass;
  const lists = { before: pass.before.join(", "), visible, visibleFiles, hidden, hiddenFiles };
  return { name, start, rival, ...lists, hiddenTarget: String(secret?.target ?? ""), solution: solution?.code };
}

export function formOf(assignment: Assignment, hidden?: Hidden): Form {
  const {
    title,
    instructions,
    passes = [],
    stepLimit,
    previews,
    searches,
    hints,
    explanation,
    goals,
    settings,
  } = assignment;
  const typed = {
    passes: passes.join(", "),
    stepLimit: String(stepLimit),
    target: String(targetOf(assignment) ?? ""),
    hints: hints.join("\n\n"),
  };
  return {
    version,
    title,
    instructions,
    ...typed,
    previews,
    searches,
    explanation,
    goals,
    settings,
    pass: passFormOf(assignment, hidden),
  };
}

/** The rules of an assignment, and the steps that come before a student's pass. */
export async function rulesOf(
  typed: Form,
  choice: ProgramChoice,
  reward: string,
): Promise<AssignmentRules & { before: string[] }> {
  const { passes, stepLimit } = typed.pass ? blankForm : typed;
  const allowed = [...new Set(await parseSequence(passes))];
  // The teacher's own pass is the answer, so it must not travel with the program.
  const program = typed.pass && choice.program && filesOf(choice.program).filter((file) => !isPassFile(file));
  const rules = toRules({
    program: storeProgram(program ? { ...choice, program } : choice),
    reward,
    ...(allowed.length > 0 && { passes: allowed }),
    ...(stepLimit.trim() && { stepLimit: readNumber(stepLimit) }),
  });
  return { ...rules, before: await parseSequence(typed.pass?.before ?? "") };
}

function programsIn(names: string, files: StoredProgram[]): StoredProgram[] {
  const typed = names.match(/[^\s,;]+/g) ?? [];
  return [...typed.map((name) => ({ benchmark: name.replace(/\.c(pp)?$/i, "") })), ...files];
}

/** Nothing unless the form has hidden programs. It throws if they are not valid. */
export function hiddenIn({ pass }: Form, assignment: Assignment): Hidden | undefined {
  const programs = pass ? programsIn(pass.hidden, pass.hiddenFiles) : [];
  if (!pass || programs.length === 0) return undefined;
  return makeMarkingFile(assignment, {
    programs,
    ...(pass.hiddenTarget.trim() && { target: readNumber(pass.hiddenTarget) }),
  }).hidden;
}

/** `optimum` is the least cost that the rules allow, if that has been proved. */
export function assignmentOf(
  typed: Form,
  { before, ...rules }: Awaited<ReturnType<typeof rulesOf>>,
  optimum?: number,
): Assignment {
  const { title, instructions, target, previews, searches, hints, explanation, goals, settings, pass } = typed;
  const needsSolution = pass?.solution !== undefined && goals.some(({ kind }) => kind === "reference");
  return toAssignment({
    phasewalk: "assignment",
    version: assignmentVersion,
    ...currentVersions,
    title,
    instructions,
    ...rules,
    ...(pass && {
      pass: {
        name: pass.name.trim(),
        start: pass.start,
        before,
        programs: programsIn(pass.visible, pass.visibleFiles),
        rival: pass.rival,
      },
    }),
    ...(needsSolution && { solution: { passes: [], code: pass.solution } }),
    ...(target.trim() && { target: readNumber(target) }),
    ...(readNumber(target) === optimum && { par: "optimal" }),
    goals,
    previews,
    searches,
    settings,
    hints: hints.split(/\n\s*\n/).filter((hint) => hint.trim() !== ""),
    explanation,
  });
}
