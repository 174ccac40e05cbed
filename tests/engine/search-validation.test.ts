// Searches on programs that run: their results are validated, and they can optimise for speed.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { catalog, holdRuns, make, search, validate } from "phasewalk";
import { expect, onTestFinished, test } from "vitest";
import { phasewalk } from "../support/cli.ts";
import { c, overflow, sorting, squares } from "../support/programs.ts";

const short = { algorithm: "greedy", actions: "mem2reg,instcombine", workers: 1 };

test("the best sequence is run before it is final, unless that is turned off", async () => {
  const phases: string[] = [];
  const { validation } = await search({ ...short, program: squares, onProgress: ({ phase }) => phases.push(phase) });
  expect([validation.status, phases.at(-1)]).toEqual(["passed", "validating"]);
  expect(await search({ ...short, program: squares, validate: false })).not.toHaveProperty("validation");
});

test("a mismatch is bisected to its step", async () => {
  const { best, validation } = await search({ ...short, program: overflow });
  const step = best.actions.indexOf("instcombine") + 1;
  expect(validation).toMatchObject({ status: "failed", culprit: { step, action: "instcombine" } });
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
  for (const part of readdirSync("core/search/library")) {
    expect(readFileSync(join("core/search/library", part), "utf8")).not.toMatch(/(newgvn|attributor)[ "]/);
  }
});

test("a program that cannot run, or may not yet, is not checked", async () => {
  const held = { program: c("int main(void) { int x = 9; return x; }") };
  holdRuns(held);
  for (const [choice, reason] of [
    [held, "came in a link"],
    [{ program: c("int twice(int x) { return 2 * x; }") }, "no main function"],
    [{ benchmark: "gcd", target: "x86-64" }, "is for x86_64"],
  ] as const) {
    const { validation } = await search({ ...short, ...choice });
    expect(validation).toMatchObject({ status: "not-checked", summary: expect.stringContaining(reason) });
  }
});

test("the command prints the verdict, and fails on a mismatch", () => {
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "main.c");
  writeFileSync(path, overflow.data);
  const flags = ["--algorithm=greedy", `--actions=${short.actions}`, "--workers=1"];
  expect(phasewalk("search", path, ...flags)).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Validation: Failed\. .* step \d, instcombine\.\nLine 2 of standard output/),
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
