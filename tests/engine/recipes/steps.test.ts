// Steps that set an option of LLVM, decide on inlining, or run passes on one function.
import fc from "fast-check";
import {
  catalog,
  emitFile,
  loadProgram,
  make,
  nativeCommands,
  parseSequence,
  readLink,
  size,
  validate,
  writeLink,
} from "phasewalk";
import { expect, test } from "vitest";
import { phasewalkJson } from "../../support/cli.ts";
import { nativeTool } from "../../support/native.ts";
import { textAndData } from "../../support/oracles/object-size.ts";

const calls = {
  name: "calls.c",
  data: `int ext(int);
    static int big(int x) { return ext(x) + ext(x + 1) + ext(x + 2); }
    static int tiny(int x) { return x + 1; }
    int first(int x) { return big(x) + big(tiny(x)); }
    int second(int x) { return big(tiny(x)); }`,
};

async function irAfter(actions, choice = { program: calls, minsize: true }) {
  return Buffer.from((await emitFile({ ...choice, actions, format: "ll" })).data).toString();
}
const bodyOf = (ir, name) => new RegExp(`@${name}\\(.*\\{\\n[^}]*`).exec(ir)[0];
const callsIn = (ir, caller, callee) => bodyOf(ir, caller).split(`@${callee}(`).length - 1;

test.each([
  ["OPTION<-inline-threshold=25>", ["option<inline-threshold=25>"]],
  ["-mllvm -disable-lsr -mllvm -inline-threshold=0", ["option<disable-lsr>", "option<inline-threshold=0>"]],
  ["Only<Main>(SROA, -gvn)", ["only<Main>(sroa,gvn)"]],
  ["Force-Inline<f;in=g;call=2> forbid-inline<F>", ["force-inline<f;in=g;call=2>", "forbid-inline<F>"]],
  ["opt -O3 -inline-threshold 0 a.ll", ["option<inline-threshold=0>", "default<O3>"]],
  ["opt -passes=sroa -enable-gvn-hoist a.ll", ["option<enable-gvn-hoist>", "sroa"]],
  ["option<arm-promote-constant>", ["option<arm-promote-constant>"]],
])("%s is read as its steps", async (text, steps) => {
  expect(await parseSequence(text)).toEqual(steps);
});

test.each([
  ["option<inline-treshold=1>", "inline-threshold"],
  ["option<print-after-all>", "only reports"],
  ["option<regalloc=basic>", "cannot set it back"],
  ["option<>", "should look like"],
  ["only<f>(inline)", "inline is not one"],
  ["only<f>", "should look like only<main>"],
  ["force-inline<f;call=2>", "should look like"],
  ["opt -passes=sroa -enable-pre=false a.ll | opt -passes=gvn", "holds for all later steps"],
])("%s is refused", async (text, message) => {
  await expect(parseSequence(text)).rejects.toThrow(message);
});

test("a wrong value fails its step, and undo goes on", async () => {
  const env = await make("llvm-v0", { benchmark: "gcd" });
  await env.reset();
  expect((await env.step("option<inline-threshold=many>")).info.error_details).toContain("'many' is not a value");
  await env.undo();
  expect((await env.step("sroa")).done).toBe(false);
  await env.close();
});

test("inlining is forced or forbidden for a callee, in one caller, or at one call", async () => {
  const counts = async (decision) => {
    const ir = await irAfter([decision, "clang<Oz>"]);
    return [callsIn(ir, "first", "big"), callsIn(ir, "second", "big"), callsIn(ir, "second", "tiny")];
  };
  expect(await counts("force-inline<absent>")).toEqual([2, 1, 0]);
  expect(await counts("force-inline<big>")).toEqual([0, 0, 0]);
  expect(await counts("forbid-inline<tiny>")).toEqual([2, 1, 1]);
  expect(await counts("force-inline<big;in=first;call=2>")).toEqual([1, 1, 0]);
  expect(await counts("forbid-inline<tiny;in=first>")).toEqual([2, 1, 0]);
});

test("only<> changes its function alone, as the same passes would", async () => {
  const [start, one, all] = await Promise.all(
    [[], ["only<first>(sroa,instcombine)"], ["sroa", "instcombine"]].map((steps) => irAfter(steps)),
  );
  expect(bodyOf(one, "first")).toBe(bodyOf(all, "first"));
  expect(bodyOf(one, "second")).toBe(bodyOf(start, "second"));
  expect(bodyOf(one, "first")).not.toBe(bodyOf(start, "first"));
});

test.each(["thumb", "riscv32", "x86-64"])(
  "on %s, options give the object that opt and llc give with them",
  async (target) => {
    const program = await loadProgram({ benchmark: "huffman", target, minsize: true });
    const actions = ["option<inline-threshold=200>", "default<Oz>", "option<disable-lsr>", "option<tail-merge-size=1>"];
    const optimised = nativeTool(
      "opt",
      ["-inline-threshold=200", "-passes=default<Oz>", "-discard-value-names", "-preserve-bc-uselistorder"],
      program.bitcode,
    );
    const { llc, opt } = await nativeCommands({ program, actions });
    const { data } = await emitFile({ program, actions, format: "o" });
    expect(nativeTool("llc", [...llc.split(" ").slice(1, -3), "-discard-value-names"], optimised).equals(data)).toBe(
      true,
    );
    expect(textAndData(data)).not.toBe(
      textAndData((await emitFile({ program, actions: "default<Oz>", format: "o" })).data),
    );
    expect(await parseSequence(opt)).toEqual(actions);
    expect(await parseSequence(readLink(writeLink({ passes: actions.join() })).passes)).toEqual(actions);
  },
);

test("an option never leaks into another state, environment or baseline", async () => {
  const choice = { benchmark: "dijkstra", target: "thumb", minsize: true };
  const settings = catalog.llvmOptions
    .filter(({ backEnds }) => backEnds.length === 0 || backEnds.includes("ARM"))
    .flatMap(({ name, values }) => values.map((value) => `option<${name}=${value}>`));
  // A program with other input is another program, for which a worker has cached nothing.
  let fresh = 0;
  const open = async () => {
    const env = await make("llvm-v0", { ...choice, stdin: String(fresh++) });
    await env.reset();
    return env;
  };
  const plainOf = async (env) => {
    await env.multistep(["sroa", "simplifycfg", "gvn"]);
    return env.observe(["Fingerprint", "obj", "CodeSizeOz"]);
  };
  const first = await open();
  const expected = await plainOf(first);
  const sizes = new Set();
  const property = fc.asyncProperty(fc.shuffledSubarray(settings, { minLength: 8, maxLength: 12 }), async (options) => {
    const [env, other] = [await open(), await open()];
    const before = await env.fork();
    await env.multistep([...options, "sroa", "simplifycfg", "gvn", "clang<Oz>"]);
    const [bytes, baseline] = await env.observe(["CodeSizeBytes", "CodeSizeOz"]);
    sizes.add(bytes);
    expect(baseline).toBe(expected[2]);
    for (const untouched of [before, other]) expect(await plainOf(untouched)).toEqual(expected);
    await Promise.all([env, before, other].map((each) => each.close()));
  });
  await fc.assert(property, { seed: 1, numRuns: 10 });
  expect(sizes.size).toBeGreaterThan(5);
  await first.close();
});

test("the check runs across marks, and finds a wrong pass inside only<>", async () => {
  const right = ["option<enable-pre=false>", "force-inline<big>", "clang<Oz>", "only<first>(gvn)"];
  expect((await validate({ program: calls, actions: right, run: false })).status).toBe("passed");
  const data = "_Atomic int n; void add(void) { n += 2; }";
  const wrong = await validate({ program: { name: "a.c", data }, target: "x86-64", actions: "only<add>(loweratomic)" });
  expect(wrong.culprit).toMatchObject({ step: 1, action: "only<add>(loweratomic)" });
});

test.each(["wasm32", "thumb", "x86-64"])(
  "on %s, size accounts for every byte, and for none that is zeroed",
  async (target) => {
    const program = { name: "a.c", data: `${calls.data} char zeroed[900]; char written[70] = {1};` };
    const choice = { program, target, minsize: true, actions: "forbid-inline<tiny>,clang<Oz>" };
    const { bytes, baseline, symbols, rest } = await size(choice);
    const byName = Object.fromEntries(symbols.map((symbol) => [symbol.name, symbol]));
    expect(Object.keys(byName).sort()).toEqual(["big", "first", "second", "tiny", "written"]);
    expect(byName.written).toMatchObject({ bytes: 70, baseline: 70, isFunction: false });
    expect(byName.tiny).toMatchObject({ baseline: 0, isFunction: true });
    expect(Math.min(rest.bytes, rest.baseline)).toBeGreaterThanOrEqual(0);
    if (target === "wasm32") return;
    const objects = await Promise.all(
      [choice.actions, "clang<Oz>"].map((actions) => emitFile({ ...choice, actions, format: "o" })),
    );
    expect([bytes, baseline]).toEqual(objects.map(({ data }) => textAndData(data)));
  },
);

test("the command line lists symbols, and gives a search in instructions its bytes", () => {
  const report = phasewalkJson("size", "shapes", "--target=thumb", "--actions=clang<Oz>");
  expect(report.bytes).toBe(report.baseline);
  expect(report.symbols.some(({ name, label }) => name.startsWith("_Z") && label.includes("::"))).toBe(true);
  const { best, size: inBytes } = phasewalkJson("search", "gcd", "--target=thumb", "--evaluations=5");
  const { bytes, baseline } = phasewalkJson("size", "gcd", "--target=thumb", `--actions=${best.actions.join()}`);
  expect(inBytes).toEqual({ bytes, baseline });
});
