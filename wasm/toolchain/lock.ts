// Builds take turns at a folder, as when `npm test` begins while `npm start` is still compiling.
import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { announce } from "./shell.ts";

/** A holder renews its lock between tasks. One that is silent for this long is taken to have been killed. */
const staleMilliseconds = 60_000;

/** Does `work` once no other caller, in any process, is at work on `folder`. */
export async function exclusively<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  mkdirSync(dirname(folder), { recursive: true });
  for (let attempts = 0; ; attempts++) {
    const release = await lock(folder, { realpath: false, stale: staleMilliseconds, update: 5000 }).catch((error) => {
      if (error.code !== "ELOCKED") throw error;
    });
    if (release) return work().finally(release);
    if (attempts === 0) announce(`waiting for another build to finish with ${folder}.`);
    await setTimeout(250);
  }
}
