// An episode, a fork and a search.
import { make, search } from "phasewalk";

const env = await make("llvm-autophase-ic-v0", { benchmark: "dijkstra" });
const first = await env.reset();
const { observation, reward, done, info } = await env.step("sroa");
console.log(`sroa: ${first[51]} to ${observation[51]} instructions, reward ${reward.toFixed(3)}`, { done, ...info });

const ir = await env.observe("Ir");
console.log(ir.split("\n").find((line) => line.startsWith("define")));
const copy = await env.fork();
await copy.close();
await env.close();

const onProgress = ({ evaluations }) => process.stderr.write(`\r${evaluations} evaluations`);
const { signal } = new AbortController();
const { best, baselines } = await search({ benchmark: "dijkstra", seconds: 3, onProgress, signal });
console.log(`\nsearch: ${best.cost} instructions, against ${baselines.Oz} at -Oz`);
