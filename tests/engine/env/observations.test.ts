// What holds for every observation and reward, and what observations need of the host.
import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { cpus } from "node:os";
import { catalog, type Environment, make, makeSpace, type Value } from "phasewalk";
import { describe, expect, test } from "vitest";
import { nativeTool } from "../../support/native.ts";
import { comparable, seededSequences } from "../../support/sequences.ts";

async function observeAll(env: Environment): Promise<Value[]> {
  const names = catalog.observations.map(({ name }) => name);
  const values = await env.observe(names);
  rmSync(String(values[names.indexOf("BitcodeFile")]));
  return values;
}

async function openAfter(benchmark: string, steps: string[]): Promise<Environment> {
  const env = await make("llvm-v0", { benchmark });
  await env.reset();
  await env.multistep(steps);
  return env;
}

describe.each(["gcd", "crc32", "shapes"])("%s", (benchmark) => {
  const sequences = seededSequences(benchmark.length, 12);

  test("each observation lies in its space, and leaves the state untouched", async () => {
    const spaces = await Promise.all(catalog.observations.map(({ space }) => makeSpace(space)));
    for (const steps of sequences) {
      const env = await openAfter(benchmark, []);
      for (const half of [steps.slice(0, 6), steps.slice(6)]) {
        for (const [index, value] of (await observeAll(env)).entries()) {
          expect(await spaces[index].contains(value), `${spaces[index].name} after ${env.actions}`).toBe(true);
        }
        await env.multistep(half);
      }
      const { pipeline } = await env.export();
      const unobserved = nativeTool("opt", ["-S", "-discard-value-names", `-passes=${pipeline}`], env.program.bitcode);
      expect(comparable(await env.observe("Ir")), steps.join()).toBe(comparable(unobserved));
      await env.close();
    }
  });

  test("rewards telescope", async () => {
    const env = await make("llvm-v0", { benchmark, minsize: true });
    const rewards = catalog.rewards.map(({ name }) => name);
    for (const steps of sequences) {
      await env.reset();
      const totals = rewards.map(() => 0);
      for (let at = 0; at < steps.length; at += 4) {
        const { reward } = await env.multistep(steps.slice(at, at + 4), { rewards });
        for (const [index, earned] of reward.entries()) totals[index] += earned;
      }
      for (const [index, { name, cost, baselines }] of catalog.rewards.entries()) {
        const [now, start, o3, oz] = (await env.observe([cost, baselines.O0, baselines.O3, baselines.Oz])).map(Number);
        const denominator = { Norm: start, O3: start - o3, Oz: start - oz }[name.match(/(Norm|O3|Oz)$/)?.[0] ?? ""];
        expect(totals[index], `${name} after ${steps}`).toBeCloseTo((start - now) / Math.max(denominator ?? 1, 1), 9);
      }
    }
    await env.close();
  });
});

test("the specification's observations are all there, with their traits", () => {
  const sizes = ["ObjectTextSize", "TextSize", "CodeSize"].flatMap((stem) =>
    ["Bytes", "O0", "O3", "Oz"].map((suffix) => stem + suffix),
  );
  const portable = `Ir IrSha1 Bitcode LexedIr InstCount InstCountDict InstCountNorm InstCountNormDict Autophase
    AutophaseDict Programl ProgramlJson IrInstructionCount IrInstructionCountO0 IrInstructionCountO3
    IrInstructionCountOz choices command_line source`;
  const ofPlatform = "CpuInfo CpuInfoDict asm asm_size asm_hash obj obj_size obj_hash instruction_counts rtl";
  const traitsOf = (wanted: string) => {
    const row = catalog.observations.find(({ name }) => name === wanted);
    return [wanted, row?.deterministic, row?.platformDependent];
  };
  for (const name of portable.split(/\s+/)) expect(traitsOf(name)).toEqual([name, true, false]);
  for (const name of [...sizes, ...ofPlatform.split(" ")]) expect(traitsOf(name)).toEqual([name, true, true]);
  expect(traitsOf("BitcodeFile")).toEqual(["BitcodeFile", false, false]);
});

test("native tools read Bitcode as Ir, and give it the same hash", async () => {
  const env = await openAfter("crc32", ["sroa", "instcombine"]);
  const [ir, bitcode, sha1] = await env.observe(["Ir", "Bitcode", "IrSha1"]);
  expect(comparable(nativeTool("llvm-dis", [], bitcode as Uint8Array))).toBe(comparable(ir));

  const hashed = nativeTool("llvm-as", ["-module-hash", "-preserve-bc-uselistorder=false", "-o", "-"], String(ir));
  const record = String(nativeTool("llvm-bcanalyzer", ["-dump"], hashed)).match(/<HASH .*/)?.[0] ?? "";
  const words = [...record.matchAll(/op\d=(\d+)/g)].map(([, word]) => Number(word).toString(16).padStart(8, "0"));
  expect(sha1).toBe(words.join(""));
  await env.close();
});

test("BitcodeFile is a new file each time", async () => {
  const env = await openAfter("gcd", ["sroa"]);
  const [bitcode, ...paths] = await env.observe(["Bitcode", "BitcodeFile", "BitcodeFile"]);
  expect(paths[0]).not.toBe(paths[1]);
  for (const path of paths.map(String)) {
    expect(new Uint8Array(readFileSync(path))).toEqual(bitcode);
    rmSync(path);
  }
  await env.close();
});

test("asm and obj come with their lengths and MD5s", async () => {
  const env = await openAfter("gcd", ["sroa"]);
  for (const name of ["asm", "obj"]) {
    const [file, size, hash] = await env.observe([name, `${name}_size`, `${name}_hash`]);
    const bytes = Buffer.from(file as Uint8Array);
    expect([size, hash]).toEqual([bytes.length, createHash("md5").update(bytes).digest("hex")]);
  }
  await env.close();
});

test("CpuInfo is what Node reveals", async () => {
  const env = await openAfter("gcd", []);
  expect(await env.observe("CpuInfo")).toMatchObject({ name: cpus()[0].model, cores_count: cpus().length });
  await env.close();
});
