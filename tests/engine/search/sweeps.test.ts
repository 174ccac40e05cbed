// The short form of `npm run sweep`, and a module of the size that the limits promise.
import { readFileSync } from "node:fs";
import { loadProgram, make } from "phasewalk";
import { expect, test } from "vitest";
import { csmithPrograms } from "../../../web/training/corpus.ts";
import { largeIr } from "../../support/large-ir.ts";
import { nativeTool } from "../../support/native.ts";
import { compareWithOpt, loadCsmith, validateSeed } from "../../support/sweeps/sequences.ts";

test.each([1, 4, 7, 10, 13, 16, 19, 22])("random sequence %i keeps a bundled program's meaning", async (seed) => {
  expect(await validateSeed(seed)).toBeUndefined();
});

test.each([1, 2])("Csmith program %i takes 30 random steps as native opt does", async (seed) => {
  const { files, include } = await csmithPrograms(seed);
  expect(
    await compareWithOpt(await loadCsmith(files[seed - 1], include, seed % 2 ? "x86-64" : "wasm32"), seed),
  ).toBeUndefined();
});

test("clang -O0 -g gives IR that passes can change, as text and as bitcode", async () => {
  const source = readFileSync("benchmarks-small/qsort.c");
  for (const form of ["-S", "-c"]) {
    const data = nativeTool("clang", ["-O0", "-g", form, "-emit-llvm", "-x", "c", "-", "-o", "-"], source);
    const env = await make("llvm-v0", { program: { name: "qsort.ir", data } });
    await env.reset();
    expect(env.program.notes).toEqual([expect.stringContaining("Removed optnone")]);
    expect((await env.step("sroa")).info.action_had_no_effect).toBe(false);
    expect(await env.observe("Ir")).not.toMatch(/dbg|optnone/);
    await env.close();
  }
});

test("a module of 200,000 instructions loads and steps", async () => {
  const env = await make("llvm-ic-v0", {
    program: { name: "large.ll", data: await largeIr(200_000) },
    rewardSpace: null,
  });
  await env.reset();
  await env.step("mem2reg");
  expect(env.program.instructions).toBeGreaterThanOrEqual(200_000);
  expect(await env.observe("IrInstructionCount")).toBeLessThan(0.7 * env.program.instructions);
  await env.close();
});

test("a module over the limit is refused, and the limit named", async () => {
  const data = `define void @f() {\n${"%a = alloca i8\n".repeat(2_000_001)}}`;
  await expect(loadProgram({ program: { name: "a.ll", data } })).rejects.toThrow("limit of 2000000 instructions");
});
