// Exploration and tabular Q on one worker of a newly started process, beside the plain methods on native LLVM.
// Those would take hours, so they are timed on an even sample of the edges or the first episodes, and scaled.
import { readFileSync } from "node:fs";
import { type ExploreGraph, loadProgram } from "phasewalk";
import { phasewalkJson } from "../support/cli.ts";
import { NativeCore } from "../support/native.ts";
import { heldOutFiles, tabularQActions } from "./held-out.ts";
import { printTable, withMeans } from "./report.ts";

const sampledEdges = 100;
const episodes = { all: 2000, sampled: 100 };
const four = ["simplifycfg", "instcombine", "mem2reg", "newgvn"];

function samplePaths({ edges }: ExploreGraph): string[][] {
  const pathTo: string[][] = [[]];
  for (const { source, action, target } of edges) pathTo[target] ??= [...pathTo[source], action];
  const count = Math.min(sampledEdges, edges.length);
  // The golden ratio spreads the sample over the actions too, which a fixed stride might not.
  return Array.from({ length: count }, (_, index) => {
    const { source, action } = edges[Math.floor(((index * 0.618034) % 1) * edges.length)];
    return [...pathTo[source], action];
  });
}

export async function measure(): Promise<void> {
  const native = new NativeCore();
  const explorations = [
    { actions: four, depth: 10, rows: [] },
    { actions: tabularQActions, depth: 3, rows: [] },
  ];
  const learning = [];
  for (const { name, path } of await heldOutFiles()) {
    const { bitcode } = await loadProgram({ program: { name: `${name}.bc`, data: readFileSync(path) } });
    const plainSeconds = async (method: string, request: object): Promise<number> => {
      await native.call(method, { ...request, bitcode });
      return native.seconds;
    };

    for (const { actions, depth, rows } of explorations) {
      const flags = [`--actions=${actions}`, `--episode-length=${depth}`, "--workers=1"];
      // Keeping the graph is extra work for our side only.
      const { graph, states, seconds } = phasewalkJson("explore", path, ...flags, "--graph");
      const paths = samplePaths(graph);
      const plain = ((await plainSeconds("hashPlainly", { paths })) * graph.edges.length) / paths.length;
      rows.push([name, states, plain, seconds, plain / seconds]);
    }

    const { seconds } = phasewalkJson(
      "search",
      path,
      "--algorithm=tabular-q",
      `--episodes=${episodes.all}`,
      "--workers=1",
    );
    const setUp = await plainSeconds("learnPlainly", { actions: tabularQActions, episodes: 0 });
    const sample = await plainSeconds("learnPlainly", { actions: tabularQActions, episodes: episodes.sampled });
    const plain = setUp + ((sample - setUp) * episodes.all) / episodes.sampled;
    learning.push([name, plain, seconds, plain / seconds]);
  }
  native.close();

  const columns = ["native, plain", "1 worker", "times as fast"];
  for (const { actions, depth, rows } of explorations) {
    printTable(`Explore ${actions.length} actions to depth ${depth}, in seconds`, [
      ["program", "states", ...columns],
      ...withMeans(rows, [4]),
    ]);
  }
  printTable(`Tabular Q, ${episodes.all} episodes, in seconds`, [["program", ...columns], ...withMeans(learning, [3])]);
}
