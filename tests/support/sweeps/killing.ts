// Searches, one after another, while workers are ended at random.
import type { Worker } from "node:worker_threads";
import { type SearchOptions, search } from "phasewalk";
import { announce } from "../../../wasm/toolchain/shell.ts";

const searches: SearchOptions[] = [
  { benchmark: "dijkstra", algorithm: "auto", evaluations: 150 },
  { benchmark: "qsort", algorithm: "auto", evaluations: 60, reward: "CodeSizeOz" },
  { benchmark: "huffman", algorithm: "greedy", evaluations: 800 },
  { benchmark: "sha", algorithm: "random", evaluations: 800 },
  { benchmark: "crc32", algorithm: "tabular-q", evaluations: 2000 },
];
const meanSecondsBetweenKills = 6;

const run = (options: SearchOptions) => search({ ...options, seed: 1, workers: 2, deadline: 60, validate: false });
const mebibytes = () => Math.round(process.memoryUsage.rss() / 2 ** 20);

/** It says what is wrong, if an answer is not that of an undisturbed search, or if the process keeps growing. */
export async function searchWhileKilling(seconds: number): Promise<string | undefined> {
  const living = new Set<Worker>();
  process.on("worker", (worker) => {
    living.add(worker);
    worker.on("exit", () => living.delete(worker));
  });
  const answers = [];
  for (const options of searches) answers.push(JSON.stringify((await run(options)).best));
  const before = mebibytes();

  let kills = 0;
  const killer = setInterval(() => {
    if (living.size === 0 || Math.random() > 0.1 / meanSecondsBetweenKills) return;
    kills++;
    void [...living][Math.floor(Math.random() * living.size)].terminate();
  }, 100);
  let done = 0;
  try {
    for (const end = performance.now() + 1000 * seconds; performance.now() < end; done++) {
      const options = searches[done % searches.length];
      const { best, warnings } = await run(options);
      if (JSON.stringify(best) !== answers[done % searches.length]) {
        return `${JSON.stringify(options)} gave ${JSON.stringify(best)}. ${warnings.join(" ")}`;
      }
    }
  } finally {
    clearInterval(killer);
  }
  const after = mebibytes();
  announce(`${done} searches, ${kills} workers ended; the process held ${before} MiB before and ${after} MiB after`);
  return after > 1.5 * before ? `Memory grew from ${before} to ${after} MiB.` : undefined;
}
