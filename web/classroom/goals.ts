// The kinds of goal, a row each: what its JSON holds, what a student types for it, and how the engine checks it.
// The page and marking read this table, so a new kind needs nothing else.
import {
  catalog,
  type Environment,
  type ExploreResult,
  type PhasewalkError,
  readDecisions,
  replayDecisions,
  type SearchResult,
  stepThrough,
  watchStep,
} from "phasewalk";
import * as v from "valibot";
import { measure, measureSchema, readNumber, spelt } from "./measures.ts";
import { differenceInNotes, differenceInOutput } from "./pass-reports.ts";

export type SearchSettings = Record<string, string | number>;

/** The engine, open on an assignment's program. */
export interface Bench {
  /** An environment that has taken the steps. Rejects if a step fails. The bench owns the environment. */
  after(steps: string[]): Promise<Environment>;
  /**
   * Runs a search, and may stop it once it is past `evaluations`. Resolves to undefined if the student has yet to start
   * it.
   */
  search(algorithm: string, options: SearchSettings, evaluations: number): Promise<SearchResult | undefined>;
}

export interface Attempt {
  passes: string[];
  /** What was typed, by the keys of the goals' fields. */
  answers: Record<string, string>;
  /** The student's pass, if the assignment asks for one. */
  code?: string | undefined;
}

/** The attempt alone, out of a hand-in or a mark that holds one. */
export const attemptIn = ({ passes, answers, code }: Attempt): Attempt => ({
  passes,
  answers,
  ...(code !== undefined && { code }),
});

export interface GoalField {
  /** Such as `answer.loads` or `explore.topn`: the name of the page's setting that holds it. */
  key: string;
  label: string;
  start: string;
}

export interface GoalOutcome {
  met: boolean;
  /** Where the attempt stands, in a few words. */
  detail: string;
}

function goalKind<const Kind extends string, const Entries extends v.ObjectEntries>(kind: Kind, entries: Entries) {
  return v.strictObject({ kind: v.literal(kind), text: v.pipe(v.string(), v.nonEmpty()), ...entries });
}

const word = v.pipe(v.string(), v.regex(/^[a-z][\w-]*$/i));

const count = goalKind("count", {
  measure: measureSchema,
  atLeast: v.optional(v.number()),
  atMost: v.optional(v.number()),
});
const code = goalKind("code", { has: v.optional(v.string()), lacks: v.optional(v.string()) });
const question = goalKind("question", { name: word, measure: measureSchema, after: v.optional(v.array(v.string())) });
const search = goalKind("search", {
  /** These end by themselves, and give the same answer every time. */
  algorithm: v.picklist(["explore", "greedy", "tabular-q"]),
  options: v.record(word, v.union([v.string(), v.number()])),
  choose: v.array(v.strictObject({ option: word, label: v.string(), start: v.number() })),
  atMost: v.number(),
  evaluations: v.pipe(v.number(), v.maxValue(100_000)),
  /** An exploration must also run out of new states. */
  complete: v.optional(v.boolean()),
});

/** The cost of an MLGO problem after the student's decisions, with LLVM's heuristic making the rest. */
const decisions = goalKind("decisions", { problem: v.picklist(["inlining", "regalloc"]), atMost: v.number() });

/** On each of the assignment's programs, the pass prints or notes what the solution does, or gets a measure as low. */
const reference = goalKind("reference", { compare: v.union([v.picklist(["output", "notes"]), measureSchema]) });
/** The student types arguments for which the assignment's starting pass changes what a function does. */
const counterexample = goalKind("counterexample", { function: v.string() });

export type SearchGoal = v.InferOutput<typeof search>;

function unfitOption({ algorithm, options, choose }: SearchGoal): string | undefined {
  const known = catalog.algorithms.find(({ name }) => name === algorithm)?.options.map(({ name }) => name) ?? [];
  const given = [...Object.keys(options), ...choose.map(({ option }) => option)];
  return given.find((name) => !known.includes(name) || name === "seconds" || name === "reward");
}

export const goalSchema = v.pipe(
  v.variant("kind", [count, code, question, search, decisions, reference, counterexample]),
  v.check(
    (goal) =>
      goal.kind === "count"
        ? "atLeast" in goal || "atMost" in goal
        : goal.kind !== "code" || !!(goal.has || goal.lacks),
    ({ input }) => `The goal '${input.text}' asks for nothing.`,
  ),
  v.check(
    (goal) => goal.kind !== "search" || !unfitOption(goal),
    ({ input }) => `A goal's search cannot take the option '${unfitOption(input as SearchGoal)}'.`,
  ),
);

export type Goal = v.InferOutput<typeof goalSchema>;

interface GoalRow<This extends Goal> {
  fields?(goal: This): GoalField[];
  check(goal: This, attempt: Attempt, bench: Bench): Promise<GoalOutcome>;
}

/** All the options of a goal's search, or nothing until each that is left to the student is a number. */
export function searchSettingsOf(goal: SearchGoal, { answers }: Pick<Attempt, "answers">): SearchSettings | undefined {
  const chosen = goal.choose.map(({ option }) => [option, readNumber(answers[`${goal.algorithm}.${option}`])] as const);
  if (!chosen.every(([, value]) => Number.isFinite(value))) return undefined;
  return { ...goal.options, ...Object.fromEntries(chosen) };
}

function ranOutOfStates({ depths = [], stopped }: Partial<ExploreResult>): boolean {
  return !stopped && depths.at(-1)?.unpruned === 0 && depths.every(({ dropped }) => dropped === 0);
}

/** An answer that the engine refuses is a wrong answer. A download that broke off, or a dead worker, is not. */
function unmetUnlessBroken(error: PhasewalkError): GoalOutcome {
  if (error.kind === "load" || error.kind === "worker") throw error;
  return { met: false, detail: error.message };
}

/** The names under which a bench for passes has the assignment's own two. No student's pass can have them. */
export const [solutionPass, startPass] = ["_solution", "_start"];

const rows: { [Kind in Goal["kind"]]: GoalRow<Extract<Goal, { kind: Kind }>> } = {
  count: {
    async check(goal, { passes }, bench) {
      const value = await measure(await bench.after(passes), goal.measure);
      return {
        met: value >= (goal.atLeast ?? value) && value <= (goal.atMost ?? value),
        detail: `now ${spelt(value)}`,
      };
    },
  },
  code: {
    async check({ has, lacks }, { passes }, bench) {
      const ir = String(await (await bench.after(passes)).observe("NamedIr"));
      return { met: ir.includes(has ?? "") && !(lacks && ir.includes(lacks)), detail: "" };
    },
  },
  question: {
    fields: ({ name }) => [{ key: `answer.${name}`, label: "Your answer", start: "" }],
    async check(goal, { answers }, bench) {
      const typed = answers[`answer.${goal.name}`]?.trim();
      if (!typed) return { met: false, detail: "not answered" };
      if (Number.isNaN(readNumber(typed))) return { met: false, detail: "answer in digits" };
      const met = readNumber(typed) === (await measure(await bench.after(goal.after ?? []), goal.measure));
      return { met, detail: met ? "right" : `not ${typed}` };
    },
  },
  search: {
    fields: ({ algorithm, choose }) =>
      choose.map(({ option, label, start }) => ({ key: `${algorithm}.${option}`, label, start: String(start) })),
    async check(goal, attempt, bench) {
      const options = searchSettingsOf(goal, attempt);
      if (!options) return { met: false, detail: "each setting takes a number" };
      const result = await bench.search(goal.algorithm, options, goal.evaluations);
      if (!result) return { met: false, detail: "not yet run with these settings" };
      const { best, evaluations, stopped } = result;
      if (evaluations > goal.evaluations) return { met: false, detail: `over ${spelt(goal.evaluations)} evaluations` };
      if (stopped) return { met: false, detail: "stopped before its end" };
      const isCut = goal.complete === true && !ranOutOfStates(result);
      const found = `found ${spelt(best.cost)} in ${spelt(evaluations)} evaluations`;
      return { met: best.cost <= goal.atMost && !isCut, detail: isCut ? `${found}, with states left to try` : found };
    },
  },
  decisions: {
    fields: ({ problem }) => [{ key: `${problem}.decisions`, label: "Your decisions", start: "" }],
    async check({ problem, atMost }, { answers }, bench) {
      const made = readDecisions(answers[`${problem}.decisions`] ?? "");
      if (!made) return { met: false, detail: "decisions are numbers, with commas between them" };
      const { program } = await bench.after([]);
      return replayDecisions({ program, problem, decisions: made }).then(
        ({ cost }) => ({ met: cost <= atMost, detail: `now ${spelt(Math.round(10 * cost) / 10)}` }),
        unmetUnlessBroken,
      );
    },
  },
  reference: {
    async check({ compare }, { passes }, bench) {
      const theirs = passes.with(-1, `pass<${solutionPass}>`);
      if (compare === "output" || compare === "notes") {
        const { program } = await bench.after([]);
        const watch = (steps: string[]) => watchStep({ program, before: steps.slice(0, -1), step: steps.at(-1) ?? "" });
        const detail = (compare === "output" ? differenceInOutput : differenceInNotes)(
          await watch(passes),
          await watch(theirs),
        );
        return { met: !detail, detail };
      }
      const [own, wanted] = [
        await measure(await bench.after(passes), compare),
        await measure(await bench.after(theirs), compare),
      ];
      return {
        met: own <= wanted,
        detail: own <= wanted ? "" : `${spelt(own - wanted)} more can go`,
      };
    },
  },
  counterexample: {
    fields: () => [{ key: "answer.arguments", label: "The input", start: "" }],
    async check(goal, { passes, answers }, bench) {
      const typed = answers["answer.arguments"]?.trim().replaceAll("−", "-");
      if (!typed) return { met: false, detail: "not answered" };
      const { program } = await bench.after([]);
      const options = { before: passes.slice(0, -1), step: `pass<${startPass}>`, function: goal.function };
      return stepThrough({ program, ...options, arguments: typed.split(",") }).then(
        ({ before, after, differs }) => ({
          met: differs,
          detail: differs
            ? `it ${before.ending}, but after the starting pass it ${after?.ending}`
            : `it ${before.ending} both before and after`,
        }),
        unmetUnlessBroken,
      );
    },
  },
};

const rowOf = (goal: Goal): GoalRow<Goal> => rows[goal.kind];

export function fieldsOf(goal: Goal): GoalField[] {
  return rowOf(goal).fields?.(goal) ?? [];
}

export function checkGoal(goal: Goal, attempt: Attempt, bench: Bench): Promise<GoalOutcome> {
  return rowOf(goal).check(goal, attempt, bench);
}
