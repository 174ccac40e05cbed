import { currentVersions, make, readStates, statesEqual, writeStates } from "phasewalk";
import { describe, expect, test } from "vitest";
import { startSum, sum } from "../../support/sum.ts";

const commandline = "opt -mem2reg -instsimplify input.bc -o output.bc";
const state = { benchmark: "benchmark://user-v0/sum.ll", reward: 10, walltime: 1.5, commandline };

test("a state is the benchmark, the reward, the time, the steps and the versions", async () => {
  const env = await startSum();
  await env.multistep(["mem2reg", "instsimplify"]);
  const taken = await env.state();
  expect(taken).toEqual({ ...state, ...currentVersions, walltime: expect.any(Number) });
  expect(taken.walltime).toBeGreaterThan(0);
});

test.each([
  ["the selected reward is listed", (env) => env.step("mem2reg", { rewards: ["IrInstructionCount"] })],
  ["no reward is listed", (env) => env.step("mem2reg", { rewards: [] })],
  [
    "the reward is selected later",
    async (env) => {
      await env.select({ rewardSpace: "IrInstructionCountNorm" });
      await env.step("mem2reg");
      await env.select({ rewardSpace: "IrInstructionCount" });
    },
  ],
])("a state has the reward of all its steps when %s", async (_, takeStep) => {
  const env = await startSum({ timeLimit: 5 });
  await takeStep(env);
  expect([env.episodeReward, (await env.state()).reward]).toEqual([0, 9]);
  await env.step("instsimplify");
  expect(await env.validate()).toMatchObject({ okay: true, reward_validated: true, state: { reward: 10 } });
});

test("a state has a derived reward as its replay earns it, one step at a time", async () => {
  const env = await startSum();
  await env.addReward({ name: "Toll", from: "IrInstructionCount", derive: ({ current }) => -current });
  await env.reset({ rewardSpace: "Toll" });
  await env.multistep(["mem2reg", "instsimplify"]);
  expect(env.episodeReward).toBe(-9);
  expect(await env.validate()).toMatchObject({ okay: true, reward_validated: true, state: { reward: -19 } });
});

test.each([
  [{ walltime: 9, reward: 10.000009 }, true],
  [{ reward: undefined }, true],
  [{ reward: null }, true],
  [{ reward: 10.00002 }, false],
  [{ benchmark: "benchmark://phasewalk-v1/qsort" }, false],
  [{ commandline: "opt -gvn input.bc -o output.bc" }, false],
])("whether a state equals itself with %j", (changes, expected) => {
  expect(statesEqual(state, { ...state, ...changes })).toBe(expected);
});

describe("CSV", () => {
  const states = [
    { benchmark: "benchmark://phasewalk-v1/sha?minsize=1", reward: -0.25, walltime: 1.5, commandline: "opt -gvn" },
    { benchmark: "=1+1", reward: undefined, walltime: 0, commandline: "function(dce,adce)" },
  ];
  const [sha, header] = [states[0].benchmark, "benchmark,reward,walltime,commandline"];
  const rows = `${sha},-0.25,1.5,opt -gvn\n"'=1+1",,0,"function(dce,adce)"\n`;

  test("is written in CompilerGym's columns and then the versions, and a formula stays text", () => {
    const stamped = states.map((each) => ({ ...each, engine: "0.2.0", llvm: "19.1.7" }));
    const wider = rows.replaceAll("\n", ",0.2.0,19.1.7\n");
    expect(writeStates(stamped)).toBe(`${header},engine,llvm\n${wider}`);
    expect(writeStates(stamped, { header: false })).toBe(wider);
    for (const start of [`${header},engine,llvm\n`, "", `${header}\n`])
      expect(readStates(start + wider)).toEqual(stamped);
    expect(readStates(writeStates(states))).toEqual(states);
  });

  test.each([
    ["as written", `${header}\n${rows}`],
    ["without a header", rows],
    ["from Windows", new TextEncoder().encode(`\ufeff${header}\n${rows},,,\n\n`.replaceAll("\n", "\r\n"))],
    ["under a title", `Results; second try,,,\n\n${header}\n${rows}`],
    ["joined to another", `${header}\n${rows.replace("\n", `\n${header}\n`)}`],
    [
      "with semicolons, other headings and more columns",
      `sep=;\nCommand line;Note;WALLTIME;Reward;Benchmark\nopt -gvn;x;1,500;\u22122,5E-1;${sha}\nfunction(dce,adce);;;;=1+1`,
    ],
    ["with tabs", `${sha}\t-.25\t 1.5 \topt -gvn\n=1+1\t\t\tfunction(dce,adce)`],
  ])("is read %s", (_, csv) => {
    expect(readStates(csv)).toEqual(states);
  });

  test.each([
    ["benchmark,reward,commandline\n", "Row 1: the header has no column 'walltime'"],
    [`${header}\nsha,much,0,`, "Row 2: the reward 'much' is not a number"],
    [`sha,"1,234",0,`, "may mark thousands or decimals"],
    ["Total,3,4,", "the commandline is missing"],
    ["sha,1,-1,", "the walltime is negative"],
    ["sha,1,0,function(dce,adce)", "5 cells, not 4"],
    ['sha,1,0,"opt', "a quoted cell does not end"],
    [Buffer.from(`\ufeff${header}`, "utf16le"), "Save it as CSV in UTF-8"],
  ])("%j is refused", (csv, message) => {
    expect(() => readStates(csv)).toThrow(message);
  });
});

describe("apply", () => {
  test("resets to the state's program and options outside an episode", async () => {
    const env = await make("llvm-ic-v0");
    const benchmark = "benchmark://phasewalk-v1/gcd?minsize=1&export=main";
    await env.apply({ benchmark, commandline });
    expect([env.benchmark, env.actions]).toEqual([benchmark, ["mem2reg", "instsimplify"]]);
    expect(await env.observe("Ir")).toMatch(/minsize/);
  });

  test("goes on from the current module inside one", async () => {
    const env = await startSum();
    await env.step("mem2reg");
    await env.apply({ ...state, commandline: "-instsimplify" });
    expect(statesEqual(await env.state(), state)).toBe(true);
  });

  test("rejects if a step ends the episode", async () => {
    await expect((await startSum({ timeLimit: 1 })).apply(state)).rejects.toThrow("Step 1 of the state ended");
    const crashing = { ...state, commandline: "gvn trigger-crash-module" };
    await expect((await startSum()).apply(crashing)).rejects.toThrow("Step 2 of the state ended");
  });
});

describe("validate", () => {
  test.each([
    [{}, { okay: true, errors: [], reward_validated: true, reward_validation_failed: false }],
    [{ reward: 10.00009 }, { okay: true }],
    [{ reward: 10.0002 }, { okay: false, status: "failed", reward_validation_failed: true }],
    [{ reward: undefined }, { okay: true, reward_validated: false }],
    [{ commandline: "-nothing" }, { okay: false, actions_replay_failed: true, reward_validated: false }],
    [{ commandline: "trigger-crash-module" }, { okay: false, actions_replay_failed: true }],
  ])("a state with %j, on a copy", async (changes, expected) => {
    const env = await startSum();
    await env.step("gvn");
    expect(await env.validate({ ...state, ...changes })).toMatchObject({ state: changes, ...expected });
    expect(env.actions).toEqual(["gvn"]);
  });

  test("checks the meaning, and runs the program unless told not to", async () => {
    const env = await make("llvm-ic-v0", { benchmark: "gcd" });
    await env.reset();
    await env.step("sroa");
    expect(await env.validate()).toMatchObject({ status: "passed", benchmark_semantics_validated: true });
    const unrun = await env.validate(undefined, { run: false });
    expect(unrun).toMatchObject({ okay: true, status: "passed" });
    expect(unrun.validation.summary).not.toContain("Linked and run");
  });

  test("does not compare a reward that is not deterministic", async () => {
    const env = await startSum();
    await env.addReward({ name: "Dice", from: "Ir", deterministic: false, derive: Math.random });
    await env.select({ rewardSpace: "Dice" });
    expect(await env.validate(state)).toMatchObject({ okay: true, reward_validated: false });
  });

  test("finds a saved state's program in another environment", async () => {
    const env = await make("llvm-ic-v0", { benchmark: "gcd", minsize: true });
    await env.apply({ benchmark: env.benchmark, commandline });
    const [saved] = readStates(writeStates([await env.state()]));
    const other = await make("llvm-ic-v0", { program: sum });
    expect(await other.validate(saved)).toMatchObject({ okay: true, reward_validated: true });
    await expect((await make()).validate(state)).rejects.toThrow("addBenchmark");
  });
});
