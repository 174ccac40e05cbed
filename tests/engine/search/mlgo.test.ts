// Both MLGO problems on LLVM's real inliner and allocator.
import {
  buildQuantiles,
  type CallSiteScene,
  catalog,
  collectTrajectories,
  type EvictionScene,
  emitFile,
  evaluatePolicy,
  execute,
  loadProgram,
  make,
  makeProblem,
  nativeCommands,
  type ProblemName,
  preprocess,
  replayDecisions,
  traceDecisions,
  type Vector,
  validate,
} from "phasewalk";
import { describe, expect, test } from "vitest";
import { nativeTool } from "../../support/native.ts";
import { randomPolicy, shippedPolicy } from "../../support/policies.ts";
import { c } from "../../support/programs.ts";

const problems: ProblemName[] = ["inlining", "regalloc"];
const stock = {
  inlining: { minsize: true, actions: "default<Oz>" },
  regalloc: { target: "x86-64", actions: "default<O3>" },
} as const;
const actionsOf = ({ decisions }: { decisions: { action: number }[] }) => decisions.map(({ action }) => action);

describe.each(problems)("%s", (problem) => {
  test("replaying the heuristic gives the stock object code on every bundled program", async () => {
    let count = 0;
    for (const { name: benchmark } of catalog.benchmarks) {
      const decisions = actionsOf(await traceDecisions({ problem, benchmark }));
      // The policy would show if the list ran out.
      const { object } = await traceDecisions({ problem, benchmark, decisions, policy: randomPolicy(problem, 1) });
      const { data } = await emitFile({ benchmark, ...stock[problem], format: "o" });
      expect(Buffer.from(object).equals(data), benchmark).toBe(true);
      count += decisions.length;
    }
    expect(count).toBeGreaterThan(300);
  }, 600_000);

  test("an episode's rewards add up, and undo, fork and replay agree", async () => {
    const env = await makeProblem({ problem, benchmark: problem === "regalloc" ? "sha" : "sudoku" });
    const start = env.state;
    expect(start.cost).toBe(start.defaultCost);
    const other = start.next?.legal.find((action) => action !== start.next?.heuristic) as number;
    const first = await env.step(other);
    const copy = await env.fork();
    const last = await env.finish(randomPolicy(problem, 2));
    expect(last).toMatchObject({ done: true, observation: undefined });
    expect(last.info.cost).not.toBe(start.cost);
    expect(first.reward + last.reward).toBeCloseTo(1 - (last.info.cost + 0.01) / (start.cost + 0.01), 9);

    await copy.multistep(env.state.decisions.slice(1));
    expect(copy.state.fingerprint).toBe(env.state.fingerprint);
    await copy.reset([other]);
    await copy.undo();
    expect(copy.state).toEqual(start);
  });

  test("an illegal choice is refused, and changes nothing", async () => {
    const env = await makeProblem({ problem, benchmark: "sudoku" });
    const { state } = env;
    const masked = problem === "regalloc" ? 31 : 2;
    for (const action of [masked, -1, 33, 2 ** 32]) {
      await expect(env.step(action)).rejects.toThrow(
        `cannot be ${action}. Its legal actions are ${state.next?.legal.join(", ")}.`,
      );
    }
    await expect(env.step(0.5)).rejects.toThrow("must be a whole number");
    expect(env.state).toBe(state);
    await env.finish();
    await expect(env.step(0)).rejects.toThrow(`ends after ${state.path.length} decisions`);
  });

  test("a policy, even one that is refused, leaves later baselines and actions as native LLVM has them", async () => {
    const program = await loadProgram({ benchmark: "sudoku", target: "x86-64", minsize: true });
    const { reward } = await evaluatePolicy({ problem, program, policy: randomPolicy(problem, 3) });
    expect(reward).not.toBe(0);
    await expect(traceDecisions({ problem, program, decisions: [99] })).rejects.toThrow("cannot be 99");

    // A program that this worker has not seen, so that nothing comes from a cache.
    const fresh = await loadProgram({ benchmark: "sudoku", target: "x86-64", minsize: true, args: [problem] });
    const { default_cost } = await evaluatePolicy({ problem: "inlining", program: fresh });
    const optimised = nativeTool("opt", ["-passes=default<Oz>", "-o", "-"], fresh.bitcode);
    const relocation = fresh.isPositionIndependent ? ["-relocation-model=pic"] : [];
    const object = nativeTool("llc", ["-O2", ...relocation, "-filetype=obj", "-o", "-"], optimised);
    expect(default_cost).toBe(Number(/^\s*(\d+)/m.exec(nativeTool("llvm-size", ["-"], object).toString())?.[1]));
  });

  test("the runner rewards a policy against the heuristic, then against the moving average", async () => {
    const choice = { problem, benchmark: "sudoku", policy: randomPolicy(problem, 2), decay: 0.5 };
    const usual = await traceDecisions({ problem, benchmark: "sudoku" });
    const first = await collectTrajectories(choice);
    const second = await collectTrajectories({ ...choice, statistics: first.statistics });
    expect(first.trajectories.map(({ key }) => key)).toEqual(
      [...new Set(usual.decisions.map(({ key }) => key))].sort(),
    );
    for (const { key, cost, stepReward, reward } of second.trajectories) {
      const baseline = usual.costs[key] as number;
      expect(reward).toBeCloseTo(1 - (cost + 0.01) / (baseline + 0.01), 9);
      expect(stepReward).toBeCloseTo(1 - (cost + 0.01) / ((baseline + cost) / 2 + 0.01), 9);
    }
  });
});

describe("inlining", () => {
  const problem = "inlining";

  test("random policies give programs that print the same", async () => {
    for (const [seed, benchmark] of ["huffman", "json", "regex", "shapes", "big-integer"].entries()) {
      const program = await loadProgram({ benchmark, minsize: true });
      const policy = randomPolicy(problem, seed);
      const { decisions, bitcode = "" } = await traceDecisions({ problem, program, policy });
      expect(decisions.some(({ action, heuristic }) => action !== heuristic)).toBe(true);
      const before = await execute({ program });
      const after = await execute({ program: { name: "inlined.bc", data: bitcode } });
      expect(before.stdout.length).toBeGreaterThan(0);
      expect(after).toMatchObject({ stdout: before.stdout, stderr: before.stderr, exitCode: before.exitCode });
    }
  }, 600_000);

  test("features and the scene describe the call", async () => {
    const program = c(`int puts(const char *);
static int pick(int a, int b) { return a > b ? puts("a") : puts("b") + puts("c"); }
int one(int x) { return pick(x, 3); }
int two(int x, int y) { return pick(x, y) + 1; }`);
    const { next, scene } = await replayDecisions({ problem, program, scene: true });
    expect(next).toMatchObject({ label: "one calls pick", legal: [0, 1], heuristic: 0 });
    expect(Object.keys(next?.features ?? {})).toHaveLength(38);
    expect(next?.features).toMatchObject({ nr_ctant_params: 1, callee_users: 2, node_count: 3, edge_count: 2 });
    const { graph, callerIr, line, callee } = scene as CallSiteScene;
    expect(graph.functions[callee]).toMatchObject({ name: "pick", local: true });
    expect(graph.calls).toHaveLength(2);
    expect(callerIr.split("\n")[line]).toMatch(/call .*@pick\(/);
  });

  test("the advice on a decision is what the bundled policy does there, trial included", async () => {
    const choice = { problem, benchmark: "huffman" } as const;
    const taken = actionsOf(await traceDecisions({ ...choice, policy: "bundled" }));
    expect(new Set(taken).size).toBe(2);
    for (const [index, action] of taken.entries()) {
      const { advice } = await replayDecisions({ ...choice, decisions: taken.slice(0, index), advisor: "bundled" });
      expect(advice?.action).toBe(action);
    }
  });

  test("LLVM stops asking once the module has doubled", async () => {
    const body = "v += x; ".repeat(20);
    const program = c(`volatile int v; void add(int x) { ${body} } void all(int x) { ${"add(x); ".repeat(10)} }`);
    expect((await traceDecisions({ problem, program })).decisions).toHaveLength(10);
    expect((await traceDecisions({ problem, program, decisions: [1, 1] })).decisions).toHaveLength(2);
  });

  test("the learned inliner is a step, which no set of actions holds unless it is named", async () => {
    const choice = { benchmark: "big-integer", minsize: true };
    const { object, cost } = await traceDecisions({ problem, ...choice, policy: "bundled" });
    expect(cost).not.toBe((await traceDecisions({ problem, ...choice })).cost);
    const { data } = await emitFile({ ...choice, actions: "ml-inline<Oz>", format: "o" });
    expect(Buffer.from(object).equals(data)).toBe(true);

    expect((await validate({ ...choice, actions: "sroa,ml-inline" })).status).toBe("passed");
    expect(await nativeCommands({ ...choice, actions: "sroa,ml-inline" })).toMatchObject({
      opt: expect.stringMatching(/^phasewalk emit --actions=/),
      verified: true,
    });
    const env = await make("llvm-v0", { ...choice, actions: "all" });
    expect(JSON.stringify(env.actionSpace)).toContain("module-inline");
    expect(JSON.stringify(env.actionSpace)).not.toContain("ml-inline");
    await env.close();
  });
});

describe("regalloc", () => {
  const problem = "regalloc";

  test("random policies pass the machine verifier", async () => {
    for (const [seed, benchmark] of [
      "sha",
      "dijkstra",
      "game-of-life",
      "sudoku",
      "bytecode-vm",
      "word-count",
    ].entries()) {
      const { decisions } = await traceDecisions({
        problem,
        benchmark,
        policy: randomPolicy(problem, seed),
        verify: true,
      });
      expect(decisions.some(({ action, heuristic }) => action !== heuristic)).toBe(true);
    }
  }, 600_000);

  test("the use-def features agree with LLVM's own sums of them, and with the scene", async () => {
    const choice = { problem, benchmark: "sudoku", useDefs: true } as const;
    const { next, scene } = await replayDecisions({ ...choice, scene: true });
    const features = next?.features as Record<string, Vector>;
    const rows = next?.features as Record<string, Vector[]>;
    expect(Object.keys(features)).toHaveLength(31);
    expect(next?.legal).toEqual([...Array(33).keys()].filter((position) => features.mask[position] === 1));

    const hottest = rows.lr_use_def_freq.map((row) => Math.max(...row));
    const { candidates, range, instructions } = scene as EvictionScene;
    const itself = features.mask[32] ? [{ position: 32, evicts: [range] }] : [];
    for (const { position, evicts } of [...candidates, ...itself]) {
      expect(features.hottest_bb_freq_by_max[position]).toBeCloseTo(hottest[position] / Math.max(...hottest), 5);
      const reads = evicts.flatMap(({ reads }) => reads);
      expect(rows.lr_use_def_read[position].filter(Boolean)).toHaveLength(reads.length);
      for (const { name, reads, writes, segments } of evicts) {
        for (const at of [...reads, ...writes]) expect(instructions[at]).toMatch(new RegExp(`${name}\\b`));
        for (const at of writes) expect(segments.some(([from, to]) => from <= at && at <= to)).toBe(true);
      }
    }
    expect(rows.lr_use_def_opcode[31].some(Boolean)).toBe(false);

    const { decisions } = await traceDecisions(choice);
    expect(decisions[0].features).toEqual(features);
    const channels = await preprocess(decisions, { problem, quantiles: await buildQuantiles(problem, decisions) });
    expect(channels.progress.values).toHaveLength(decisions.length * 33 * 4);
    expect(channels.lr_use_def_freq.values).toHaveLength(decisions.length * 33 * 64 * 4);
    expect(Object.values(channels).every(({ values }) => values.every(Number.isFinite))).toBe(true);
  });

  test("spills and reloads are marked in the assembly", async () => {
    const { assembly = {} } = await replayDecisions({ problem, benchmark: "sha", assembly: true });
    const { data } = await emitFile({ benchmark: "sha", ...stock.regalloc, format: "s" });
    const marked = Object.values(assembly).flatMap((lines) => lines.filter(({ mark }) => mark));
    expect(marked).toHaveLength(new TextDecoder().decode(data).match(/-byte .*(Spill|Reload)/g)?.length ?? -1);
  });

  test("it needs x86-64", async () => {
    await expect(traceDecisions({ problem, benchmark: "gcd", target: "wasm32" })).rejects.toThrow(
      "needs a program for x86-64",
    );
    const program = await loadProgram({ benchmark: "sudoku" });
    expect((await traceDecisions({ problem, program })).decisions.length).toBeGreaterThan(0);
  });
});

test("a policy's file that cannot be used says why", async () => {
  const good = shippedPolicy("inlining");
  const evaluate = (policy: string) => evaluatePolicy({ problem: "inlining", benchmark: "crc32", policy });
  expect(await evaluate(`\uFEFF${good.replaceAll("\n", "\r\n")}`)).toEqual(await evaluate("bundled"));
  for (const [policy, message] of [
    ["my.policy", "not a policy's file"],
    [`phasewalk-policy${"[".repeat(1e6)}`, "not a policy's file"],
    [good.slice(0, 5000), "damaged"],
    [good.replace('"version": 2', '"version": 3'), "of version 3"],
    [good.replace('"head": [', '"head": [1,'), "a row has"],
    [good.replace('"sroa_losses"', '"other"'), "sroa_losses needs quantiles"],
    [shippedPolicy("regalloc"), "is for regalloc, not for inlining"],
  ]) {
    await expect(evaluate(policy)).rejects.toThrow(message);
  }
  await expect(traceDecisions({ problem: "loops" as ProblemName })).rejects.toThrow("Unknown problem_type: loops");
});
