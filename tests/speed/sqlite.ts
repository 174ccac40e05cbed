// A real, large program: SQLite as one C file. It is one of the training packages, and serves here only for its size.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { cached } from "../../wasm/toolchain/cache.ts";
import { installEnvironment } from "../../wasm/toolchain/tools.ts";
import { packageNamed, unpackPackage } from "../../web/engine/datasets/package-sources.ts";
import { cliPath } from "../support/cli.ts";
import { printTable } from "./report.ts";

/** SQLite's own build joins its sources. That needs make and a C compiler, and Tcl, which comes with Python. */
async function amalgamation(): Promise<string> {
  const folder = await cached("sqlite-amalgamation", async (cwd) => {
    cpSync(await unpackPackage(packageNamed("sqlite3")), join(cwd, "source"), { recursive: true });
    const PATH = process.env.PATH + delimiter + join(await installEnvironment("python"), "bin");
    // The data set's stand-ins for the generated headers must not be taken for the real ones.
    const script = "rm source/src/{sqlite3,parse,opcodes}.h && source/configure --disable-tcl && make sqlite3.c";
    execFileSync("bash", ["-c", script], { cwd, env: { ...process.env, PATH }, stdio: "ignore" });
  });
  return join(folder, "sqlite3.c");
}

/** It is given Ctrl-C after `stopAfter` seconds. The peak memory is known only on Linux. */
async function search(file: string, flags: string[], stopAfter?: number) {
  const began = performance.now();
  const args = [cliPath, "search", file, "--workers=2", "--json", ...flags];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  let peak = 0;
  const watch = setInterval(() => {
    peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1] ?? peak);
  }, 200);
  const [printed, ended] = [text(child.stdout), once(child, "exit").finally(() => clearInterval(watch))];
  let stopped = began;
  if (stopAfter) {
    await sleep(1000 * stopAfter);
    stopped = performance.now();
    child.kill("SIGINT");
  }
  await ended;
  return { ...JSON.parse(await printed), wall: (performance.now() - stopped) / 1000, mebibytes: peak >> 10 };
}

export async function measure(parts = ["bytes", "instructions", "stop"]): Promise<void> {
  const file = await amalgamation();
  const inBytes = ["--target=x86-64", "--reward=CodeSizeOz"];
  const runs: Record<string, [string, string[], number?]> = {
    bytes: ["bytes, 60 s", [...inBytes, "--seconds=60"]],
    instructions: ["instructions, 3 s", ["--target=x86-64", "--form=any", "--seconds=3"]],
    stop: ["bytes, Ctrl-C after 45 s", [...inBytes, "--seconds=600"], 45],
  };
  const rows = [];
  for (const [name, flags, stopAfter] of parts.map((part) => runs[part])) {
    const { best, baselines, evaluations, validation, wall, mebibytes } = await search(file, flags, stopAfter);
    rows.push([
      name,
      baselines.Oz,
      best.cost,
      100 * (1 - best.cost / baselines.Oz),
      evaluations,
      validation.status,
      wall,
      mebibytes,
    ]);
    console.log(`${name}: ${best.actions}`);
  }
  printTable("SQLite for x86-64, on two workers", [
    [
      "search",
      "-Oz",
      "best",
      "fewer, %",
      "evaluations",
      "check",
      "seconds in all, or from Ctrl-C",
      "MiB, whole process",
    ],
    ...rows,
  ]);
}
