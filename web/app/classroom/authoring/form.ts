// The assignment that a teacher is writing, as typed. draft.ts keeps it.
import { currentVersions, type ProgramChoice, parseSequence } from "phasewalk";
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
import { readNumber } from "../../../classroom/measures.ts";
import { storeProgram } from "../../../classroom/program.ts";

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
  /** These come only from a lesson or a file. */
  goals: v.optional(v.array(goalSchema), []),
  settings: v.optional(v.record(v.string(), v.string())),
});

export type Form = v.InferOutput<typeof formSchema>;

export const blankForm: Form = v.parse(formSchema, { version });

export const readForm = (json: string): Form => v.parse(formSchema, JSON.parse(json));

export function hasText({ title, instructions, passes, target, hints, explanation }: Form): boolean {
  return (title + instructions + passes + target + hints + explanation).trim() !== "";
}

/** What was typed, as Markdown. */
export function textOf({ title, instructions, passes, stepLimit, target, hints, explanation }: Form): string {
  const parts = {
    Instructions: instructions,
    "Allowed passes": passes,
    "Step limit": stepLimit,
    Target: target,
    Hints: hints,
    Explanation: explanation,
  };
  const sections = Object.entries(parts).map(([heading, text]) => `\n## ${heading}\n\n${text}\n`);
  return `# ${title}\n${sections.join("")}`;
}

export function formOf(assignment: Assignment): Form {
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
  return { version, title, instructions, ...typed, previews, searches, explanation, goals, settings };
}

export async function rulesOf(
  { passes, stepLimit }: Form,
  choice: ProgramChoice,
  reward: string,
): Promise<AssignmentRules> {
  const allowed = [...new Set(await parseSequence(passes))];
  return toRules({
    program: storeProgram(choice),
    reward,
    ...(allowed.length > 0 && { passes: allowed }),
    ...(stepLimit.trim() && { stepLimit: readNumber(stepLimit) }),
  });
}

/** `optimum` is the least cost that the rules allow, if that has been proved. */
export function assignmentOf(typed: Form, rules: AssignmentRules, optimum: number | undefined): Assignment {
  const { title, instructions, target, previews, searches, hints, explanation, goals, settings } = typed;
  return toAssignment({
    phasewalk: "assignment",
    version: assignmentVersion,
    ...currentVersions,
    title,
    instructions,
    ...rules,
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
