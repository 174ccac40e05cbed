// Training policies, and the `phasewalk mlgo` commands.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { parse } from "npyjs";
import { evaluatePolicy, readBuckets, type TrainingProgress, trainPolicy } from "phasewalk";
import { afterAll, expect, test } from "vitest";
import { phasewalk, phasewalkJson } from "../../support/cli.ts";

const folder = mkdtempSync(join(tmpdir(), "phasewalk-mlgo-"));
afterAll(() => rmSync(folder, { recursive: true }));

const programs = ["crc32", "game-of-life"].map((benchmark) => ({ benchmark, target: "x86-64" as const }));

test("training beats the heuristic, alike on any number of workers, and its costs are real", async () => {
  const options = { problem: "inlining", programs, generations: 1, seed: 1 } as const;
  const result = await trainPolicy({ ...options, workers: 2 });
  expect((await trainPolicy({ ...options, workers: 1 })).policy).toBe(result.policy);
  expect([...new Set(result.evolution.map(({ phase }) => phase))]).toEqual(["cloning", "probing", "evolving"]);
  expect(result.cloning.at(-1)?.accuracy).toBe(1);
  expect(result.evolution[0].reward).toBe(0);
  expect(result.evolution.at(-1)?.best).toBeGreaterThan(0.01);
  for (const [index, { cost, defaultCost }] of result.programs.entries()) {
    const evaluation = await evaluatePolicy({ problem: "inlining", ...programs[index], policy: result.policy ?? "" });
    expect(evaluation).toMatchObject({ cost, default_cost: defaultCost });
  }
}, 300_000);

test("a stopped run keeps its best policy, and resumes from it", async () => {
  const options = { problem: "regalloc" as const, programs: [{ benchmark: "dijkstra" }] };
  const stop = new AbortController();
  const onProgress = ({ evolution }: TrainingProgress) => evolution.length >= 2 && stop.abort();
  const stopped = await trainPolicy({ ...options, seconds: 600, signal: stop.signal, onProgress });
  expect(stopped.evolution).toHaveLength(2);
  const policy = stopped.policy ?? "";
  // Training leaves out the bodies of functions without decisions, which must change no cost.
  const { cost } = await evaluatePolicy({ problem: "regalloc", benchmark: "dijkstra", policy });
  expect(stopped.programs[0].cost).toBeCloseTo(cost, 6);

  const resumed = await trainPolicy({ ...options, resume: policy, generations: 1 });
  expect(resumed.cloning).toEqual([]);
  expect(resumed.evolution.map(({ generation }) => generation)).toEqual([1, 2]);
  expect(resumed.evolution[0].reward).toBe(stopped.evolution[1].best);
}, 300_000);

test("training refuses what it cannot use", async () => {
  await expect(trainPolicy({ problem: "regalloc", programs: [{ benchmark: "gcd" }] })).rejects.toThrow(
    "nothing to learn",
  );
  await expect(trainPolicy({ problem: "inlining", generations: 1.5 })).rejects.toThrow("takes a whole number");
  await expect(trainPolicy({ problem: "inlining", seconds: Number.NaN })).rejects.toThrow("above 0");
});

test("trace prints the decisions, and writes the same to .npz with .buckets files", async () => {
  const [archive, buckets] = [join(folder, "trace.npz"), join(folder, "buckets")];
  const trace = phasewalkJson("mlgo", "trace", "dijkstra", "--problem=regalloc", "-o", archive, "--buckets", buckets);
  expect(trace.cost).toBeGreaterThan(0);
  const files = unzipSync(readFileSync(archive));
  const signature = JSON.parse(strFromU8(files["signature.json"]));
  expect(signature).toMatchObject({ version: 1, problem: "regalloc", action: { name: "index_to_evict", max: 32 } });
  expect(Object.keys(trace.decisions[0].features)).toHaveLength(31);

  for (const { name, shape, dtype } of [...signature.features, ...signature.useDefFeatures, signature.action]) {
    const array = parse(files[`${name}.npy`].slice().buffer);
    expect(array).toMatchObject({ shape: [trace.decisions.length, ...shape], dtype: dtype === "int64" ? "i8" : "f4" });
    const printed = trace.decisions.map(({ features, action }: never) => features[name] ?? action).flat(2);
    // JSON has null for NaN.
    expect(JSON.stringify(Array.from(array.data as Float32Array, Number)), name).toBe(JSON.stringify(printed));
  }
  expect(readdirSync(buckets)).toHaveLength(15);
  expect(await readBuckets(readFileSync(join(buckets, "progress.buckets")))).toHaveLength(1000);
}, 120_000);

test("train writes a file that evaluate reads", () => {
  const file = join(folder, "crc32.policy");
  const options = ["crc32", "--problem", "inlining"];
  const [{ cost, defaultCost }] = phasewalkJson("mlgo", "train", ...options, "--generations=0", "-o", file).programs;
  expect(phasewalkJson("mlgo", "evaluate", ...options, `--policy=${file}`)).toMatchObject({
    cost,
    default_cost: defaultCost,
  });

  const refused = phasewalk("mlgo", "trace", ...options, "--decisions=[0; 7]");
  expect(refused).toMatchObject({ status: 1, stdout: "" });
  expect(refused.stderr).toMatch(/^phasewalk: Decision 2 \(.*\) cannot be 7\. Its legal actions are 0, 1\.\n$/);
}, 120_000);
