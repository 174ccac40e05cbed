// A pass in JavaScript: a step like any other, whose mistakes are explained, and which reaches nothing but its module.
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { explore, make, readLink, validate, watchStep, writeLink } from "phasewalk";
import { describe, expect, test } from "vitest";
import { phasewalkJson } from "../../support/cli.ts";
import { deadCode, forEachInstruction } from "../../support/pass-class.ts";
import { folderWith } from "../../support/scratch.ts";

const fileOf = (data: string) => ({ name: "mine.pass.js", data });
const withPass = (data: string, benchmark = "gcd") => ({ benchmark, program: fileOf(data) });
const watch = (code: string) => watchStep({ ...withPass(code), before: ["sroa"], step: "pass<mine>" });
const watchBody = (body: string) => watch(`export default function (M) {\n${body}\n}`);
const onIr = (ir: string, code: string) => ({ program: [{ name: "a.ll", data: ir }, fileOf(code)] });

async function irAfter(choice, steps: string): Promise<string> {
  const env = await make("llvm-v0", choice);
  await env.reset();
  expect((await env.multistep(steps.split(","))).info.error_details).toBeUndefined();
  return String(await env.observe("Ir").finally(() => env.close()));
}

describe("as a step", () => {
  const dead = deadCode.solution.code;

  test("it is searched over, goes in a link, and runs from the command line", async () => {
    const choice = withPass(dead, "json");
    const { best } = await explore({ ...choice, actions: "mem2reg,pass<mine>", episodeLength: 2, workers: 2 });
    expect(best.actions).toEqual(["mem2reg", "pass<mine>"]);
    const expected = await irAfter({ benchmark: "json" }, "mem2reg,dce");
    const { benchmark, program, passes } = readLink(writeLink({ ...choice, passes: "mem2reg,pass<mine>" }));
    expect(await irAfter({ benchmark, program }, String(passes))).toBe(expected);

    const path = join(folderWith({ "mine.pass.js": `\uFEFF${dead.replaceAll("\n", "\r\n")}` }), "mine.pass.js");
    const result = phasewalkJson("run", "json", path, "--actions=mem2reg,pass<mine>", "--observe=Ir");
    expect([result.observations.Ir, result.pipeline]).toEqual([expected, null]);
  });

  test("integers are exact, however wide", async () => {
    const ir = "define i128 @f() {\n  ret i128 -170141183460469231731687303715884105727\n}";
    const code = forEachInstruction(
      "I.setOperand(0, llvm.ConstantInt.get(F.getReturnType(), I.getOperand(0).getSExtValue() + 1n));",
    );
    expect(await irAfter(onIr(ir, code), "pass<mine>")).toContain("i128 -170141183460469231731687303715884105726");
  });

  test("it prints, and notes blocks", async () => {
    const { output, notes, ir } = await watchBody(
      "const F = M.getFunction('gcd'); console.log(F.getName(), [1n, 2]); llvm.note(F.getEntryBlock(), 'first');",
    );
    expect(output).toBe("gcd [1, 2]\n");
    expect(notes.map(({ row, text }) => [ir.split("\n")[row - 1], text])).toEqual([["entry:", "first"]]);
  });
});

describe("mistakes", () => {
  test.each([
    ["null.x;", /mine.pass.js:2:\d+: error: TypeError/],
    ["let x = ;", /mine.pass.js:2:\d+: error: SyntaxError/],
    ["const I = M.getFunction('gcd').getEntryBlock().front(); I.eraseFromParent();\nI.getOpcode();", /:3:.*erased/],
    ["M.getFunction(7);", /:2:.*getFunction/],
    ["M.getfunction('gcd');", /Did you mean getFunction/],
    ["8n % 2;", /Write 1n/],
    ["new llvm.IRBuilder(M.getFunction('gcd').getEntryBlock().front()).CreateNot(3);", /ConstantInt.get/],
    ["for (;;);", /mine.pass.js:\d.*did not finish/],
    ["for (;;) try { for (;;); } catch {}", /did not finish/],
    ["/(a+)+$/.test('a'.repeat(60) + 'b');", /did not finish/],
    ["const deeper = () => deeper() + 1; deeper();", /stack overflow|too deep/],
  ])("%s", async (body, fault) => {
    expect((await watchBody(body)).fault).toMatch(fault);
  });

  test("the verifier's complaint stands on the instruction", async () => {
    const { fault, ir, invalidRows } = await watch(
      forEachInstruction("if (I instanceof llvm.BinaryOperator) I.moveBefore(F.getEntryBlock().front());"),
    );
    expect(fault).toContain("does not dominate all uses");
    expect(invalidRows.map((row) => ir.split("\n")[row - 1]).join()).toContain("urem");
  });

  test("the checker finds the odd input of arithmetic that is nearly right", async () => {
    const ir = "define i32 @half(i32 %x) {\n  %y = sdiv i32 %x, 2\n  ret i32 %y\n}";
    const shift = forEachInstruction(
      "if (!I.isTerminator()) I.replaceAllUsesWith(new llvm.IRBuilder(I).CreateAShr(I.getOperand(0), llvm.ConstantInt.get(I.getType(), 1)));",
    );
    expect((await validate({ ...onIr(ir, shift), actions: "pass<mine>" })).errors).toEqual([
      "half(-7): after the step it returns -4; before, it returns -3.",
    ]);
  });
});

describe("containment", () => {
  test("there is nothing but the language, console.log and llvm, by any way round", async () => {
    const { output } = await watchBody(`
      const outer = [globalThis, (0, eval)("this"), console.log.constructor("return this")(), M.getFunction.constructor("return this")()];
      console.log(outer.every((each) => each === globalThis));
      console.log(Object.getOwnPropertyNames(globalThis).join());`);
    const [isOneWorld, names] = output.split("\n");
    const language = new Set(runInNewContext("Object.getOwnPropertyNames(globalThis)") as string[]);
    // These are newer than Node 20, or QuickJS's name for running out of stack.
    for (const name of ["Float16Array", "Iterator", "InternalError"]) language.add(name);
    expect(isOneWorld).toBe("true");
    expect(names.split(",").filter((name) => !language.has(name))).toEqual(["llvm"]);
    expect(names).not.toMatch(/WebAssembly|Date/);
  });

  test.each(["node:fs", "./other.js"])("%s cannot be imported", async (name) => {
    expect((await watch(`import "${name}"; export default () => {}`)).fault).toMatch(/import|module/);
  });

  test("nothing is left from one run for the next, and random numbers repeat", async () => {
    const body = "console.log(globalThis.left, llvm.left, Math.random()); globalThis.left = llvm.left = 1;";
    const { output } = await watchBody(body);
    expect(output).toMatch(/^undefined undefined /);
    expect((await watchBody(`${body};`)).output).toBe(output);
  });

  test.each([
    "const all = []; for (;;) all.push(new Array(1e5).fill(1));",
    "const all = []; for (;;) all.push({});",
    "let text = 'x'; for (;;) text += text.toUpperCase();",
    "const builder = new llvm.IRBuilder(M.getFunction('gcd').getEntryBlock().front()); for (;;) builder.CreateAlloca(M.getFunction('gcd').getReturnType());",
    "for (;;) console.log('x'.repeat(1e5));",
  ])("memory is capped: %s", async (body) => {
    const before = process.memoryUsage.rss();
    expect((await watchBody(body)).fault).toMatch(/memory|too long|fuel|prints|more than/);
    expect(process.memoryUsage.rss() - before).toBeLessThan(500e6);
    expect((await watchBody("console.log(1)")).output).toBe("1\n");
  });
});
