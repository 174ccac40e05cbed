// A pass that aborts or hangs, or a worker that dies, costs one worker and nothing else.
import type { Worker } from "node:worker_threads";
import { explore, make } from "phasewalk";
import { expect, test } from "vitest";

const living = new Set<Worker>();
let started = 0;
process.on("worker", (worker) => {
  started++;
  living.add(worker);
  worker.on("exit", () => living.delete(worker));
});

/** Ends the next worker that says it is running `pass`. */
function killDuring(pass: string) {
  let armed = true;
  for (const worker of living) {
    worker.on("message", ({ running }) => {
      if (!armed || running !== pass) return;
      armed = false;
      void worker.terminate();
    });
  }
}

/** LLVM has no pass that hangs on purpose. This takes minutes on `json`. */
const endless = `module(${Array(2000).fill("default<O2>")})`;
const exploration = {
  actions: "mem2reg,instcombine,simplifycfg,gvn,inline",
  episodeLength: 4,
  workers: 2,
  graph: true,
};

test("an aborting pass fails its step by name, and undo goes on", async () => {
  const env = await make("llvm-autophase-ic-v0", { benchmark: "qsort" });
  await env.reset();
  const { reward, observation } = await env.step("sroa");
  const bystander = await env.fork();
  const before = started;

  const failed = await env.step("trigger-crash-module");
  expect(failed).toMatchObject({ done: true, reward: -reward, observation: new Int32Array(56) });
  expect(failed.info).toMatchObject({
    error_type: "abort",
    error_details: expect.stringMatching(/^trigger-crash-module aborted/),
  });
  await expect(env.step("gvn")).rejects.toThrow("Undo it, or reset");

  expect(await env.undo()).toEqual(observation);
  expect(env.episodeReward).toBe(reward);
  expect(await env.step("gvn")).toEqual(await bystander.step("gvn"));
  expect(started - before).toBe(1);
  await Promise.all([env.close(), bystander.close()]);
});

test("LLVM's own message comes with the abort", async () => {
  const env = await make("llvm-v0", { benchmark: "gcd" });
  await env.reset();
  const { info } = await env.step("function(loop(licm))");
  expect(info.error_details).toBe("function(loop(licm)) aborted: LLVM ERROR: LICM requires MemorySSA (loop-mssa)");
  await env.close();
});

test("a pass that hangs is stopped at its deadline", async () => {
  const env = await make("llvm-v0", { benchmark: "json", deadline: 0.5 });
  await env.reset();
  const { done, info } = await env.step(endless);
  expect(done).toBe(true);
  expect(info).toMatchObject({
    error_type: "timeout",
    error_details: `${endless} ran past its deadline of 0.5 s, and was stopped.`,
  });
  env.deadline = 30;
  await env.undo();
  expect((await env.step("sroa")).info.action_had_no_effect).toBe(false);
  await env.close();
});

test("a search goes on past passes that abort and hang", async () => {
  const options = { benchmark: "json", episodeLength: 1, workers: 2 };
  const result = await explore({
    ...options,
    actions: ["trigger-crash-module", "sroa", endless, "instcombine"],
    deadline: 4,
  });
  expect(result.depths).toEqual([{ unpruned: 2, self_pruned: 2, cross_pruned: 0, back_pruned: 0, dropped: 0 }]);
  expect(result.warnings).toEqual([
    expect.stringMatching(/^trigger-crash-module aborted/),
    `${endless} ran past its deadline of 4 s, and was stopped.`,
  ]);
  expect(result.best).toMatchObject({ actions: ["sroa"], verified: true });
});

test("a search goes on when a worker is killed in a pass", async () => {
  await explore({ ...exploration, benchmark: "gcd" });
  killDuring("inline");
  const disturbed = await explore({ ...exploration, benchmark: "json" });
  expect(disturbed.warnings).toEqual([expect.stringMatching(/^A worker died while running .*done again on a new one/)]);
  expect(disturbed.graph).toEqual((await explore({ ...exploration, benchmark: "json" })).graph);
});

test("a search and an episode go on when every worker is killed at once", async () => {
  const env = await make("llvm-v0", { benchmark: "huffman" });
  await env.reset();
  await env.multistep(["sroa", "inline"]);
  const ir = await env.observe("Ir");

  let killed = false;
  const onLog = (line) => {
    if (killed || !line.includes("depth 3")) return;
    killed = true;
    for (const worker of living) void worker.terminate();
  };
  const disturbed = await explore({ ...exploration, benchmark: "huffman", onLog });
  expect(disturbed.warnings.join()).toContain("The worker that coordinated the search died");
  expect(disturbed.graph).toEqual((await explore({ ...exploration, benchmark: "huffman" })).graph);
  expect(await env.observe("Ir")).toBe(ir);
});

test("a search streams progress, and stops when asked even while every worker hangs", async () => {
  const stop = new AbortController();
  const seen = [];
  const onProgress = (progress) => {
    seen.push(progress);
    if (progress.states > 1 && seen.filter(({ states }) => states > 1).length > 3) stop.abort();
  };
  const actions = ["globalopt", "default<O1>", endless];
  const result = await explore({
    benchmark: "json",
    actions,
    workers: 1,
    deadline: 1e6,
    onProgress,
    signal: stop.signal,
  });
  expect(result).toMatchObject({ stopped: true, best: { actions: ["default<O1>"], verified: true } });
  // The hung worker is not left to spin.
  expect((await explore({ benchmark: "gcd", actions: "sroa", workers: 1 })).states).toBe(2);
});
