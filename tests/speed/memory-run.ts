// Memory over a long run of random episodes, with a fork every tenth step. An argument names another program.
import { make, memoryInUse } from "phasewalk";
import { printTable } from "./report.ts";

const [benchmark = "dijkstra"] = process.argv.slice(2);
const steps = 20_000;
const episodeLength = 100;
const stepsPerFork = 10;
const reports = 10;
/** The text fills the worker's cache of states early, so that any growth after that is a leak. */
const observations = ["Autophase", "Ir"];

let env = await make("llvm-autophase-ic-v0", { benchmark });
env.actionSpace.seed(1);
const rows: number[][] = [];
for (let step = 1; step <= steps; step++) {
  if (step % episodeLength === 1) await env.reset();
  if ((await env.step(env.actionSpace.sample(), { observations })).done) await env.undo();
  if (step % stepsPerFork === 0) {
    const parent = env;
    env = await parent.fork();
    await parent.close();
  }
  if (step % (steps / reports) === 0) {
    gc();
    const { heapUsed, rss } = process.memoryUsage();
    rows.push([step, step / stepsPerFork, ...[await memoryInUse(), heapUsed, rss].map((bytes) => bytes / 2 ** 20)]);
  }
}
await env.close();

const [middle, last] = [rows[reports / 2 - 1], rows[reports - 1]];
printTable(`Memory over random episodes on ${benchmark}, in MiB`, [
  ["steps", "forks", "WebAssembly", "JavaScript heap", "process"],
  ...rows,
  ["last ÷ middle", "", ...[2, 3, 4].map((column) => last[column] / middle[column])],
]);
