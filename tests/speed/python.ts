// Python's vector environment beside one process for each environment. vector_speed.py takes the figures.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { checkout, run } from "../../wasm/toolchain/shell.ts";
import { installEnvironment } from "../../wasm/toolchain/tools.ts";
import { buildWheel } from "../../web/build/python.ts";
import { phasewalkJson } from "../support/cli.ts";

const installed = join(checkout, "build/python");
let installing: Promise<void> | undefined;

async function installWheel(): Promise<void> {
  rmSync(installed, { recursive: true, force: true });
  const flags = ["--quiet", "--no-index", "--no-deps", "--root-user-action=ignore", `--target=${installed}`];
  await run(join(await installEnvironment("python"), "bin/pip"), [
    "install",
    ...flags,
    await buildWheel(join(checkout, "build")),
  ]);
}

/** Runs a script in one of the pinned environments, with this checkout's wheel. */
export async function runPython(environment: string, ...args: string[]): Promise<void> {
  installing ??= installWheel();
  await installing;
  const python = join(await installEnvironment(environment), "bin/python");
  await run(python, args, { env: { ...process.env, PYTHONPATH: installed } });
}

export async function measure(): Promise<void> {
  // So that neither side's time includes making the programs.
  phasewalkJson("fetch", "debian-v1/test", "--sample=32");
  await runPython("python", "tests/speed/vector_speed.py");
}
