// The step policy's answers. It was trained on none of the bundled programs.
import { catalog, make, search } from "phasewalk";
import { expect, test } from "vitest";
import { fitLinear } from "../../../web/training/library/step-policy.ts";

const suggest = (options) => search({ algorithm: "suggest", run: false, ...options });

test.each(["any", "passes"])("as %s, it takes ten evaluations, is never above -Oz, and is checked", async (form) => {
  const answers = new Set();
  const programs = catalog.benchmarks.filter((_, index) => index % 3 === 1);
  let wins = 0;
  for (const { name: benchmark } of programs) {
    const { best, baselines, evaluations, validation } = await suggest({ benchmark, form });
    expect([evaluations, validation.status, best.verified]).toEqual([10, "passed", true]);
    expect(best.cost).toBeLessThanOrEqual(baselines.Oz);
    if (form === "passes" && best.cost < baselines.Oz) expect(best.pipeline).not.toBeNull();
    wins += best.cost < baselines.Oz;
    answers.add(best.actions.join());
  }
  expect(wins).toBeGreaterThanOrEqual(programs.length / 2);
  expect(answers.size).toBeGreaterThan(2);
});

test("it keeps to its evaluations, and to named actions", async () => {
  expect((await suggest({ benchmark: "qsort", evaluations: 1 })).evaluations).toBe(1);
  const { best } = await suggest({ benchmark: "qsort", actions: "sroa,instcombine" });
  expect(new Set(best.actions)).toEqual(new Set(["sroa", "instcombine"]));
});

test("for bytes, it gives a recipe of that size", async () => {
  const choice = { benchmark: "dijkstra", target: "thumb" };
  const { best, baselines, evaluations } = await suggest({ ...choice, reward: "CodeSizeOz" });
  expect(evaluations).toBeLessThanOrEqual(10);
  expect(best.cost).toBeLessThan(baselines.Oz);
  const env = await make("llvm-v0", { ...choice, minsize: true, observationSpace: "CodeSizeBytes" });
  await env.reset();
  expect((await env.multistep(best.actions)).observation).toBe(best.cost);
});

test("the policy's fit finds a linear rule", () => {
  const rows = Array.from({ length: 2000 }, (_, at) => [at % 7, at % 11, 1]);
  const weights = fitLinear(
    rows,
    rows.map(([a, b]) => 2 * a - b + 3),
  );
  expect(weights).toEqual([2, -1, 3].map((weight) => expect.closeTo(weight, 2)));
});
