// Searches on programs that run: their results are validated, and they can optimise for speed.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { catalog, holdRuns, make, search, validate } from "phasewalk";
import { expect, onTestFinished, test } from "vitest";
import { phasewalk } from "../../support/cli.ts";
import { c, overflow, sorting, squares } from "../../support/programs.ts";

const short = { algorithm: "greedy", actions: "mem2reg,instcombine", workers: 1 };

test("the best sequence is run before it is final, unless that is turned off", async () => {
  const phases: string[] = [];
  const { validation } = await search({ ...short, program: squares, onProgress: ({ phase }) => phases.push(phase) });
  expect([validation.status, phases.at(-1)]).toEqual(["passed", "validating"]);
  expect(await search({ ...short, program: squares, validate: false })).not.toHaveProperty("validation");
});

test("an answer whose main runs differently is dropped, and the search is made again", async () => {
  const { best, validation, rejected } = await search({ ...short, program: overflow });
  expect([best.actions, validation.status]).toEqual([["mem2reg"], "passed"]);
  expect(rejected).toMatchObject([{ culprit: "instcombine", reason: expect.stringContaining("Line 2") }]);
});

test("auto does not gain by newgvn's fault, which validation finds", async () => {
  const before = "sroa early-cse-memssa simplifycfg-late load-store-vectorizer memcpyopt instcombine inline";
  const steps = `${before} early-cse-memssa ipsccp dse simplifycfg-late jump-threading`;
  const { culprit } = await validate({ program: sorting, actions: `${steps} newgvn` });
  expect(culprit).toEqual({ step: 13, action: "newgvn" });
  expect((await validate({ program: sorting, actions: `${steps} dce newgvn` })).status).toBe("passed");

  const { best, validation } = await search({ program: sorting, evaluations: 40 });
  expect([best.actions.includes("newgvn"), validation.status]).toEqual([false, "passed"]);
});

test("auto takes neither pass that is known to make wrong code", () => {
  const faulty = catalog.actions.filter(({ name }) => name === "newgvn" || name === "attributor");
  expect(faulty.map(({ changesMeaning }) => changesMeaning)).toEqual([true, true]);
  for (const part of readdirSync("core/search/algorithms/evolve/library")) {
    expect(readFileSync(join("core/search/algorithms/evolve/library", part), "utf8")).not.toMatch(
      /(newgvn|attributor)[ "]/,
    );
  }
});

test("a program that cannot be linked and run, or may not yet, is checked in the interpreter alone", async () => {
  const held = { program: c("int main(void) { int x = 9; return x; }") };
  holdRuns(held);
  const library = { program: c("int twice(int x) { return 2 * x; }") };
  for (const choice of [held, library, { benchmark: "gcd", target: "x86-64" }, { benchmark: "gcd", run: false }]) {
    const { validation } = await search({ ...short, ...choice });
    expect(validation).toMatchObject({ status: "passed", coverage: 1 });
    expect(validation.summary).not.toContain("Linked and run");
  }
});

test("the command prints the verdict, and what it rejected", () => {
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "main.c");
  writeFileSync(path, overflow.data);
  const flags = ["--algorithm=greedy", `--actions=${short.actions}`, "--workers=1"];
  expect(phasewalk("search", path, ...flags)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/Rejected: \d+, for instcombine\. Line 2 of standard output.*\nValidation: Passed/),
  });
  const { status, stdout } = phasewalk("search", "gcd", ...flags, "--no-validate", "--json");
  expect([status, JSON.parse(stdout).validation]).toEqual([0, undefined]);
});

test.each([
  ["auto", "ExecutedInstructionCountO3"],
  ["greedy", "ExecutedInstructionCount"],
  ["random", "ExecutedInstructionCountNorm"],
  ["tabular-q", "ExecutedInstructionCountOz"],
])("%s lowers the instructions executed, by %s", async (algorithm, reward) => {
  const options = { algorithm, reward, actions: "mem2reg,inline,simplifycfg", evaluations: 30, workers: 2 };
  const { best, baselines, validation } = await search({ program: squares, ...options });
  const env = await make("llvm-v0", { program: squares, rewardSpace: reward });
  await env.reset();
  await env.multistep(best.actions);
  expect([best.cost, validation.status]).toEqual([await env.observe("ExecutedInstructionCount"), "passed"]);
  expect(best.reward).toBeCloseTo(env.episodeReward, 9);
  expect(best.cost).toBeLessThan(baselines.O0 / 2);
  await env.close();
});

test("auto is never slower than -O3", async () => {
  const { best, baselines } = await search({ benchmark: "gcd", reward: "ExecutedInstructionCountO3", evaluations: 2 });
  expect(best.cost).toBeLessThanOrEqual(baselines.O3);
});
