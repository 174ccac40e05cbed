// Time and memory on a module and on one ten times its size, beside native `opt` doing the same.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installEnvironment } from "../../wasm/toolchain/tools.ts";
import { largeIr } from "../support/large-ir.ts";
import { printTable } from "./report.ts";

const sizes = [20_000, 200_000];
const pipeline = "sroa,instcombine<no-verify-fixpoint>,simplifycfg";

interface Taken {
  seconds: number;
  bytes: number;
}

/** WebAssembly memory never shrinks, so each size has a process of its own. */
function runPhasewalk(path: string): Taken {
  return JSON.parse(execFileSync(process.execPath, ["--import", "tsx", "tests/speed/scale-run.ts", path]).toString());
}

/** Python is here for `getrusage`, which Node has only for itself. */
async function runOpt(path: string): Promise<Taken> {
  const [native, emscripten] = [await installEnvironment("native"), await installEnvironment("emscripten")];
  const script = `import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)`;
  const command = [join(native, "bin/opt"), `-passes=${pipeline}`, "-disable-output", path];
  const printed = execFileSync(join(emscripten, "bin/python3"), ["-c", script, ...command]).toString();
  const [seconds, peak] = printed.split(" ").map(Number);
  return { seconds, bytes: process.platform === "darwin" ? peak : 1024 * peak };
}

export async function measure(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-"));
  const path = join(folder, "module.ll");
  writeFileSync(path, "");
  await runOpt(path);
  const idle = await runOpt(path);
  const rows: number[][] = [];
  for (const size of sizes) {
    writeFileSync(path, await largeIr(size));
    const [own, opt] = [runPhasewalk(path), await runOpt(path)];
    rows.push([size, own.seconds, opt.seconds - idle.seconds, own.bytes / 2 ** 20, (opt.bytes - idle.bytes) / 2 ** 20]);
  }
  rmSync(folder, { recursive: true });

  printTable("Load text, then sroa, instcombine and simplifycfg; beyond what an empty module takes", [
    ["instructions", "seconds", "opt's seconds", "MiB", "opt's MiB"],
    ...rows,
    ["growth", ...[1, 2, 3, 4].map((column) => rows[1][column] / rows[0][column])],
  ]);
}
