// Checks an attempt against an assignment. The student's page and the teacher's marking both call this.
import { catalog, type Environment, PhasewalkError, parseSequence, validate } from "phasewalk";
import { type Assignment, type AssignmentRules, rewardOf, targetOf } from "./assignment.ts";
import { oneLine } from "./documents.ts";
import { type Attempt, type Bench, checkGoal, type Goal, type GoalOutcome } from "./goals.ts";
import { measure, spelt } from "./measures.ts";

export interface Verdict {
  /** The count that the reward measures, and the reward of all the steps. */
  cost: number;
  reward: number;
  /** In the order of `goalsOf`. */
  goals: GoalOutcome[];
  passed: boolean;
  /** For a pass: why it does not count, if it fails or makes wrong code on any program. */
  fault?: string | undefined;
  /** For a pass: its cost on the hidden programs. `cost` is that on the others. */
  hiddenCost?: number;
}

/** The target is a goal like the others, and comes last. */
export function goalsOf(assignment: Assignment): Goal[] {
  const { goals, newTarget } = assignment;
  const [target, par] = [targetOf(assignment), newTarget === undefined && assignment.par];
  if (target === undefined) return goals;
  const { cost, unit } = rewardOf(assignment);
  const text = `${par ? "Make par:" : "Get down to"} ${spelt(target)} ${unit}${par === "optimal" ? "" : " or fewer"}${assignment.pass?.programs.length ? ", over all the programs" : ""}.`;
  return [...goals, { kind: "count", text, measure: cost, atMost: target }];
}

export function passesOf({ passes }: AssignmentRules): string[] {
  return (
    passes ??
    catalog.actions.filter(({ changesMeaning, unsteady }) => !changesMeaning && !unsteady).map(({ name }) => name)
  );
}

/**
 * Says which rule the steps break, if any. `steps` are as `parseSequence` spells them. A pipeline is allowed only if it
 * is listed, or else one step could hold any number of passes.
 */
export async function brokenRule(rules: AssignmentRules, steps: string[]): Promise<string | undefined> {
  const allowed = await parseSequence(passesOf(rules));
  const index = steps.findIndex((step) => !allowed.includes(step));
  if (index >= 0) return `Step ${index + 1}, ${oneLine(String(steps[index]), 60)}, is not an allowed pass.`;
  if (steps.length > rules.stepLimit) return `It takes ${steps.length} steps, and the limit is ${rules.stepLimit}.`;
  return undefined;
}

/** Says how the steps change what the program does, if the checker finds that they do. */
export async function findWrongCode({ program }: Environment, steps: string[]): Promise<string | undefined> {
  const { culprit, errors } = await validate({ program, actions: steps, run: false });
  return culprit && `Step ${culprit.step}, ${culprit.action}, changes what the program does. ${errors.join(" ")}`;
}

/** Judges an attempt that breaks no rule. Rejects if one of its steps fails, or makes wrong code. */
export async function judge(assignment: Assignment, attempt: Attempt, bench: Bench): Promise<Verdict> {
  const env = await bench.after(attempt.passes);
  const wrong = await findWrongCode(env, attempt.passes);
  if (wrong) throw new PhasewalkError(wrong, "step");
  const cost = await measure(env, rewardOf(assignment).cost);
  const goals: GoalOutcome[] = [];
  for (const goal of goalsOf(assignment)) goals.push(await checkGoal(goal, attempt, bench));
  return { cost, reward: env.episodeReward ?? 0, goals, passed: goals.every(({ met }) => met) };
}
