// The six targets, beside native LLVM and an emulator.
import { readFileSync } from "node:fs";
import { catalog, emitFile, loadProgram, make, search } from "phasewalk";
import { expect, test } from "vitest";
import { unoptimised } from "../../../web/training/corpus.ts";
import { nativeTool } from "../../support/native.ts";
import { textAndData } from "../../support/oracles/object-size.ts";
import { emulatedTargets, targetFlags } from "../../support/oracles/run-emulated.ts";
import { compareWithLlvm, searchAndEmulate } from "../../support/sweeps/targets.ts";

const source = readFileSync("tests/support/faults/two-loops.c");
const compiledBy = (flags: string[], ...more: string[]) =>
  nativeTool("clang", [...flags, ...more, "-c", "-x", "c", "-", "-o", "-"], source);

test.each(catalog.targets.map(({ name }) => name))("%s gives the IR of opt and the object of llc", async (target) => {
  for (const seed of [2, 3]) expect(await compareWithLlvm(target, seed)).toBeUndefined();
});

test.each(emulatedTargets)("an answer for %s runs under qemu as the original does", async (target) => {
  expect(await searchAndEmulate(emulatedTargets.indexOf(target))).toBeUndefined();
});

test.each(emulatedTargets)(
  "IR from the user's clang for %s finds its back end, and has llvm-size's size",
  async (target) => {
    const program = { name: "own.bc", data: compiledBy(targetFlags(target), ...unoptimised, "-emit-llvm") };
    const choice = { program, reward: "CodeSizeOz" };
    expect((await loadProgram(choice)).backEnd).toBe(catalog.targets.find(({ name }) => name === target).backEnd);
    const { best, baselines } = await search({ ...choice, evaluations: 10 });
    expect(best.cost).toBe(textAndData((await emitFile({ ...choice, actions: best.actions, format: "o" })).data));
    expect(baselines.Oz / textAndData(compiledBy(targetFlags(target), "-Oz"))).toBeCloseTo(1, 1);
  },
);

test.each([
  ["i686-linux-gnu", "X86"],
  ["armv7-linux-gnueabihf", "ARM"],
  ["thumbv6m-none-eabi", "ARM"],
  ["arm64-apple-macosx14", "AArch64"],
])("IR for %s uses the back end %s, as llc does", async (triple, backEnd) => {
  const program = await loadProgram({
    program: { name: "own.bc", data: compiledBy([`--target=${triple}`, "-fno-pic"], "-O2", "-emit-llvm") },
  });
  expect(program.backEnd).toBe(backEnd);
  const relocation = program.isPositionIndependent ? ["-relocation-model=pic"] : [];
  const expected = nativeTool("llc", ["-O2", "-filetype=obj", "-discard-value-names", ...relocation], program.bitcode);
  expect(expected.equals((await emitFile({ program, format: "o" })).data)).toBe(true);
});

test("one environment moves between back ends, and no earlier program affects the next", async () => {
  const env = await make("llvm-v0");
  const objectFor = async (target) => {
    await env.reset({ benchmark: "gcd", target });
    await env.step("default<O3>");
    return env.observe("obj");
  };
  const first = [];
  for (const { name } of catalog.targets) first.push(await objectFor(name));
  for (const { name } of catalog.targets.toReversed()) expect(await objectFor(name)).toEqual(first.pop());
  await env.close();
});
