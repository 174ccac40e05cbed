// The cache that all of a user's builds share.
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { cached } from "../../wasm/toolchain/cache.ts";
import { folderWith } from "../support/scratch.ts";

test("builds take turns at a folder: the next resumes after one that fails, and the rest use its work", async () => {
  vi.stubEnv("PHASEWALK_CACHE", folderWith());
  onTestFinished(() => void vi.unstubAllEnvs());
  const events = [];
  async function fill() {
    const isFirst = events.push("begin") === 1;
    await setTimeout(50);
    events.push("end");
    if (isFirst) throw new Error("interrupted");
  }
  const builds = await Promise.allSettled([1, 2, 3].map(() => cached("tool", fill)));
  expect(events).toEqual(["begin", "end", "begin", "end"]);
  expect(builds.map(({ status }) => status).sort()).toEqual(["fulfilled", "fulfilled", "rejected"]);
});
