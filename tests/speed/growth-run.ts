// One measurement of growth.ts. Its standard input has two nearly empty inputs, and then the one to measure.
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import type { TextFile } from "./growth-inputs.ts";
import { jobs } from "./growth-jobs.ts";

const [, job] = jobs[process.argv[2]];

/** Both figures include the workers. Memory is sampled, since the process's own peak is that of loading LLVM. */
async function run(input: TextFile[]): Promise<{ seconds: number; bytes: number }> {
  // The collector gives pages back in the background.
  globalThis.gc?.();
  await setTimeout(200);
  const samples = [process.memoryUsage.rss()];
  const sampler = setInterval(() => samples.push(process.memoryUsage.rss()), 50);
  const began = process.cpuUsage();
  await job(input);
  const { user, system } = process.cpuUsage(began);
  clearInterval(sampler);
  return { seconds: (user + system) / 1e6, bytes: Math.max(...samples, process.memoryUsage.rss()) - samples[0] };
}

const [warmUp, nearlyEmpty, input] = (await json(process.stdin)) as TextFile[][];
await run(warmUp);
const idle = await run(nearlyEmpty);
const taken = await run(input);
console.log(JSON.stringify([taken.seconds - idle.seconds, taken.bytes / 2 ** 20]));
