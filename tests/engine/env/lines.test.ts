// Source lines, analyses, the back end and stepping through a run, held against LLVM's own tools.
import { spawnSync } from "node:child_process";
import {
  analyseFunction,
  callGraph,
  collectRemarks,
  describeValue,
  lines,
  make,
  mapLines,
  size,
  stepThrough,
  traceBackEnd,
  traceLine,
} from "phasewalk";
import { describe, expect, test } from "vitest";
import { phasewalkJson } from "../../support/cli.ts";
import { nativePath, nativeTool } from "../../support/native.ts";
import { c, overflow } from "../../support/programs.ts";
import { compareLineCopy } from "../../support/sweeps/lines.ts";

const source = `static int third(int x) {
  return x / 3;
}
int work(int x, int *out) {
  int unused = x * 77;
  for (int i = 0; i < 10; i++)
    out[i] ^= x;
  return third(x);
}
`;
const program = c(source);
const lineIn = (report, number: number) => report.lines.find(({ line }) => line === number);

describe("lines", () => {
  test("inlined code counts for the line that it was written on, and deleted code for none", async () => {
    const report = await lines({ program, target: "x86-64", actions: "clang<Oz>" });
    expect(lineIn(report, 2).ir).toEqual([expect.stringContaining("sdiv")]);
    expect(lineIn(report, 2).assembly.join()).toContain("idivl");
    expect(lineIn(report, 7).assembly.join()).toContain("xorl");
    expect([lineIn(report, 5), report.notes]).toEqual([undefined, []]);
  });

  test.each(["thumb", "aarch64", "riscv64"])("the lines' bytes are the function's, for %s", async (target) => {
    const state = { program: c("int mix(int a, int b) {\n  int c = a * b;\n  return c ^ a;\n}"), target };
    const report = await lines({ ...state, actions: "clang<Oz>" });
    const { symbols } = await size({ ...state, actions: "clang<Oz>" });
    expect(lineIn(report, 2).bytes + lineIn(report, 3).bytes).toBe(symbols.find(({ name }) => name === "mix").bytes);
  });

  test("IR from native clang keeps its line tables, and other IR stands for its own source", async () => {
    const flags = ["--target=x86_64-linux-gnu", "-g", "-O1", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"];
    const data = nativeTool("clang", [...flags, "-x", "c", "-", "-o", "-"], source);
    const report = await lines({ program: { name: "a.ll", data }, actions: "sroa" });
    expect(lineIn(report, 2).ir.join()).toContain("sdiv");

    const plain = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, 8\n  ret i32 %y\n}\n";
    const state = { program: { name: "b.ll", data: plain }, actions: "instcombine" };
    const [{ name, text }] = (await mapLines(state)).files;
    const line = text.split("\n").indexOf("  %y = mul i32 %x, 8") + 1;
    expect([name, lineIn(await lines(state), line).ir]).toEqual(["prepared.ll", ["%y = shl i32 %x, 3"]]);
    expect(await traceLine({ ...state, line })).toMatchObject([{ pass: "instcombine", kind: "changed" }]);
  });

  test("a line's history names the pass inside -O2 that deleted it, and the one that copied it", async () => {
    const state = { program, target: "x86-64", actions: "default<O2>" };
    expect((await traceLine({ ...state, line: 5 })).at(-1)).toMatchObject({
      kind: "deleted",
      after: 0,
      pass: "early-cse",
    });
    expect(await traceLine({ ...state, line: 7 })).toContainEqual(
      expect.objectContaining({ kind: "copied", pass: "loop-unroll-full" }),
    );
    expect(await traceLine({ ...state, line: 3 })).toEqual([]);
  });

  test("remarks have their lines", async () => {
    const remarks = await collectRemarks({ program, before: ["sroa"], step: "inline", lines: true });
    expect(remarks).toContainEqual(expect.objectContaining({ kind: "passed", location: expect.stringMatching(/:8:/) }));
  });

  test.each([1, 6, 11, 16, 21])("with line tables, random sequence %i gives the same code", async (seed) => {
    expect(await compareLineCopy(seed)).toEqual({ problem: undefined, difference: undefined });
  });

  test("the command gives what the API gives", async () => {
    expect(phasewalkJson("lines", "gcd", "--actions=sroa").lines).toEqual(
      (await lines({ benchmark: "gcd", actions: "sroa" })).lines,
    );
  });
});

describe("analyses", () => {
  const state = { program, actions: "sroa,simplifycfg,loop-rotate", function: "work" };

  test("a loop has its trip count, and its header its dominator", async () => {
    const { loops, facts } = await analyseFunction(state);
    expect(loops).toMatchObject([{ tripCount: "10", parent: null }]);
    expect(facts[loops[0].header].dominator).toBe(0);
    expect(facts[loops[0].header].frequency).toBeGreaterThan(1);
  });

  test("a counter has its range and its evolution", async () => {
    const [{ header }] = (await analyseFunction(state)).loops;
    expect(await describeValue({ ...state, place: { block: header, index: 0 } })).toMatchObject({
      unsignedRange: ["0", "9"],
      evolution: expect.stringContaining("{0,+,1}"),
    });
  });

  test("the call graph loses the call that is inlined", async () => {
    const callsOf = async (actions: string) => (await callGraph({ program, actions })).flatMap(({ calls }) => calls);
    expect([(await callsOf("sroa")).length, (await callsOf("sroa,inline")).length]).toEqual([1, 0]);
  });

  test("a pass that prints gives the text that opt gives, each time", async () => {
    const env = await make("llvm-v0", { benchmark: "gcd" });
    await env.reset();
    const ir = String(await env.observe("NamedIr"));
    const flags = ["-passes=print<loops>", "-disable-output"];
    const native = spawnSync(nativePath("opt"), flags, { input: ir, encoding: "utf8" }).stderr;
    expect(native).toContain("Loop at depth 1");
    for (const _ of [1, 2]) expect((await env.step("print<loops>")).info.output).toBe(native);
    await env.close();
    expect(phasewalkJson("run", "gcd", "--actions=print<loops>").steps[0].output).toBe(native);
  });
});

test("the register allocator is the pass that adds spills", async () => {
  const trace = await traceBackEnd({ benchmark: "sha", target: "thumb", actions: "clang<O3>" });
  const index = trace.runs.findIndex(({ spills }) => spills > 0);
  expect(trace.runs[index].pass).toBe("Greedy Register Allocator");
  const stores = (text: string) => text.match(/store \(s\d+\) into %stack\.\d+\)/g)?.length ?? 0;
  const { before, after } = trace.code(index);
  expect(stores(after)).toBeGreaterThan(stores(before));
});

describe("stepping through", () => {
  test("each instruction has its value, before and after the step", async () => {
    const { before, after, differs } = await stepThrough({ benchmark: "gcd", step: "sroa", arguments: [12, 18] });
    expect([before.ending, after.ending, differs]).toEqual(["returns 6", "returns 6", false]);
    const rows = after.ir.split("\n");
    const remainders = after.moments.filter(({ row }) => rows[row - 1].includes("urem"));
    expect(remainders.map(({ value }) => value)).toEqual(["12", "6", "0"]);
  });

  test("it opens on a function that the step leaves", async () => {
    expect(await stepThrough({ benchmark: "crc32", before: ["sroa"], step: "inline" })).toMatchObject({
      function: "main",
      after: { ending: "returns 0" },
    });
  });

  test("it opens on the input that a step gets wrong", async () => {
    const broken =
      "export default (M) => { llvm.instructions(M.getFunction('third')).at(-2).setOperand(1, llvm.ConstantInt.get(M.getFunction('third').getReturnType(), 4)); }";
    const walk = await stepThrough({ program: [program, { name: "a.pass.js", data: broken }], step: "pass<a>" });
    expect(walk.differs).toBe(true);
    expect(walk.before.ending).not.toBe(walk.after.ending);
  });

  test("the interpreter counts as many instructions as the linked program executes", async () => {
    const counts = [];
    // A program that asks for its input is linked and run. Both execute the same but for that one call.
    for (const first of ["", "getchar();"]) {
      const data = overflow.data.replace(
        "int main(void) {",
        `int main(void) { ${first} for (int i = 0; i < 99; i++) grows(i); largest = 1;`,
      );
      const env = await make("llvm-v0", { program: c(data) });
      await env.reset();
      counts.push(Number(await env.observe("ExecutedInstructionCount")));
      await env.close();
    }
    expect(counts[1] - counts[0]).toBe(1);
  });
});
