// Each feature's processor time and peak memory, on an input of the usual size and on one ten times as large.
import { execFileSync } from "node:child_process";
import { delimiter, dirname } from "node:path";
import { nativePath } from "../support/native.ts";
import { type Input, inputs } from "./growth-inputs.ts";
import { jobs } from "./growth-jobs.ts";
import { printTable } from "./report.ts";

/** V8 recompiles hot code while it runs, which would flatter the larger input. */
const oneTier = ["--no-wasm-dynamic-tiering", "--no-wasm-tier-up"];
/** Below this, a rise is lost in the memory that the allocator already has. */
const leastMebibytes = 2;

/** WebAssembly memory never shrinks, so each size has a process of its own. */
async function take(job: string, input: Input, scale: number): Promise<[seconds: number, mebibytes: number]> {
  const command = [...oneTier, "--expose-gc", "--import", "tsx", "tests/speed/growth-run.ts", job];
  const printed = execFileSync(process.execPath, command, {
    input: JSON.stringify([await input(0, 0), await input(0, 1), await input(scale, 2)]),
    env: { ...process.env, PATH: dirname(nativePath("clang")) + delimiter + process.env.PATH },
    stdio: "pipe",
  });
  return JSON.parse(String(printed).trim().split("\n").at(-1) ?? "");
}

export async function measure(parts = Object.keys(jobs)): Promise<void> {
  const rows = [];
  for (const job of parts) {
    if (!jobs[job]) throw new Error(`There is no row '${job}'. Choose from: ${Object.keys(jobs).join(", ")}.`);
    for (const name of jobs[job][0]) {
      const [seconds, memory] = await take(job, inputs[name], 1);
      const [laterSeconds, laterMemory] = await take(job, inputs[name], 10);
      const memoryGrowth = memory < leastMebibytes ? "" : laterMemory / memory;
      rows.push([job, name, seconds, laterSeconds, laterSeconds / seconds, memory, laterMemory, memoryGrowth]);
    }
  }
  printTable("Processor time and peak memory, beyond what a nearly empty input takes", [
    ["", "input", "seconds", "at ten times", "growth", "MiB", "at ten times", "growth"],
    ...rows,
  ]);
}
