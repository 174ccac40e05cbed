import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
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

/** Runs a script in which `phasewalk` is the command, as a user's shell would. `path` is searched first. */
export function inShell(cwd: string, script: string, path = cwd) {
  const env = { ...process.env, NODE: process.execPath, CLI: cliPath, PATH: path + delimiter + process.env.PATH };
  const definition = 'phasewalk() { "$NODE" "$CLI" "$@"; }';
  return spawnSync("bash", ["-c", `${definition}\n${script}`], { cwd, env, encoding: "utf8", maxBuffer: 1 << 30 });
}
