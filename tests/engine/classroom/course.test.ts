// The course is true. Each lesson's `checks` lists wrong answers, and the claims that its text makes:
// the words that make one, and what the engine must find. No number or code may stand in a text unchecked.
import { readFileSync } from "node:fs";
import { type ExploreResult, type ProblemName, readBenchmarkSource, replayDecisions } from "phasewalk";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Assignment, toAssignment } from "../../../web/classroom/assignment.ts";
import { ReplayBench } from "../../../web/classroom/bench.ts";
import { brokenRule, judge, passesOf } from "../../../web/classroom/check.ts";
import { challenges, lessons } from "../../../web/classroom/course/index.ts";
import { type Attempt, fieldsOf } from "../../../web/classroom/goals.ts";
import { measure } from "../../../web/classroom/measures.ts";

interface Claim {
  says: string;
  /** Steps, and then what holds of their state, or of the last of them. */
  after?: string;
  measure?: string;
  is?: number;
  has?: string;
  times?: number;
  lacks?: string;
  changes?: boolean;
  /** Or a search, and figures of its result. */
  search?: { algorithm: string } & Record<string, string | number>;
  /** Or decisions in an MLGO problem, and figures of that compilation. */
  replay?: { problem: ProblemName; decisions: number[] };
  finds?: Record<string, number | string>;
}

interface Checks {
  wrong: Partial<Attempt>[];
  claims: Claim[];
}

const fencedCode = /```(\w+) ?(.*)\n([^`]*)\n```/g;
const viewIds = readFileSync(new URL("../../../web/app/panels/table.ts", import.meta.url), "utf8").match(
  /(?<=id: ")\w+/g,
);

const stepsIn = (text = ""): string[] => text.split(",").filter(Boolean);

/** Those that stand by themselves, and not within a name such as -O3 or a span of code. */
function numbersIn(text: string): number[] {
  const prose = text.replace(fencedCode, "").replace(/`[^`]*`/g, "");
  return (prose.match(/(?<![\w-])\d+(?:,\d{3})*/g) ?? []).map((digits) => Number(digits.replaceAll(",", "")));
}

function valuesIn(data: unknown): unknown[] {
  return typeof data === "object" && data !== null ? Object.values(data).flatMap(valuesIn) : [data];
}

function figuresOf({ best, evaluations, states, depths, statistics, table }: ExploreResult) {
  const sequences = Object.values(statistics?.at(-1)?.counts ?? {}).reduce((sum, count) => sum + count, 0);
  return { cost: best.cost, evaluations, states, depths: depths?.length, sequences, entries: table?.entries.length };
}

test("there are at least ten lessons, each with hints and an explanation", () => {
  const all = Object.values(lessons).map(toAssignment);
  expect(all.length).toBeGreaterThanOrEqual(10);
  expect(all.filter(({ hints, explanation }) => hints.length < 2 || explanation === "")).toEqual([]);
});

describe.each(Object.entries({ ...lessons, ...challenges }))("%s", (name, file) => {
  const assignment: Assignment = toAssignment(file);
  const { wrong, claims } = (file as { checks: Checks }).checks;
  const text = [assignment.instructions, ...assignment.hints, assignment.explanation].join("\n\n");
  let bench: ReplayBench;
  beforeAll(async () => {
    bench = await ReplayBench.open(assignment);
  });
  afterAll(() => bench.close());

  const irAfter = async (steps?: string) => String(await (await bench.after(stepsIn(steps))).observe("NamedIr"));
  const passes = async ({ passes = [], answers = {} }: Partial<Attempt>): Promise<boolean> =>
    !(await brokenRule(assignment, passes)) && (await judge(assignment, { passes, answers }, bench)).passed;

  test("its solution passes, and neither wrong answers nor doing nothing do", async () => {
    expect(await passes(assignment.solution ?? {})).toBe(true);
    const answers = Object.fromEntries(assignment.goals.flatMap(fieldsOf).map(({ key, start }) => [key, start]));
    expect(wrong.length).toBeGreaterThan(0);
    for (const attempt of [{ answers }, ...wrong]) expect(await passes(attempt), JSON.stringify(attempt)).toBe(false);
  });

  test("the engine bears out each claim", async () => {
    for (const { says, after, search, finds, ...claim } of claims) {
      expect(text).toContain(says);
      if (search) {
        const { algorithm, ...options } = search;
        const result = await bench.search(algorithm, options, Number.POSITIVE_INFINITY);
        expect.soft(figuresOf(result as ExploreResult), says).toMatchObject(finds as object);
      } else if (claim.replay) {
        const { program } = await bench.after([]);
        const { cost, path, next, assembly = {} } = await replayDecisions({ program, ...claim.replay, assembly: true });
        const count = (kind: string) =>
          Object.values(assembly)
            .flat()
            .filter(({ mark }) => mark === kind).length;
        const figures = {
          cost: Math.round(cost),
          decisions: path.length,
          spills: count("spill"),
          reloads: count("reload"),
        };
        expect.soft({ ...figures, next: next?.label, heuristic: next?.heuristic }, says).toMatchObject(finds as object);
      } else if (claim.measure) {
        expect.soft(await measure(await bench.after(stepsIn(after)), claim.measure), says).toBe(claim.is);
      } else if (claim.changes !== undefined) {
        const before = stepsIn(after).slice(0, -1).join();
        expect.soft((await irAfter(after)) !== (await irAfter(before)), says).toBe(claim.changes);
      } else {
        const times = (await irAfter(after)).split(claim.has ?? (claim.lacks as string)).length - 1;
        if (claim.has && !claim.times) expect.soft(times, says).toBeGreaterThan(0);
        else expect.soft(times, says).toBe(claim.times ?? 0);
      }
    }
  });

  test("every number in its text is a claim's or a rule's", () => {
    const phrases = [...new Set(claims.map(({ says }) => says))].sort((a, b) => b.length - a.length);
    for (const phrase of phrases) {
      const values = valuesIn(claims.filter(({ says }) => says === phrase));
      expect(values, phrase).toEqual(expect.arrayContaining(numbersIn(phrase)));
    }
    const unclaimed = phrases.reduce((rest, phrase) => rest.replace(phrase, phrase.replace(/\d/g, "")), text);
    const ruled = numbersIn([unclaimed, ...assignment.goals.map((goal) => goal.text)].join("\n"));
    expect(valuesIn(assignment.goals)).toEqual(expect.arrayContaining(ruled));
  });

  test("the code that it quotes is the program's, and the views that it names exist", async () => {
    const { data: source } = await readBenchmarkSource(assignment.program.benchmark as string);
    // A fence such as ```llvm mem2reg,gvn names the steps after which its lines are found.
    for (const [, language, steps, code = ""] of text.matchAll(fencedCode)) {
      const whole = language === "c" ? source : await irAfter(steps);
      for (const line of code.split("\n")) expect(whole).toContain(line.trim());
    }
    const named = [...(text.match(/(?<=#view=)\w+/g) ?? []), assignment.settings?.view ?? "changes"];
    expect(viewIds).toEqual(expect.arrayContaining(named));
  });

  if (!(name in challenges)) return;
  test("its par is its solution's cost, and optimal if it says so", async () => {
    const { par, target, solution, stepLimit } = assignment;
    expect(par).toBeDefined();
    expect((await judge(assignment, solution as Attempt, bench)).cost).toBe(target);
    if (par !== "optimal") return;
    const options = { actions: passesOf(assignment).join(), episodeLength: stepLimit };
    const proof = await bench.search("explore", options, Number.POSITIVE_INFINITY);
    expect(proof).toMatchObject({ best: { cost: target }, stopped: false, warnings: [] });
  });
});
