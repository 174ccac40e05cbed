// `npm start`: builds the site and serves it. While some back ends have yet to be compiled, it first serves a site with
// the targets that LLVM's own build brings, and the whole site takes its place when it is ready.
import { cpSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { backEndsInLlvm, isBackEndBuilt } from "../../wasm/toolchain/llvm-build.ts";
import { announce, checkout, run, runScript } from "../../wasm/toolchain/shell.ts";
import { listBackEnds } from "./modules.ts";

const dist = join(checkout, "dist");

/** Each build has a process of its own, since a process imports the built engine only once. */
const build = (...flags: string[]): Promise<void> =>
  run(process.execPath, [...process.execArgv, join(import.meta.dirname, "main.ts"), ...flags]);
const serve = (folder: string): Promise<void> =>
  run(process.execPath, [join(folder, "cli.js"), "serve", ...process.argv.slice(2)]);

async function completeSite(served: string): Promise<void> {
  announce("building the other targets. Meanwhile you can use the playground with the first ones.");
  await build();
  rmSync(served, { recursive: true });
  symlinkSync(join(dist, "site"), served);
  announce("every target is ready. Reload the page, and press Update if it offers that.");
}

runScript(async () => {
  if (listBackEnds().every(isBackEndBuilt)) return build().then(() => serve(dist));

  await build(`--back-ends=${backEndsInLlvm.join()}`);
  // The second build empties dist, so the first is served from a copy.
  const copy = join(checkout, "build/first-start");
  rmSync(copy, { recursive: true, force: true });
  cpSync(dist, copy, { recursive: true });
  await Promise.all([serve(copy), completeSite(join(copy, "site")).catch((error: Error) => announce(error.message))]);
});
