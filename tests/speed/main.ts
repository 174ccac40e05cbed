// `npm run bench`. Name sections to run only those: `npm run bench -- explore steps`.
// Each figure is a ratio taken side by side in one run. docs/performance.md has the method.
import { buildTargets } from "../../wasm/toolchain/core-build.ts";
import { announce, runScript } from "../../wasm/toolchain/shell.ts";

const sections: Record<string, () => Promise<{ measure(parts?: string[]): Promise<void> }>> = {
  baselines: () => import("./baselines.ts"),
  bytes: () => import("./bytes.ts"),
  explore: () => import("./explore.ts"),
  search: () => import("./search.ts"),
  checker: () => import("./checker.ts"),
  outrun: () => import("./outrun.ts"),
  workers: () => import("./workers.ts"),
  race: () => import("./race.ts"),
  step: () => import("./step.ts"),
  states: () => import("./states.ts"),
  memory: () => import("./memory.ts"),
  observations: () => import("./observations.ts"),
  encoder: () => import("./encoder.ts"),
  estimate: () => import("./estimate.ts"),
  mlgo: () => import("./mlgo.ts"),
  suggest: () => import("./suggest.ts"),
  leaderboard: () => import("./leaderboard.ts"),
  python: () => import("./python.ts"),
  sqlite: () => import("./sqlite.ts"),
  scale: () => import("./scale.ts"),
  growth: () => import("./growth.ts"),
  passes: () => import("./passes.ts"),
  page: () => import("./page.ts"),
  "first-load": () => import("./first-load.ts"),
  views: () => import("./views.ts"),
};

// The native core is a baseline here, so it must not spend time on its assertions.
process.env.PHASEWALK_TIMED = "1";

runScript(async () => {
  const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(sections);
  await buildTargets("native", ["phasewalk-native"]);
  for (const word of chosen) {
    const [name, parts] = word.split(":");
    const load = sections[name];
    if (!load) throw new Error(`There is no section '${name}'. Choose from: ${Object.keys(sections).join(", ")}.`);
    announce(`measuring: ${name}`);
    await (await load()).measure(parts?.split(","));
  }
});
