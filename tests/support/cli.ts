import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { checkout } from "../../wasm/toolchain/shell.ts";

export const cliPath = join(checkout, "dist/cli.js");

export function phasewalk(...args: string[]) {
  return spawnSync(process.execPath, [cliPath, ...args], { encoding: "utf8", maxBuffer: 1 << 30 });
}

/** The result of a command that must succeed. */
export function phasewalkJson(...args: string[]) {
  const { status, stdout, stderr } = phasewalk(...args, "--json");
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}
