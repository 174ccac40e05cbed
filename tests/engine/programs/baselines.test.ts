// The front end and the baselines, beside native clang.
import { join } from "node:path";
import { baselineStep, emitFile, loadProgram, make, nativeCommands, parseSequence, search } from "phasewalk";
import { expect, test } from "vitest";
import { checkout } from "../../../wasm/toolchain/shell.ts";
import { nativeTool } from "../../support/native.ts";
import { elfTargets, openSubject, sizesAfter } from "../../support/oracles/clang-levels.ts";

const bundled = (file) => join(checkout, "benchmarks-small", file);
const unrollFour = {
  name: "sum4.c",
  data: "int sum4(const int *a) { int s = 0; for (int i = 0; i < 4; i++) s += a[i]; return s; }",
};

async function observe(choice, steps, names) {
  const env = await make("llvm-v0", choice);
  await env.reset();
  await env.multistep(steps);
  const values = await env.observe(names);
  await env.close();
  return values;
}

test.each(["O1", "O2", "O3", "Os", "Oz"])(
  "clang<%s> gives the instructions and bytes of native clang",
  async (level) => {
    const subject = await openSubject(bundled("matrix.c"), "x86-64");
    expect(await sizesAfter(subject.bitcode, `clang<${level}>`)).toEqual(await subject.sizesByClang(level));
  },
);

test.each(elfTargets)("on %s, both baselines are native clang's", async (target) => {
  const subject = await openSubject(bundled("huffman.c"), target);
  for (const level of ["O3", "Oz"]) {
    expect(await sizesAfter(subject.bitcode, `clang<${level}>`)).toEqual(await subject.sizesByClang(level));
  }
});

test("a loop of C unrolls, unless its source forbids it", async () => {
  const steps = ["sroa", "loop-rotate", "loop-unroll", "simplifycfg"];
  expect(await observe({ program: unrollFour }, steps, "Ir")).not.toMatch(/\bphi\b|\bbr\b/);
  const program = { ...unrollFour, data: unrollFour.data.replace("for", '_Pragma("nounroll") for') };
  expect(await observe({ program }, steps, "Ir")).toMatch(/\bphi\b/);
});

test("with minsize, C is compiled as for -Oz", async () => {
  const program = { name: "a.c", data: "#ifdef __OPTIMIZE_SIZE__\nint small;\n#else\nint fast;\n#endif" };
  expect(await observe({ program }, [], "Ir")).toContain("@fast");
  expect(await observe({ program, minsize: true }, [], "Ir")).toContain("@small");
});

test("the Oz baseline does not unroll, where default<Oz> does", async () => {
  const matrix = { benchmark: "matrix" };
  const [byOpt, baseline] = await observe(matrix, ["default<Oz>"], ["IrInstructionCount", "IrInstructionCountOz"]);
  expect(baseline).toBe(await observe(matrix, ["clang<Oz>"], "IrInstructionCount"));
  expect(byOpt / baseline).toBeGreaterThan(1.5);
});

test("clang<O3> takes away the marks of -Oz, and keeps those of the source", async () => {
  const data = "int plain(int x) { return x; } __attribute__((cold)) int rare(int x) { return x; }";
  const ir = await observe({ program: { name: "a.c", data }, minsize: true }, ["clang<O3>"], "Ir");
  const marksOf = (name) => new RegExp(`Function Attrs: (.*)\\ndefine .*@${name}`).exec(ir)[1].match(/\w+size/g);
  expect([marksOf("plain"), marksOf("rare")]).toEqual([null, ["optsize"]]);
  const sizes = ["CodeSizeO3", "IrInstructionCountO3"];
  const crc32 = { benchmark: "crc32", target: "thumb" };
  expect(await observe({ ...crc32, minsize: true }, [], sizes)).toEqual(await observe(crc32, [], sizes));
});

test("only IR that is counted in instructions has the baselines of opt", async () => {
  const source = await loadProgram({ benchmark: "matrix" });
  const ir = await loadProgram({ program: { name: "matrix.bc", data: source.bitcode } });
  for (const [program, reward, cost, step] of [
    [source, "IrInstructionCountOz", "IrInstructionCount", "clang<Oz>"],
    [ir, "IrInstructionCountOz", "IrInstructionCount", "default<Oz>"],
    [ir, "ObjectTextSizeOz", "ObjectTextSizeBytes", "clang<Oz>"],
  ]) {
    expect(baselineStep("Oz", program, reward)).toBe(step);
    const [afterStep, baseline] = await observe(program.choice, [step], [cost, reward]);
    const { baselines } = await search({ ...program.choice, reward, algorithm: "random", evaluations: 1 });
    expect([baseline, baselines.Oz]).toEqual([afterStep, afterStep]);
  }
});

test("an answer has a pipeline for opt, unless it is the unbeaten baseline", async () => {
  const unbeaten = await search({ benchmark: "matrix", reward: "CodeSizeOz", evaluations: 1 });
  expect(unbeaten.best.cost).toBeLessThanOrEqual(unbeaten.baselines.Oz);
  const only = await search({ benchmark: "matrix", actions: "clang<Oz>", algorithm: "greedy" });
  expect(only.best).toMatchObject({ actions: expect.arrayContaining(["clang<Oz>"]), pipeline: null, verified: true });

  const onClang = await search({ benchmark: "matrix", form: "any", evaluations: 40 });
  expect(onClang.best.cost).toBeLessThan(onClang.baselines.Oz);

  const { best, baselines } = await search({ benchmark: "json", evaluations: 30 });
  expect(best.cost).toBeLessThan(baselines.Oz);
  const data = nativeTool("opt", [`-passes=${best.pipeline}`], (await loadProgram({ benchmark: "json" })).bitcode);
  expect((await loadProgram({ program: { name: "a.bc", data } })).instructions).toBe(best.cost);
});

test("after clang<O3>, the exported llc command gives the same object", async () => {
  const choice = { benchmark: "json", target: "x86-64", actions: ["clang<O3>"] };
  const { opt, llc } = await nativeCommands(choice);
  expect(opt).toMatch(/^phasewalk emit --actions='clang<O3>'/);
  const flags = llc.split(" ").slice(1, -3);
  expect(flags).toContain("-O3");
  const expected = nativeTool(
    "llc",
    [...flags, "-discard-value-names"],
    (await emitFile({ ...choice, format: "bc" })).data,
  );
  expect(expected.equals((await emitFile({ ...choice, format: "o" })).data)).toBe(true);
});

test("a level of clang's is read in any letter case, and beside an opt command", async () => {
  expect(await parseSequence("CLANG<oz>, -clang<O3> Oz")).toEqual(["clang<Oz>", "clang<O3>", "default<Oz>"]);
  expect(await parseSequence("clang<Oz>\nopt -passes=gvn a.ll")).toEqual(["clang<Oz>", "gvn"]);
  await expect(parseSequence("clang<O4>")).rejects.toThrow("clang<O4>");
});
