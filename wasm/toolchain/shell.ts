// Running the build's commands, and failing with one clear line.
import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));

export function npmTool(name: string): string {
  return join(checkout, "node_modules/.bin", name);
}

export function findOnPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Runs a command in the checkout, showing its output, and rejects unless it succeeds. */
export async function run(command: string, args: string[], options: SpawnOptions = {}): Promise<void> {
  const child = spawn(command, args, { cwd: checkout, stdio: "inherit", ...options });
  const [code, signal] = await once(child, "close");
  if (code !== 0) throw new Error(`${basename(command)} failed (${signal ?? `exit status ${code}`}).`);
}

export function announce(message: string): void {
  console.error(`phasewalk: ${message}`);
}

/** Runs a script's work. A failure is one line, since the command that failed has said the rest. */
export function runScript(work: () => Promise<void>): void {
  work().catch((error: Error) => {
    announce(error.message);
    process.exit(1);
  });
}
