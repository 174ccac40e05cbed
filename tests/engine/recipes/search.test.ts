// The search for recipes, with its answers made again by native tools and run.
import { join } from "node:path";
import { catalog, emitFile, minimise, requireByName, search, spellFlags } from "phasewalk";
import { expect, test } from "vitest";
import { checkout } from "../../../wasm/toolchain/shell.ts";
import { flagsForTarget } from "../../../web/training/corpus.ts";
import { nativeTool } from "../../support/native.ts";
import { textAndData } from "../../support/oracles/object-size.ts";
import { runNatively, runObject } from "../../support/oracles/run-natively.ts";
import { mixOfSettings, settingsFor, trySettings } from "../../support/sweeps/options.ts";

const reward = "CodeSizeOz";
const rowOf = (name) => requireByName(catalog.targets, "target", name);
const source = join(checkout, "benchmarks-small/qsort.c");

test.each(["thumb", "riscv32", "x86-64"])(
  "on %s, native clang makes of the flags just the bytes that were found",
  async (target) => {
    const command = [...(await flagsForTarget(rowOf(target))), "-Oz", "-c", source, "-o", "-"];
    const data = nativeTool("clang", [...command, "-Xclang", "-disable-llvm-passes", "-emit-llvm"]);
    const { best, baselines } = await search({
      program: { name: "a.bc", data },
      reward,
      form: "flags",
      evaluations: 40,
    });
    expect(best.cost).toBeLessThan(baselines.Oz);
    expect(best.pipeline).toBeNull();
    expect(textAndData(nativeTool("clang", [...command, ...best.flags]))).toBe(best.cost);
  },
);

test("any recipe beats flags, runs as the original does, and is the same on any number of workers", async () => {
  const choice = { benchmark: "qsort", target: "x86-64", reward };
  const [one, two] = [
    await search({ ...choice, evaluations: 100, workers: 1 }),
    await search({ ...choice, evaluations: 100, workers: 3 }),
  ];
  expect(two.best).toEqual(one.best);
  expect(one.best.actions.join()).toMatch(/option<.*only</);
  expect(one.validation.status).toBe("passed");
  const state = { ...choice, actions: one.best.actions };
  expect(textAndData((await emitFile({ ...state, format: "o" })).data)).toBe(one.best.cost);
  expect(await runNatively(state)).toEqual(runObject(nativeTool("clang", ["-c", source, "-o", "-"])));

  const again = await search({ ...choice, evaluations: 4, start: one.best.actions.join() });
  expect(again.best.cost).toBeLessThanOrEqual(one.best.cost);
  const padded = ["option<enable-pre=true>", ...one.best.actions, "only<absent>(gvn)"];
  const { best } = await minimise({ ...choice, sequence: padded });
  expect(best.actions).not.toContain("only<absent>(gvn)");
  expect(best.cost).toBeLessThanOrEqual(one.best.cost);
});

test("a wasm32 library with no main ends in an object, and passes have a pipeline", async () => {
  const program = { name: "a.c", data: "int sum(int *a, int n) { int s = 0; while (n--) s += a[n] * 3; return s; }" };
  const { best } = await search({ program, reward, evaluations: 20 });
  const { data } = await emitFile({ program, reward, actions: best.actions, format: "o" });
  expect(WebAssembly.validate(data)).toBe(true);
  const passes = await search({ benchmark: "huffman", reward, form: "passes", evaluations: 30 });
  expect(passes.best.pipeline === null).toBe(passes.best.actions.join() === "clang<Oz>");
});

test("a form that is unknown, or that an algorithm cannot give, is refused", async () => {
  await expect(search({ benchmark: "gcd", form: "flag" })).rejects.toThrow("Unknown form 'flag'");
  await expect(search({ benchmark: "gcd", form: "flags", algorithm: "greedy" })).rejects.toThrow("Only `auto`");
});

test("flags are spelt for clang and for rustc, as a shell takes them", () => {
  expect(spellFlags(["-mllvm", "-disable-lsr=true", "-mllvm", "-force-attribute=a$b:noinline"])).toEqual({
    clang: "-Oz -mllvm -disable-lsr=true -mllvm '-force-attribute=a$b:noinline'",
    rustc: "-C opt-level=z -C llvm-args=-disable-lsr=true -C 'llvm-args=-force-attribute=a$b:noinline'",
  });
});

test.each(catalog.targets)("every setting that is searched on $name is in the table, with its value", (row) => {
  const allowed = catalog.llvmOptions
    .filter(({ backEnds }) => backEnds.length === 0 || backEnds.includes(row.backEnd))
    .flatMap(({ name, values }) => values.map((value) => `${name}=${value}`));
  expect(settingsFor(row).length).toBeGreaterThan(5);
  expect(allowed).toEqual(expect.arrayContaining(settingsFor(row)));
});

test("code that is made with a mix of options runs as the original does", async () => {
  expect(await trySettings(rowOf("thumb"), mixOfSettings(rowOf("thumb"), 1), 1)).toBeUndefined();
});
