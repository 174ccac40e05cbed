// What the command line of release 0.1.0 wrote still opens. The samples are its real output: never write them again.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { make, readBuckets, readLink, replayWarning } from "phasewalk";
import { expect, test } from "vitest";
import { phasewalkJson } from "../support/cli.ts";
import { folderWith } from "../support/scratch.ts";
import { sumPath } from "../support/sum.ts";

const pathOf = (name: string) => join(import.meta.dirname, "released/command-line", name);
const read = (name: string) => readFileSync(pathOf(name), "utf8");

const sources = {
  "src/scale.c": '#include "n.h"\nint scale(int x) {\n  int y = x * N;\n  return y + M;\n}\n',
  "include/n.h": "#define N 6\n",
};

test("evaluate's CSV replays to its score", () => {
  const folder = folderWith(sources);
  const programs = [sumPath, join(folder, "src/scale.c"), "-I", join(folder, "include")];
  const { runs, score, failures } = phasewalkJson("score", pathOf("results.csv"), ...programs);
  expect({ runs, failures }).toEqual({ runs: 3, failures: [] });
  expect(score).toBeCloseTo(0.9538234077838799, 12);
});

test("a link gives its files, its options and its code", async () => {
  const link = readLink(read("link.txt"));
  expect(link.program.map(({ name, data }) => [name, Buffer.from(data).toString()])).toEqual(Object.entries(sources));
  const env = await make("llvm-v0", { program: link.program, D: link.D, I: link.I });
  await env.reset();
  await env.multistep(link.passes);
  expect(env.actions).toEqual(["sroa", "gvn<pre>", "function(instsimplify,dce)"]);
  expect([link.fingerprint, replayWarning(link, await env.observe("Fingerprint"))]).toEqual(["55f6000e", undefined]);
});

test("a Q table keeps every entry", () => {
  const flags = ["--algorithm=tabular-q", "--episodes=0", `--table=@${pathOf("q.json")}`, "--no-validate"];
  expect(phasewalkJson("search", "gcd", ...flags).table).toEqual(JSON.parse(read("q.json")));
});

test("a trained policy gives its cost", () => {
  const flags = ["--problem=inlining", `--policy=${pathOf("inlining.policy")}`];
  expect(phasewalkJson("mlgo", "evaluate", "qsort", ...flags).cost).toBe(1102);
});

test("a file of quantiles keeps its values", async () => {
  const text = read("callee_users.buckets");
  expect(await readBuckets(text)).toEqual(text.trim().split("\n").map(Number));
});

test("a prepared module gives its code", () => {
  const { observations } = phasewalkJson("run", pathOf("prepared.bc"), "--actions=sroa", "--observe=Fingerprint");
  expect(observations.Fingerprint).toBe("95ad960b8d56563bb26c6725f27221ef");
});
