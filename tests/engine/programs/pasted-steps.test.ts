// Sequences as other tools print them. Native opt says what a pasted command means.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { catalog, loadProgram, make, parseSequence, readSequence } from "phasewalk";
import { expect, test } from "vitest";
import { phasewalk, phasewalkJson } from "../../support/cli.ts";
import { nativeTool } from "../../support/native.ts";

const legacyPath = new URL("../../support/pasted/legacy-O2-flags.txt", import.meta.url).pathname;

async function fingerprintOf(choice, text = "") {
  const env = await make("llvm-v0", choice);
  await env.reset();
  await env.multistep(text);
  const result = { fingerprint: await env.observe("Fingerprint"), steps: env.actions };
  await env.close();
  return result;
}

/** Checks that the pasted command gives opt's code, and returns its steps. */
async function stepsAsInOpt(benchmark: string, pipeline: string): Promise<string[]> {
  const data = nativeTool("opt", [`-passes=${pipeline}`], (await loadProgram({ benchmark })).bitcode);
  const { fingerprint, steps } = await fingerprintOf({ benchmark }, `opt -S -passes='${pipeline}' a.ll`);
  expect(fingerprint, pipeline).toBe((await fingerprintOf({ program: { name: "a.bc", data } })).fingerprint);
  return steps;
}

test.each([
  ["inline,sroa,instcombine,simplifycfg,gvn", ["cgscc(inline,sroa,instcombine,simplifycfg,gvn)"]],
  ["loop-rotate,indvars", ["function(loop(loop-rotate,indvars))"]],
  ["licm,loop-rotate", ["function(loop-mssa(licm,loop-rotate))"]],
  ["sroa,simplifycfg,gvn", ["sroa", "simplifycfg", "gvn"]],
  ["globalopt,sroa,inline,function-attrs", ["globalopt", "sroa", "inline", "functionattrs"]],
  // One by one, these give other code.
  [
    "sroa,indvars,gvn,loop-rotate,indvars,loop-reduce,loop-reduce",
    [expect.stringMatching(/^function\(sroa,.*reduce\)$/)],
  ],
  ["ipsccp,default<O1>", ["module(ipsccp)", "default<O1>"]],
])("opt -passes=%s gives the code that opt gives", async (pipeline, steps) => {
  expect(await stepsAsInOpt("dijkstra", pipeline)).toEqual(steps);
});

test("so does any pipeline", async () => {
  const passes = fc.constantFrom(
    ...["sroa", "gvn", "simplifycfg", "jump-threading", "loop-rotate", "indvars", "loop-unroll", "early-cse", "dse"],
    ...[
      "reassociate",
      "correlated-propagation",
      "loop-reduce",
      "instcombine<no-verify-fixpoint>",
      "function(loop-mssa(licm))",
    ],
  );
  const first = fc.constantFrom("sroa", "mem2reg", "inline,sroa");
  await fc.assert(
    fc.asyncProperty(first, fc.array(passes, { minLength: 6, maxLength: 14 }), async (opening, rest) => {
      await stepsAsInOpt("dijkstra", [opening, ...rest].join());
    }),
    { seed: 1, numRuns: 25 },
  );
});

test("the command line gives opt's count, and says why the passes are one step", () => {
  const command = "--actions=opt -passes=inline,sroa,instcombine,simplifycfg,gvn";
  expect(phasewalk("run", "dijkstra", command, "--observe=IrInstructionCount")).toMatchObject({
    stdout: "313\n",
    stderr: expect.stringContaining("opt nests these passes under the first, inline"),
  });
});

test.each([
  ["opt -passes=sroa a.ll -o b.bc && opt -passes=gvn b.bc -o c.bc", "sroa gvn"],
  ["opt -passes=sroa a.ll | opt -passes=gvn | llc -O2", "sroa gvn"],
  ["opt -passes=sroa a.ll -o a.ll; opt -passes=gvn a.ll -o a.ll", "sroa gvn"],
  ["$ clang -O2 -S -emit-llvm a.c\r\n$ opt -sroa a.ll -o b.ll\r\n$ opt -gvn b.ll\r\n", "sroa gvn"],
  ["# mine\ropt -passes=sroa \\\r a.ll -o b.ll\ropt -passes=gvn b.ll\r", "sroa gvn"],
  ["; RUN: opt < %s -passes=sroa,gvn -S | FileCheck %s", "sroa gvn"],
  ["opt -passes=dce -passes=sroa,gvn -print-after-all -stats a.ll 2> log", "sroa gvn"],
  ["opt -passes=sroa,\n  gvn a.ll", "sroa gvn"],
  ["opt -passes=gvn<no-pre;load-pre> a.ll", "gvn<no-pre;load-pre>"],
  ['"C:\\Program Files\\LLVM\\bin\\opt.exe" -passes="sroa,gvn" a.ll', "sroa gvn"],
  ["mem2reg\nopt -O2 a.ll", "mem2reg default<O2>"],
  ["opt -inline -sroa -ipsccp input.bc -o output.bc", "inline sroa ipsccp"],
  ["opt  input.bc -o output.bc", ""],
])("%j is read whole", async (text, steps) => {
  expect((await parseSequence(text)).join(" ")).toBe(steps);
});

test.each([
  ["opt -O2 -disable-loop-unrolling a.ll", "cannot follow opt's option -disable-loop-unrolling"],
  ["opt -passes=sroa -mtriple=aarch64 a.ll", "-mtriple=aarch64. The target"],
  ["opt -load-pass-plugin=./mine.so -passes=mine a.ll", "-load-pass-plugin"],
  ["opt -passes=sroa @more.rsp", "@more.rsp"],
  ["-sroa -unroll-cuont=4", "-unroll-cuont=4"],
  ["opt -S a.ll -o b.ll", "names no passes"],
  ["opt -O2 a.ll -o b.ll\nopt -O3 a.ll -o c.ll", "start from a.ll, so they are not one sequence"],
  ["opt -passes=sroa gvn a.ll", "'gvn'"],
  ["opt -passes=sroa gvn", "'gvn'"],
  ["opt -passes=sroa a.ll\ngvn, instcombne.", "instcombne"],
  ["-domtree -loops", "is an analysis"],
])("%j is refused by name", async (text, message) => {
  await expect(parseSequence(text)).rejects.toThrow(message);
});

test("a list from -debug-pass=Arguments runs, and a note names all that it leaves out", async () => {
  const text = readFileSync(legacyPath, "utf8");
  const { steps, notes } = await readSequence(text);
  expect(steps.slice(0, 6)).toEqual([
    "verify",
    "lower-expect",
    "simplifycfg",
    "sroa",
    "early-cse",
    "annotation2metadata",
  ]);
  const skipped = notes
    .join()
    .match(/^Skipped the analyses.*: (.*)\.$/)[1]
    .split(", ");
  expect(skipped).toEqual(expect.arrayContaining(["tti", "domtree", "basic-aa", "lcssa-verification"]));
  const kept = text
    .trim()
    .split(/\s+/)
    .map((flag) => flag.slice(1))
    .filter((name) => !skipped.includes(name));
  expect(steps).toEqual(kept.map((name) => name.replace("function-attrs", "functionattrs")));
  expect(await parseSequence(text.replace(/^ /gm, "Pass Arguments:  "))).toEqual(steps);
  expect(phasewalkJson("validate", "dijkstra", `--actions=@${legacyPath}`).status).toBe("passed");
});

test("names from still older releases are mapped or dropped, each with a note", async () => {
  expect(await readSequence("-basicaa -scalarrepl -bb-vectorize -gvn")).toEqual({
    steps: ["sroa", "gvn"],
    notes: [
      expect.stringMatching(/^Skipped.*: basicaa\.$/),
      expect.stringMatching(/^Dropped.*: bb-vectorize\.$/),
      expect.stringMatching(/scalarrepl as sroa\.$/),
    ],
  });
});

test("in CompilerGym's form, no step is taken for an option", async () => {
  const steps = [
    ...catalog.actions.map(({ name }) => name),
    "simplifycfg<bonus-inst-threshold=2;no-keep-loops>",
    "debugify",
  ];
  expect(await readSequence(`opt -${steps.join(" -")} input.bc -o output.bc`)).toEqual({ steps, notes: [] });
});
