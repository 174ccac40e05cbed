import { addBenchmark, catalog, listBenchmarks, make, parseSequence } from "phasewalk";
import { describe, expect, test } from "vitest";
import { phasewalk } from "../../support/cli.ts";
import { startSum, sum, sumPath } from "../../support/sum.ts";

const crash = "trigger-crash-module";

test.each([
  ["llvm-v0", null, null],
  ["llvm-ic-v0", null, "IrInstructionCountOz"],
  ["llvm-codesize-v0", null, "ObjectTextSizeOz"],
  ["llvm-autophase-ic-v0", "Autophase", "IrInstructionCountOz"],
  ["llvm-autophase-codesize-v0", "Autophase", "ObjectTextSizeOz"],
  ["llvm-ir-ic-v0", "Ir", "IrInstructionCountOz"],
  ["llvm-ir-codesize-v0", "Ir", "ObjectTextSizeOz"],
])("the preset %s", async (preset, observationSpace, rewardSpace) => {
  const env = await make(preset);
  expect(env).toMatchObject({ observationSpace, rewardSpace, benchmark: "benchmark://phasewalk-v1/qsort" });
  expect(env.actionSpace).toMatchObject({ kind: "Commandline", name: "PassesAll", n: 124 });
  await env.close();
});

test.each([
  ["llvm-v9", {}, "Unknown environment 'llvm-v9'"],
  ["llvm-v0", { observationSpace: "Autofase" }, "Autophase"],
  ["llvm-v0", { rewardSpace: "Nothing" }, "Unknown reward"],
  ["llvm-v0", { benchmrak: "sha" }, "Unknown option 'benchmrak'"],
  ["llvm-v0", { benchmark: "cbench-v1/qsort" }, "no data set 'cbench-v1'"],
  ["llvm-v0", { actions: [] }, "empty"],
  ["llvm-v0", { actions: "" }, "empty"],
  ["llvm-v0", { actions: ["sroa", "nothing"] }, "nothing"],
  ["llvm-v0", { timeLimit: 0 }, "time limit"],
  ["llvm-v0", { timeLimit: Number.NaN }, "time limit"],
  ["llvm-v0", { timeLimit: "5" }, "time limit"],
  ["llvm-v0", { deadline: -1 }, "deadline"],
])("make(%s, %j) is refused", async (preset, options, message) => {
  await expect(make(preset, options)).rejects.toThrow(message);
});

describe("an episode", () => {
  test("needs a reset, which restores the module and the rewards", async () => {
    const env = await make("llvm-v0", { program: sum });
    await expect(env.step("sroa")).rejects.toThrow("Call reset()");
    expect(await env.reset()).toBeUndefined();
    expect(await env.step("sroa")).toMatchObject({ observation: undefined, reward: undefined });
    expect(env.episodeReward).toBeUndefined();
    for (let round = 0; round < 2; round++) {
      expect(await env.reset({ observationSpace: "IrInstructionCount", rewardSpace: "IrInstructionCount" })).toBe(19);
      expect([env.actions, env.episodeReward]).toEqual([[], 0]);
      expect((await env.step("mem2reg")).reward).toBe(9);
    }
    await expect(env.reset({ observationSpace: "Nothing" })).rejects.toThrow("Unknown observation");
    expect(env.actions).toEqual(["mem2reg"]);
  });

  test("takes names and indices, and gives lists for lists", async () => {
    const env = await startSum();
    const index = env.actionSpace.names.indexOf("-mem2reg");
    const info = { action_had_no_effect: false, new_action_space: false };
    expect(await env.step(index)).toEqual({ observation: 10, reward: 9, done: false, info });
    const lists = { observations: ["IrInstructionCountO0", "IrInstructionCount"], rewards: ["IrInstructionCount"] };
    expect(await env.multistep("instsimplify gvn<pre>", lists)).toMatchObject({ observation: [19, 9], reward: [1] });
    expect(env.episodeReward).toBe(9);
    expect(env.actions).toEqual(["mem2reg", "instsimplify", "gvn<pre>"]);
    expect(env.actionIndices).toEqual([index, env.actionSpace.names.indexOf("-instsimplify"), null]);
    for (const action of [124, -1, 0.5, undefined]) await expect(env.step(action)).rejects.toThrow(/action/i);
    expect(env.actions).toHaveLength(3);
  });

  test("tells by the code whether a step had an effect", async () => {
    const env = await startSum({ program: { name: "a.ll", data: "@g = internal global i32 0" } });
    expect((await env.multistep([])).info.action_had_no_effect).toBe(true);
    expect((await env.step("strip")).info.action_had_no_effect).toBe(false);
    // strip always claims a change.
    expect((await env.step("strip")).info.action_had_no_effect).toBe(true);
  });

  test("reading a reward advances its space alone, and selecting another zeroes the sum", async () => {
    const env = await startSum();
    await env.step("mem2reg");
    expect(await env.reward("IrInstructionCountNorm")).toBe(9 / 19);
    expect(await env.reward("IrInstructionCountNorm")).toBe(0);
    expect(env.episodeReward).toBe(9);
    await env.select({ rewardSpace: "IrInstructionCountNorm" });
    await env.step("instsimplify");
    expect(env.episodeReward).toBe(1 / 19);
  });

  test("a CodeSize reward turns minsize on, and so starts again", async () => {
    const env = await startSum();
    await env.step("mem2reg");
    await env.select({ rewardSpace: "CodeSizeBytes" });
    expect([env.actions, env.benchmark]).toEqual([[], "benchmark://user-v0/sum.ll?minsize=1"]);
  });

  test("a benchmark that is assigned waits for the reset", async () => {
    const env = await startSum();
    env.benchmark = "gcd";
    expect((await env.step("mem2reg")).observation).toBe(10);
    expect(await env.reset()).toBe(catalog.benchmarks.find(({ name }) => name === "gcd").instructions);
  });

  test("a fork has the same past, and its own future", async () => {
    const env = await startSum({ timeLimit: 2 });
    await env.step("mem2reg");
    const copy = await env.fork();
    expect(await copy.step("instsimplify")).toMatchObject({
      reward: 1,
      done: true,
      info: { "TimeLimit.truncated": true },
    });
    expect([copy.episodeReward, env.episodeReward, env.actions]).toEqual([10, 9, ["mem2reg"]]);
    await copy.close();
    await expect(copy.observe("Ir")).rejects.toThrow("closed");
    expect((await env.step("instsimplify")).reward).toBe(1);
    expect(await (await (await make("llvm-v0", { program: sum })).fork()).observe("IrInstructionCount")).toBe(19);
  });

  test("calls that overlap take effect in order", async () => {
    const env = await startSum();
    const [, , undone, last] = await Promise.all([
      env.step("mem2reg"),
      env.step("instsimplify"),
      env.undo(),
      env.reset(),
    ]);
    expect([undone, last]).toEqual([10, 19]);
  });

  test("a failed step gives defaults and takes back the total, until it is undone", async () => {
    const env = await startSum();
    await env.step("mem2reg");
    const failed = await env.step(crash, { observations: ["Autophase", "Ir"] });
    expect(failed).toMatchObject({ reward: -9, done: true, info: { error_type: "abort" } });
    expect(failed.observation).toEqual([new Int32Array(56), ""]);
    expect([env.episodeReward, env.actions]).toEqual([0, ["mem2reg", crash]]);
    await expect(env.step("gvn")).rejects.toThrow("Undo it, or reset");
    expect([await env.undo(), env.episodeReward]).toEqual([10, 9]);
  });

  test("both forms of its command line read back as its steps", async () => {
    const env = await startSum();
    expect(await parseSequence((await env.state()).commandline)).toEqual([]);
    await env.multistep(["mem2reg", "globaldce"]);
    expect((await env.state()).commandline).toBe("opt -mem2reg -globaldce input.bc -o output.bc");
    expect(await env.commandline()).toBe("opt -passes='function(mem2reg),globaldce' input.bc -o output.bc");
    await env.multistep(["gvn<pre>", "default<Oz>", "function(dce,adce)"]);
    expect(await parseSequence((await env.state()).commandline)).toEqual(env.actions);
    expect(await parseSequence(await env.commandline())).toEqual(env.actions);
  });
});

test("the three wrappers nest", async () => {
  const env = await startSum({ actions: ["instsimplify", "-MEM2REG"], timeLimit: 5, terminalAction: true });
  expect(env.actionSpace).toMatchObject({
    name: "CommandlineWithTerminalAction<ConstrainedCommandline<PassesAll, 2>>",
    names: ["-instsimplify", "-mem2reg", "# end-of-episode"],
  });
  expect(await env.multistep([1, 2, 0])).toMatchObject({ reward: 9, done: true, info: { terminal_action: true } });
  expect(env.actionIndices).toEqual([1]);
  await env.reset();
  expect((await env.multistep([0, 0, 0, 0])).done).toBe(false);
  expect((await env.step(0)).info["TimeLimit.truncated"]).toBe(true);
});

test("a baseline that does not shrink the program brings a caveat", async () => {
  const least = { name: "least.ll", data: "define void @f() { ret void }" };
  const caveat = async (program, rewardSpace) => (await startSum({ program, rewardSpace })).caveat();
  expect(await caveat(least, "IrInstructionCountOz")).toMatch(/^-Oz does not shrink this program/);
  expect(await caveat(least, "IrInstructionCount")).toBeUndefined();
  expect(await caveat(sum, "IrInstructionCountOz")).toBeUndefined();
  const leastPath = sumPath.replace("sum.ll", "least.ll");
  expect(phasewalk("run", leastPath, "--reward=IrInstructionCountO3").stderr).toContain("-O3 does not shrink");
  expect(phasewalk("run", sumPath).stderr).toBe("");
});

describe("derived spaces", () => {
  const half = { name: "Half", from: "IrInstructionCount", derive: (count) => count / 2 + 1 };

  test("an observation is made from others, and its default from theirs", async () => {
    const env = await startSum();
    await env.addObservation({ ...half, space: { kind: "Scalar", min: 1 } });
    await env.addObservation({ name: "Both", from: ["half", "ObjectTextSizeO0"], derive: ([count]) => [count] });
    expect(await env.reset({ observationSpace: "Half" })).toBe(10.5);
    expect((await env.step("mem2reg")).observation).toBe(6);
    expect(await (await env.fork()).observe(["Both", "IrInstructionCount"])).toEqual([[6], 10]);
    expect(await env.describeObservation()).toMatchObject({ default: 1, space: { min: 1 }, platformDependent: false });
    expect(await env.describeObservation("Both")).toMatchObject({ deterministic: true, platformDependent: true });
    expect((await env.step(crash)).observation).toBe(1);
  });

  test("a reward follows forks, undo, failure and validation as the core's do", async () => {
    const env = await startSum();
    const derive = ({ start, previous, current, steps }) => (19 * (previous - current)) / start - steps.length / 4;
    await env.addReward({ name: "Thrifty", from: "IrInstructionCount", derive });
    await env.reset({ rewardSpace: "Thrifty" });
    expect((await env.step("mem2reg")).reward).toBe(8.75);
    const copy = await env.fork();
    expect((await copy.step("instsimplify", { rewards: ["IrInstructionCount", "Thrifty"] })).reward).toEqual([
      10, 0.75,
    ]);
    expect((await env.step(crash)).reward).toBe(-8.75);
    await env.undo();
    await env.step("instsimplify");
    expect([env.episodeReward, copy.episodeReward]).toEqual([9.5, 8.75]);
    expect(await env.validate()).toMatchObject({ okay: true, reward_validated: true });
  });

  test("a mistake in one is the caller's error, and loses nothing", async () => {
    const env = await startSum();
    await expect(env.addObservation({ ...half, name: "ir" })).rejects.toThrow("exists already");
    await expect(env.addObservation({ ...half, from: "Nothing" })).rejects.toThrow("Unknown observation");
    await env.addReward({ name: "Broken", from: "Ir", derive: () => Number.NaN });
    await expect(env.step("mem2reg", { rewards: ["Broken"] })).rejects.toThrow("'Broken' gave NaN");
    expect(env.actions).toEqual([]);
  });
});

test("benchmarks are listed, iterated and added", async () => {
  const uri = addBenchmark("My sum", { program: sum, minsize: true });
  expect(uri).toBe("benchmark://user-v0/My%20sum?minsize=1");
  expect(() => addBenchmark("QSORT", { program: sum })).toThrow("already");
  const env = await make("llvm-v0", { observationSpace: "IrInstructionCount" });
  const counts = [];
  for (const { name, uri } of listBenchmarks()) {
    counts.push(await env.reset({ benchmark: uri }));
    expect(env.benchmark).toBe(uri);
    await env.reset({ benchmark: name });
    expect(env.benchmark).toBe(uri);
  }
  expect(counts).toEqual([...catalog.benchmarks.map(({ instructions }) => instructions), 19]);
});

test("the environment's options stay for another program, unless that has its own", async () => {
  const bundled = "benchmark://phasewalk-v1";
  const sized = addBenchmark("Sized sum", { program: sum, minsize: true });
  const env = await make("llvm-ic-v0", { benchmark: "gcd", target: "thumb" });
  for (const [changes, uri] of [
    [{ benchmark: "crc32" }, `${bundled}/crc32?target=thumb`],
    [{ benchmark: "gcd", target: "wasm32" }, `${bundled}/gcd`],
    [{ benchmark: `${bundled}/gcd`, target: undefined }, `${bundled}/gcd?target=thumb`],
    [{ benchmark: `${bundled}/gcd?minsize=1` }, `${bundled}/gcd?minsize=1`],
    [{ benchmark: "sized sum" }, sized],
    [{ program: sum }, "benchmark://user-v0/sum.ll?target=thumb"],
    [{ minsize: true }, "benchmark://user-v0/sum.ll?target=thumb&minsize=1"],
    [{ benchmark: "gcd" }, `${bundled}/gcd?target=thumb&minsize=1`],
  ]) {
    await env.reset(changes);
    expect(env.benchmark).toBe(uri);
  }
});

test("a saved state's program takes no options from the environment", async () => {
  const maker = await make("llvm-ic-v0", { benchmark: "crc32" });
  await maker.reset();
  await maker.step("sroa");
  const state = await maker.state();
  const env = await make("llvm-ic-v0", { benchmark: "gcd", target: "thumb", minsize: true });
  expect(await env.validate(state, { run: false })).toMatchObject({ okay: true, earned: state.reward });
  await env.apply(state);
  expect(env.benchmark).toBe(state.benchmark);
});
