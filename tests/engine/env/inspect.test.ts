// Looking inside steps, held against native LLVM 19.
import { collectRemarks, compareControlFlow, evaluateAll, loadProgram, make, tracePasses } from "phasewalk";
import { expect, test } from "vitest";
import { nativeTool } from "../../support/native.ts";

const program = await loadProgram({ benchmark: "dijkstra" });
const opt = (...args: string[]) => nativeTool("opt", args, program.bitcode).toString();

test("a control-flow graph has the blocks and edges of opt's output", async () => {
  const flow = await compareControlFlow({
    program,
    before: ["sroa"],
    after: ["sroa", "simplifycfg"],
    function: "main",
  });
  const ir = opt("-S", "-passes=sroa,invalidate<all>,simplifycfg");
  const [, body] = /^define [^\n]*@main\(.*?\n(.*?)^}/ms.exec(ir);
  const expected = body.split("\n\n").map((block) => ({
    name: block.split(":")[0],
    next: [...new Set([...block.matchAll(/label %([\w.]+)/g)].map(([, name]) => name))],
  }));
  expect(expected.length).toBeGreaterThan(3);
  expect(
    flow.after.map(({ name, edges }) => ({ name, next: edges.map(({ target }) => flow.after[target].name) })),
  ).toEqual(expected);
  const gone = flow.before.filter(({ name }) => !expected.some((block) => block.name === name));
  expect(gone.length).toBeGreaterThan(0);
  expect(flow.before.filter(({ change }) => change === "removed")).toEqual(gone);
});

test("the remarks are those that opt records", async () => {
  const remarks = await collectRemarks({ program, step: "default<O3>" });
  // The inliner looks at the last flag before it explains its costs.
  const yaml = opt("-passes=default<O3>", "-disable-output", "-pass-remarks-output=-", "-pass-remarks-missed=.*");
  const recorded = [...yaml.matchAll(/^--- !(Passed|Missed|Analysis)\w*\nPass: +(.*)\nName: +(.*)\n/gm)];
  const ours = remarks.flatMap(({ kind, pass, name, count }) => Array(count).fill(`${kind} ${pass} ${name}`));
  expect(recorded.length).toBeGreaterThan(20);
  expect(ours.sort()).toEqual(recorded.map(([, kind, pass, name]) => `${kind.toLowerCase()} ${pass} ${name}`).sort());
});

test.each(["default<Oz>", "default<O3>"])("a trace of %s accounts for the whole step", async (step) => {
  const trace = await tracePasses({ program, step });
  const [end] = await evaluateAll({ program, sequences: [[step]] });
  expect({ cost: trace.runs.at(-1).instructions, fingerprint: trace.fingerprint }).toEqual(end);

  const pipeline = opt(`-passes=${step}`, "-print-pipeline-passes", "-disable-output", "-disable-verify");
  const named = new Set([...pipeline.split(/<.*?>|[(),\s]/), "loop-simplify", "lcssa"]);
  expect(trace.runs.filter(({ pass }) => !named.has(pass))).toEqual([]);

  const instructionsIn = (code: string) => code.match(/^ {2}[^ \]]/gm).length;
  for (const [index, run] of trace.runs.entries()) {
    const code = trace.code(index);
    expect(code !== undefined).toBe(run.changed);
    if (code && run.scope !== "scc") expect(instructionsIn(code.after) - instructionsIn(code.before)).toBe(run.change);
  }
});

test("each loop's run has the whole function, from the text before the step to the text after it", async () => {
  const loop = (n: number) => `for (int i = 0; i < n; i++) items[i] += n * ${n + 2};`;
  const data = `void f(int *items, int n) { ${Array.from({ length: 12 }, (_, n) => loop(n)).join(" ")} }`;
  const loops = { name: "loops.c", data };
  const [before, step] = [["sroa"], "loop-mssa(licm)"];
  const trace = await tracePasses({ program: loops, before, step });
  const texts = trace.runs.flatMap((_, index) => trace.code(index) ?? []);
  expect(texts.length).toBeGreaterThanOrEqual(12);
  expect(texts.slice(1).map(({ before }) => before)).toEqual(texts.slice(0, -1).map(({ after }) => after));

  const env = await make("llvm-v0", { program: loops });
  await env.reset();
  await env.multistep(before);
  expect(await env.observe("NamedIr")).toContain(texts[0].before);
  await env.step(step);
  expect(await env.observe("NamedIr")).toContain(texts.at(-1).after);
  expect(texts.at(-1).after).toMatch(/^define .*\n}\n$/ms);
  await env.close();
});

test("a step that crashes, or is several, is an error, and the next call works", async () => {
  await expect(tracePasses({ program, step: "trigger-crash-module" })).rejects.toThrow(/trigger-crash-module/);
  await expect(collectRemarks({ program, step: "sroa,gvn" })).rejects.toThrow(/takes one step/);
  expect((await tracePasses({ program, step: "-SROA" })).runs[0].pass).toBe("sroa");
});
