// Searches that once gave wrong code or a wrong figure. Each answer is run on this machine, or measured by llvm-size.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { emitFile, explore, minimise, search, validate } from "phasewalk";
import { describe, expect, test } from "vitest";
import { unoptimised } from "../../../web/training/corpus.ts";
import { phasewalk, phasewalkJson } from "../../support/cli.ts";
import { nativeTool } from "../../support/native.ts";
import { textAndData } from "../../support/oracles/object-size.ts";
import { runNatively, runObject } from "../../support/oracles/run-natively.ts";
import { folderWith } from "../../support/scratch.ts";
import { bundledCases, csmithCases, csmithIr, interpretAsNative, searchAndRun } from "../../support/sweeps/checker.ts";

const pathOf = (name: string) => join("tests/support/faults", name);
const fileOf = (name: string) => ({ name, data: readFileSync(pathOf(name)) });
const forX86 = (...names: string[]) => ({ program: names.map(fileOf), target: "x86-64" });
const budgets = { auto: { evaluations: 150 }, greedy: {}, random: { evaluations: 3000 } };
const algorithms = Object.entries(budgets).map(([algorithm, budget]) => ({ algorithm, ...budget }));

describe.each([
  {
    name: "two-loops",
    right: "2080 2079 2016\n",
    culprit: "loop-fusion",
    steps: "sroa,simplifycfg,loop-rotate,loop-fusion",
  },
  { name: "own-address", right: "-4 16 16 -4\n", culprit: "mergefunc", steps: "sroa,simplifycfg,mergefunc" },
])("$name", ({ name, right, culprit, steps }) => {
  const library = forX86(`${name}.c`);
  const whole = forX86(`${name}.c`, `${name}.main.c`);
  const driver = [pathOf(`${name}.main.c`)];

  test(`${culprit} makes wrong code of it, and validate says so`, async () => {
    expect((await runNatively({ ...library, actions: steps }, driver)).output).not.toBe(right);
    const verdict = await validate({ ...library, actions: `${steps},dce` });
    expect(verdict).toMatchObject({ status: "failed", culprit: { step: steps.split(",").length, action: culprit } });
    expect(verdict.difference.before).not.toBe(verdict.difference.after);
  });

  test.each(algorithms)("$algorithm gives right code, with no main", async (options) => {
    const { best, baselines, validation } = await search({ ...library, ...options });
    expect((await runNatively({ ...library, actions: best.actions }, driver)).output).toBe(right);
    expect(validation).toMatchObject({ status: "passed", coverage: 1 });
    expect(best.cost).toBeLessThan(baselines.O0);
  });

  test("explore gives right code, and lists the better score that it rejected", async () => {
    const options = { ...whole, actions: `${steps},instcombine`, episodeLength: 6 };
    const { best, top, rejected, validation } = await explore(options);
    for (const { actions } of [best, ...top]) expect((await runNatively({ ...whole, actions })).output).toBe(right);
    const unchecked = await explore({ ...options, validate: false });
    expect(rejected).toMatchObject([{ actions: unchecked.best.actions, culprit }]);
    expect(validation.status).toBe("passed");
  });

  test("the command exits with 0 and the best right sequence, for a program that has a main", async () => {
    const paths = [pathOf(`${name}.c`), ...driver];
    const { best, validation } = phasewalkJson("search", ...paths, "--evaluations=100");
    expect(validation.summary).toContain("Linked and run");
    expect(phasewalk("execute", ...paths, `--actions=${best.actions}`).stdout).toBe(right);
  });

  test("minimise and tabular Q drop the culprit", async () => {
    const shortened = await minimise({ ...library, sequence: `${steps},simplifycfg,instcombine` });
    const learnt = await search({ ...library, algorithm: "tabular-q", actions: steps, episodes: 400 });
    for (const { actions } of [shortened.best, learnt.best, learnt.bestSeen])
      expect((await runNatively({ ...library, actions }, driver)).output).toBe(right);
  });

  test("a search that is stopped while wrong code leads gives right code", async () => {
    const stop = new AbortController();
    const { best, stopped } = await search({
      ...library,
      start: `${steps},simplifycfg,instcombine,gvn`,
      seconds: 600,
      signal: stop.signal,
      onProgress: ({ evaluations }) => evaluations > 0 && stop.abort(),
    });
    expect(stopped).toBe(true);
    expect((await runNatively({ ...library, actions: best.actions }, driver)).output).toBe(right);
  });
});

test("atomic operations stay atomic", async () => {
  const choice = { ...forX86("counter.c"), reward: "CodeSizeOz" };
  const { best } = await search({ ...choice, algorithm: "greedy" });
  const { output } = await runNatively({ ...choice, actions: best.actions }, [pathOf("counter.main.c")]);
  expect(output).toBe("100000000\n");
});

test("an action that changes meaning takes its own name, and no validation", async () => {
  const options = { ...forX86("counter.c"), reward: "CodeSizeOz", algorithm: "greedy" };
  const takesIt = async (more: object) => (await search({ ...options, ...more })).best.actions.includes("loweratomic");
  expect(await takesIt({ actions: "sroa,loweratomic", validate: false })).toBe(true);
  expect(await takesIt({ actions: "sroa,loweratomic" })).toBe(false);
  expect(await takesIt({ actions: "compilergym", validate: false })).toBe(false);
  expect((await validate({ ...forX86("counter.c"), actions: "loweratomic" })).status).toBe("failed");
});

test("exceptions are still caught", async () => {
  const data = nativeTool("clang", [...unoptimised, "-S", "-emit-llvm", pathOf("catch.cpp"), "-o", "-"]);
  const program = { name: "catch.ll", data };
  const { best } = await search({ program, algorithm: "random", evaluations: 2000 });
  expect((await runNatively({ program, actions: best.actions }, [pathOf("catch.main.cpp")])).output).toBe("8 -1\n");
  expect((await validate({ program, actions: "lowerinvoke" })).status).toBe("failed");
});

test.each(algorithms.slice(1))("$algorithm keeps a convolution's self-test passing", async (options) => {
  const choice = forX86("convolution.c");
  expect((await runNatively({ ...choice, actions: "sroa,prune-eh,attributor" })).output).toBe("self-test failed\n");
  const { best } = await search({ ...choice, ...options });
  expect((await runNatively({ ...choice, actions: best.actions })).output).toBe("self-test passed\n");
});

test.each(["IrInstructionCountOz", "CodeSizeOz"])("a coroutine compiles and runs, by %s", async (reward) => {
  const choice = { ...forX86("coroutine.cpp"), reward };
  const { best } = await search({ ...choice, evaluations: 30 });
  expect((await runNatively({ ...choice, actions: best.actions })).output).toBe("1 4 9 16 \n");
});

test("C++ that calls libstdc++'s always_inline functions links, though no step inlines them", async () => {
  const { choice, expected } = bundledCases({ isToBeLinked: true }).findLast((each) => each.choice.program);
  expect(expected.exitCode).toBe(0);
  expect(await runNatively({ ...choice, actions: "sroa" })).toEqual(expected);
});

test("code in a named section calls nothing new outside it, and its size is the object's", async () => {
  const choice = { ...forX86("ram-functions.c"), reward: "CodeSizeOz" };
  const { best, baselines } = await search({ ...choice, evaluations: 60 });
  const objectAfter = async (actions: string[]) => (await emitFile({ ...choice, actions, format: "o" })).data;
  const callsOut = async (actions: string[]) => {
    const path = join(folderWith({ "a.o": await objectAfter(actions) }), "a.o");
    return /R_X86_64_PLT32|\.text/.test(String(nativeTool("llvm-objdump", ["-dr", "-j", ".ramfunc", path])));
  };
  expect([await callsOut(["sroa", "iroutliner"]), await callsOut(best.actions)]).toEqual([true, false]);
  expect((await validate({ ...choice, actions: "sroa,iroutliner" })).errors[0]).toContain("outside its section");
  expect(best.cost).toBe(textAndData(await objectAfter(best.actions)));
  expect(baselines.Oz).toBe(textAndData(await objectAfter(["default<Oz>"])));
});

test("a table cannot hide in .data", async () => {
  const choice = { ...forX86("table.c"), reward: "CodeSizeOz" };
  const { best, baselines } = await search({ ...choice, evaluations: 60 });
  expect(best.cost).toBe(textAndData((await emitFile({ ...choice, actions: best.actions, format: "o" })).data));
  expect(best.cost).toBeGreaterThan(1024);
  expect(best.cost / baselines.Oz).toBeGreaterThan(0.98);
});

test("evaluate checks a program that has no main, and says when it could not", () => {
  const folder = folderWith({ "endless.c": "void wait(void) { for (;;) {} }" });
  const paths = [pathOf("two-loops.c"), join(folder, "endless.c")];
  const { stdout, stderr } = phasewalk("evaluate", ...paths, "--run", "--evaluations=20", "--json");
  expect(JSON.parse(stdout).validations.map(({ status }) => status)).toEqual(["passed", "not-checked"]);
  expect(stderr).toMatch(/endless.*Not checked/);
});

test("a pass that clang never runs stays only where the check ran, unless the user names it", async () => {
  const twin = (name: string) => `int ${name}(int x) { for (;;) sink = x * 3 + 1; }`;
  const source = `volatile int sink; int one(int x) { return x + 1; } ${twin("a")} ${twin("b")}`;
  const options = { program: { name: "a.c", data: source }, algorithm: "greedy" };
  const { best, rejected } = await search(options);
  expect(best.actions).not.toContain("mergefunc");
  expect(rejected).toContainEqual(expect.objectContaining({ culprit: "mergefunc" }));
  expect((await search({ ...options, actions: "sroa,mergefunc" })).best.actions).toContain("mergefunc");
});

test("the exported line drops what an earlier step found out about globals", async () => {
  // The fault shows in loops that stay rolled.
  const program = await csmithIr(44, "-O1");
  const sequence =
    "instcombine sroa early-cse-memssa simplifycfg-late instcombine iroutliner deadargelim globalopt " +
    "scc-oz-module-inliner iroutliner loop-rotate globalopt scc-oz-module-inliner";
  const { best, warnings } = await minimise({ program, sequence, evaluations: 1 });
  expect([best.cost, best.verified, warnings]).toEqual([562, true, []]);
  const replayed = nativeTool("opt", ["-S", `-passes=${best.pipeline}`], program.data);
  expect((await minimise({ program: { name: "b.ll", data: replayed }, sequence: [] })).best.cost).toBe(562);
});

test("the interpreter runs the bundled programs and Csmith's as this machine does", async () => {
  for (const each of [...bundledCases(), ...(await csmithCases(6))])
    expect(await interpretAsNative(each)).toBeUndefined();
});

test("the interpreter runs vectors, floats, aggregates, varargs, exceptions and atomics as this machine does", async () => {
  const compile = (...flags: string[]) => nativeTool("clang", ["-w", ...flags, pathOf("features.cpp"), "-o", "-"]);
  const expected = runObject(compile("-c"));
  expect([expected.exitCode, expected.output.split("\n").length]).toEqual([3, 11]);
  for (const level of ["-O0", "-O2"]) {
    const program = { name: "features.bc", data: compile(level, "-c", "-emit-llvm") };
    expect(await interpretAsNative({ choice: { program }, expected })).toBeUndefined();
  }
});

test.each(["x86_64-conda-linux-gnu", "aarch64-linux-gnu", "thumbv7em-none-eabi", "riscv32-unknown-elf"])(
  "the checker serves %s, and raises no false alarm",
  async (triple) => {
    const source = `${readFileSync(pathOf("two-loops.c"))}
      long long add(int count, ...) {
        __builtin_va_list list;
        __builtin_va_start(list, count);
        long long sum = __builtin_va_arg(list, int);
        return count > 1 ? sum + __builtin_va_arg(list, long long) : sum;
      }
      long long twice(int x) { return add(2, x, (long long)x); }`;
    const data = nativeTool(
      "clang",
      [`--target=${triple}`, ...unoptimised, "-c", "-emit-llvm", "-xc", "-", "-o", "-"],
      source,
    );
    const program = { name: "a.bc", data };
    for (const actions of ["default<O3>", "default<Oz>"])
      expect((await validate({ program, actions })).status).toBe("passed");
    expect((await validate({ program, actions: "sroa,simplifycfg,loop-rotate,loop-fusion" })).status).toBe("failed");
  },
);

test("each algorithm's answer for a Csmith program runs as the original does", async () => {
  for (const [turn, each] of (await csmithCases(6)).entries()) expect(await searchAndRun(each, turn)).toBeUndefined();
});
