// The searches on real workers. Their rules are tested in tests/core.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadProgram, make, minimise, type SearchProgress, search } from "phasewalk";
import { afterAll, expect, test } from "vitest";
import { phasewalk, phasewalkJson } from "../../support/cli.ts";
import { NativeCore, nativeTool } from "../../support/native.ts";

const native = new NativeCore();
const folder = mkdtempSync(join(tmpdir(), "phasewalk-search-"));
afterAll(() => {
  native.close();
  rmSync(folder, { recursive: true });
});

test.each([
  { algorithm: "auto", evaluations: 60 },
  { algorithm: "auto", evaluations: 40, reward: "CodeSizeOz" },
  { algorithm: "auto", evaluations: 40, actions: "compilergym" },
  { algorithm: "suggest", evaluations: 10 },
  { algorithm: "greedy", evaluations: 400, epsilon: 0.1 },
  { algorithm: "random", evaluations: 300 },
  { algorithm: "tabular-q", evaluations: 500 },
])("a seed and a budget fix the answer on any number of workers: %o", async (options) => {
  const on = (workers) => search({ ...options, benchmark: "qsort", seed: 7, workers, validate: false });
  const [one, three] = [await on(1), await on(3)];
  expect(three.best).toEqual(one.best);
  expect(one.best.verified).toBe(true);
  expect(one.best.cost).toBeLessThan(one.baselines.O0);
  expect(three.evaluations).toBe(one.evaluations);
  expect(one.evaluations).toBeLessThanOrEqual(options.evaluations);
});

test.each([
  ["IrInstructionCountOz", "IrInstructionCount"],
  ["CodeSizeOz", "CodeSizeBytes"],
])("auto's best by %s is exact, no worse than -Oz, and what opt gives", async (reward, cost) => {
  const choice = { benchmark: "json", target: "x86-64" };
  const { best, baselines, curve } = await search({ ...choice, reward, form: "passes", evaluations: 50 });
  expect(best.cost).toBeLessThanOrEqual(baselines.Oz);
  expect(curve.at(-1).cost).toBe(best.cost);

  const { bitcode } = await loadProgram({ ...choice, reward });
  const data = nativeTool(
    "opt",
    [`-passes=${best.pipeline}`, "-discard-value-names", "-preserve-bc-uselistorder"],
    bitcode,
  );
  const env = await make("llvm-v0", { program: { name: "best.bc", data } });
  await env.reset();
  expect(await env.observe(cost)).toBe(best.cost);
  await env.close();
});

test("Stop keeps the best that progress has shown", async () => {
  const stop = new AbortController();
  let shown: SearchProgress;
  const onProgress = (progress) => {
    if (stop.signal.aborted || progress.evaluations < 10) return;
    shown = progress;
    stop.abort();
  };
  const result = await search({ benchmark: "dijkstra", seconds: 1e6, onProgress, signal: stop.signal });
  expect(result).toMatchObject({ stopped: true, best: { verified: true } });
  expect(result.best.cost).toBeLessThanOrEqual(shown.best.cost);
});

test("tabular Q's caches change nothing: its table is that of running every pass natively", async () => {
  const { bitcode } = await loadProgram({ benchmark: "dijkstra" });
  const program = { name: "dijkstra.bc", data: bitcode };
  const { table } = await search({ program, algorithm: "tabular-q", episodes: 150, validate: false });
  const plain = await native.call("learnPlainly", { actions: table.actions, episodes: 150, bitcode });
  expect(table.entries.length).toBeGreaterThan(50);
  expect(table).toEqual({
    ...plain,
    entries: plain.entries.map((entry) => ({ ...entry, value: expect.closeTo(entry.value, 12) })),
  });
});

test("a saved table loads again, and so does one of version 1", () => {
  const saved = join(folder, "table.json");
  const learn = (...flags) => phasewalkJson("search", "gcd", "--algorithm=tabular-q", ...flags);
  const { table } = learn("--episodes=40", `--save-table=${saved}`);
  expect(learn("--episodes=0", `--table=@${saved}`).table).toEqual(table);

  const released = join(import.meta.dirname, "../released/q-table-1.json");
  const again = learn("--episodes=0", "--actions=instcombine,mem2reg", "--episode-length=2", `--table=@${released}`);
  expect(again.table).toEqual(JSON.parse(readFileSync(released, "utf8")));
  expect(again.best.actions).toEqual(["mem2reg", "instcombine"]);
});

test("tabular Q prints CompilerGym's lines", () => {
  const { stdout } = phasewalk("search", "gcd", "--algorithm=tabular-q", "--episodes=50");
  expect(stdout).toMatch(/^episode= {2}50, cur_reward=\d\.\d{5}, Q-table_entries= +\d+, Q-table_diff=0\.0000000$/m);
  expect(stdout).toMatch(/^Resulting sequence: {2}(-[\w-]+,){4}-[\w-]+ total reward \d/m);
});

test("minimise drops what the reward does not need, from the API and the command line", async () => {
  const sequence = "dce,mem2reg,barrier,sroa,simplifycfg,constmerge";
  const { best } = await minimise({ benchmark: "qsort", sequence });
  expect(best.actions).toEqual(["sroa", "simplifycfg"]);
  expect(phasewalkJson("minimise", "qsort", `--actions=${sequence}`).best).toEqual(best);
});
