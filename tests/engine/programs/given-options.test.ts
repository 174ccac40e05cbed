// An option that a script gives is either followed or refused.
import { loadProgram, make, openDataset, size, stepThrough, traceDecisions, tracePasses } from "phasewalk";
import { expect, test } from "vitest";

test("options beside a loaded program win over its own", async () => {
  const program = await loadProgram({ benchmark: "gcd" });
  expect(await size({ program, target: "thumb" })).toEqual(await size({ benchmark: "gcd", target: "thumb" }));
  const options = { problem: "inlining", target: "x86-64" } as const;
  const [beside, named] = [{ program }, { benchmark: "gcd" }].map((code) => traceDecisions({ ...code, ...options }));
  expect((await beside).object).toEqual((await named).object);
});

test("minsize is true or false, so that a URI never claims it in vain", async () => {
  await expect(make("llvm-v0", { benchmark: "gcd", minsize: 1 as never })).rejects.toThrow("takes true or false");
});

test.each([tracePasses, stepThrough])("a call that takes its sequence as `before` refuses `actions`", async (call) => {
  const options = { benchmark: "gcd", actions: "sroa", step: "gvn" };
  await expect(call(options)).rejects.toThrow("Unknown option 'actions'.");
});

const odd = { benchmark: "gcd", odd: 1 };

test.each([
  ...`analyseFunction callGraph describeValue execute explore lines loadProgram mapLines nativeCommands search size
    stepThrough traceBackEnd validate writeLink`
    .split(/\s+/)
    .map((name) => [name, [odd]]),
  ...["collectRemarks", "tracePasses", "watchStep"].map((name) => [name, [{ ...odd, step: "sroa" }]]),
  ...["collectTrajectories", "evaluatePolicy", "makeProblem", "replayDecisions", "traceDecisions"].map((name) => [
    name,
    [{ ...odd, problem: "inlining" }],
  ]),
  ["addBenchmark", ["odd", { program: { name: "a.ll", data: "" }, odd: 1 }]],
  ["compareControlFlow", [{ ...odd, after: [] }]],
  ["describeEncoder", [{ odd: 1 }]],
  ["emitFile", [{ ...odd, format: "ll" }]],
  ["encodeLiveRanges", [[], { odd: 1 }]],
  ["evaluateAll", [{ ...odd, sequences: [] }]],
  ["evaluateEncoder", [[], { odd: 1 }]],
  ["loadForProblem", ["inlining", odd]],
  ["make", ["llvm-v0", odd]],
  ["makeSpace", [{ kind: "dict", members: [["a", { kind: "sequence", sizeRange: { odd: 1 } }]] }]],
  ["minimise", [{ ...odd, sequence: "sroa" }]],
  ["preprocess", [[], { problem: "inlining", quantiles: {}, odd: 1 }]],
  ["readSequence", ["sroa", { odd: 1 }]],
  ["traceLine", [{ ...odd, line: 1 }]],
  ["trainEncoder", [[], { odd: 1 }]],
  ["trainPolicy", [{ problem: "inlining", programs: [odd] }]],
  ["writeStates", [[], { odd: 1 }]],
])("%s refuses an unknown option by name", async (name, given) => {
  const { [name]: call } = await import("phasewalk");
  await expect(async () => call(...given)).rejects.toThrow(/Unknown option.* 'odd'/);
});

test("the methods of an environment and of a data set refuse an unknown option by name", async () => {
  const env = await make("llvm-v0", { benchmark: "gcd" });
  await env.reset();
  const derived = { name: "Own", from: "Ir", derive: () => 0, odd: 1 };
  for (const call of [
    () => env.reset({ odd: 1 }),
    () => env.select({ odd: 1 }),
    () => env.step("sroa", { odd: 1 }),
    () => env.validate(undefined, { odd: 1 }),
    () => env.addObservation(derived),
    () => env.addReward(derived),
    async () => (await openDataset("phasewalk-v1")).sample(1, { odd: 1 }),
  ]) {
    await expect(call()).rejects.toThrow("Unknown option 'odd'.");
  }
});

test("loadProgram refuses an unknown reward", async () => {
  await expect(loadProgram({ benchmark: "gcd", reward: "CodeSize" })).rejects.toThrow("Unknown reward 'CodeSize'");
});
