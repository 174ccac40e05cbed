// One measurement of scale.ts: loads the file that it is given, and takes three steps.
import { readFileSync } from "node:fs";
import { make } from "phasewalk";
import { secondsOf } from "./report.ts";

async function step(program: { name: string; data: string | Uint8Array }): Promise<void> {
  const env = await make("llvm-v0", { program, deadline: 600 });
  await env.reset();
  for (const action of ["sroa", "instcombine", "simplifycfg"]) await env.step(action);
}

const peakBytes = (): number => 1024 * process.resourceUsage().maxRSS;

await step({ name: "empty.ll", data: "" });
const idle = peakBytes();
const seconds = await secondsOf(() => step({ name: "module.ll", data: readFileSync(process.argv[2]) }));
console.log(JSON.stringify({ seconds, bytes: peakBytes() - idle }));
