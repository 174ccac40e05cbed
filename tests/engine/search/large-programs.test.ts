// Searching a large program through a sample of it, and stopping such a search.
import { evaluateAll, explore, minimise, search } from "phasewalk";
import { expect, test } from "vitest";
import { largeIr } from "../../support/large-ir.ts";

const program = { name: "large.ll", data: await largeIr(21_000) };

test("the answer is found on a sample, and its cost and its check are those of the whole program", async () => {
  const lines: string[] = [];
  const options = { program, reward: "CodeSizeOz", evaluations: 8, onLog: (line) => lines.push(line) };
  const { best, baselines, validation } = await search(options);
  expect(lines[0]).toMatch(/^This program has 2\d,\d{3} instructions/);
  expect(lines.some((line) => line.endsWith("for the sample"))).toBe(true);
  expect(best.cost).toBeLessThan(baselines.Oz);
  expect(await evaluateAll({ program, reward: "CodeSizeOz", sequences: [best.actions] })).toMatchObject([
    { cost: best.cost },
  ]);
  expect([validation.status, best.verified]).toEqual(["passed", true]);
});

test("a reward of the user's own sees only the whole program", async () => {
  const lines: string[] = [];
  const reward = { from: "IrInstructionCount", derive: ({ previous, current }) => previous - current };
  const { best } = await search({
    program,
    reward,
    evaluations: 2,
    validate: false,
    onLog: (line) => lines.push(line),
  });
  expect(best.reward).toBeGreaterThan(0);
  expect(lines.join()).not.toContain("sample");
});

test.each(["auto", "greedy", "tabular-q"])(
  "a stop ends %s with an answer that has passed the check, or else with a baseline",
  async (algorithm) => {
    const stop = new AbortController();
    const phases = new Set<string>();
    const onProgress = ({ phase, best, baselines }) => {
      phases.add(phase);
      if (best && best.cost < baselines.O0) stop.abort();
    };
    const result = await search({ program, algorithm, seconds: 20, onProgress, signal: stop.signal });
    expect(result).toMatchObject({ stopped: true, best: { verified: false } });
    expect(phases.has("verifying")).toBe(false);
    if (result.validation.status !== "passed")
      expect(["", "default<Oz>", "clang<Oz>"]).toContain(result.best.actions.join());
  },
);

test("a stop as the search begins gives -Oz, and not the unoptimised program", async () => {
  const stop = new AbortController();
  const onProgress = ({ phase }) => phase === "searching" && stop.abort();
  const { best, baselines } = await search({ program, seconds: 20, onProgress, signal: stop.signal });
  expect(best.cost).toBeLessThanOrEqual(baselines.Oz);
});

test("a stop leaves minimise with the reward of the user's sequence", async () => {
  const sequence = ["dce", "sroa", "barrier", "instcombine", "barrier", "simplifycfg", "barrier"];
  const [{ cost }] = await evaluateAll({ program, sequences: [sequence] });
  const stop = new AbortController();
  const onProgress = ({ best }) => best?.actions.length > 0 && stop.abort();
  const { best } = await minimise({ program, sequence, onProgress, signal: stop.signal });
  expect(best.cost).toBeLessThanOrEqual(cost);
});

test("a stop makes up no -Oz for an exploration that never measured it", async () => {
  const stop = new AbortController();
  const onProgress = ({ phase }) => phase === "searching" && stop.abort();
  const options = { program, reward: "IrInstructionCount", actions: "all", episodeLength: 2 };
  const { best, baselines } = await explore({ ...options, onProgress, signal: stop.signal });
  expect(best.cost).toBeGreaterThan(0);
  expect(baselines.Oz).not.toBe(0);
});

test("a stop before the baselines are known is an error, since there is no result to give", async () => {
  await expect(search({ program, signal: AbortSignal.abort() })).rejects.toThrow(
    "stopped before the program had been measured",
  );
});
