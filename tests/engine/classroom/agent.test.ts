// An agent's file under Node.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { make } from "phasewalk";
import { expect, test } from "vitest";
import { checkout } from "../../../wasm/toolchain/shell.ts";
import { phasewalkJson } from "../../support/cli.ts";
import { folderWith } from "../../support/scratch.ts";

const node = (...args: string[]) => spawnSync(process.execPath, args, { cwd: checkout, encoding: "utf8" });
const template = (name: string, ...args: string[]) => node(`docs/examples/agents/${name}.mjs`, ...args);

async function costOf(benchmark: string, steps: string[]) {
  const env = await make("llvm-v0", { benchmark });
  await env.reset();
  await env.multistep(steps);
  return env.observe("IrInstructionCount").finally(() => env.close());
}

test.each(["random", "greedy", "q-learning"])("the template %s plays, and is scored by a replay", async (name) => {
  const { stdout, stderr } = template(name, "gcd", "--seconds=0.3", "--json");
  const { actions, cost, oz } = JSON.parse(stdout);
  expect(stderr).toMatch(/\d/);
  expect([cost, oz]).toEqual([await costOf("gcd", actions), await costOf("gcd", ["default<Oz>"])]);
  // A slow machine has time for one random episode, which need not help.
  if (name === "random") expect(actions).toHaveLength(30);
  else expect(cost).toBeLessThan(Number(await costOf("gcd", [])));
});

test("the scoreboard has a cost for each player, and ranks them", async () => {
  const { programs, standings } = JSON.parse(
    template("greedy", "--scoreboard", "GCD", "--seconds=0.1", "--json").stdout,
  );
  const [{ program, agent, searches }] = programs;
  const costs = { agent: await costOf(program, agent.actions), ...searches };
  expect(Object.keys(costs)).toEqual(expect.arrayContaining(["agent", "auto", "greedy", "random", "tabular-q"]));
  expect(standings.map(({ player }) => costs[player])).toEqual(Object.values(costs).sort((a, b) => a - b));
  for (const { player, ratio } of standings) expect(ratio).toBeCloseTo(costs[player] / agent.oz);
});

test("steps that fail score as no steps, whatever was claimed", async () => {
  const code = `import { runAgent } from "phasewalk/agent";
    await runAgent(({ report }) => report(1000, ["sroa", "no-such-pass"]));`;
  const { stdout, stderr } = node("--input-type=module", "--eval", code);
  expect(stdout).toContain(`cost ${await costOf("dijkstra", [])},`);
  expect(stderr).toMatch(/Its steps failed: .*no-such-pass/);
});

test("a step that makes wrong code is left out of the score, and its gain with it", () => {
  const path = "tests/support/faults/two-loops.c";
  const rightSteps = ["sroa", "simplifycfg", "loop-rotate"];
  const steps = [...rightSteps, "loop-fusion", "simplifycfg"];
  const agent = `import { runAgent } from "${pathToFileURL(join(checkout, "dist/agent.js"))}";
    await runAgent(() => ${JSON.stringify(steps)});`;
  const scored = JSON.parse(node(join(folderWith({ "agent.mjs": agent }), "agent.mjs"), path, "--json").stdout);
  const costAfter = (taken: string[]) => phasewalkJson("run", path, `--actions=${taken}`).steps.at(-1).cost;
  expect(scored.actions).toEqual([...rightSteps, "simplifycfg"]);
  expect(scored.note).toContain("It is scored without loop-fusion, which made wrong code.");
  expect(scored.cost).toBe(costAfter(scored.actions));
  expect(scored.cost).toBeGreaterThan(costAfter(steps));
});

test.each([
  [["nowhere"], "Unknown bundled program 'nowhere'"],
  [["--seconds=soon"], "The time is a number of seconds"],
])("%s gives one message", (args, message) => {
  const { status, stderr } = template("random", ...args);
  expect([status, stderr.trim().split("\n")]).toEqual([1, [expect.stringContaining(message)]]);
});
