// The table of baselines in docs/datasets.md, and PPO's learning curve. Each row is a command that anyone can run.
// `npm run bench -- leaderboard:searches` leaves out PPO, and `leaderboard:ppo` the rest.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Papa from "papaparse";
import { phasewalk } from "../support/cli.ts";
import { runPython } from "./python.ts";
import { printTable } from "./report.ts";

const sample = "--sample=40";
const seeds = [0, 1, 2];
const trainingSteps = 100_000;

/** Those without --runs make no random choices. */
const searches = {
  "-Oz": ["--sequence=clang<Oz>"],
  Random: ["--algorithm=random", "--evaluations=1000", "--runs=3"],
  Greedy: ["--algorithm=greedy"],
  "Tabular Q": ["--algorithm=tabular-q", "--episodes=500", "--runs=3"],
  suggest: ["--algorithm=suggest", "--form=any"],
  auto: ["--form=any", "--evaluations=200", "--runs=3"],
};

/** A row whose answers are not all accepted still counts, and the table says how many were left out. */
function rowOf(name: string, ...args: string[]): (string | number)[] {
  const { stdout, stderr } = phasewalk(...args, "--json");
  if (!stdout) throw new Error(stderr);
  const { byRun, walltime, checked, runs, failures } = JSON.parse(stdout);
  const spread = (field: string): string => {
    const values = byRun.map((run) => run[field]);
    const [mean, least, most] = [
      values.reduce((a, b) => a + b) / values.length,
      Math.min(...values),
      Math.max(...values),
    ];
    return mean.toFixed(3) + (values.length > 1 ? ` (${least.toFixed(3)} to ${most.toFixed(3)})` : "");
  };
  return [name, ...["instructions", "bytes", "score"].map(spread), walltime, `${checked} of ${runs}`, failures.length];
}

/** Returns the table's row, and the curve of each seed. */
async function runAgent(name: string, steps: number) {
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-ppo-"));
  const curves: Record<string, number>[][] = [];
  const answers: string[] = [];
  for (const seed of seeds) {
    const [output, curve] = [join(folder, `${seed}.csv`), join(folder, String(seed))];
    await runPython(
      "ppo",
      "docs/examples/ppo.py",
      `--seed=${seed}`,
      `--steps=${steps}`,
      sample,
      `--output=${output}`,
      `--curve=${curve}`,
    );
    answers.push(readFileSync(output, "utf8"));
    if (steps === 0) continue;
    const settings = { header: true, dynamicTyping: true, skipEmptyLines: true } as const;
    curves.push(Papa.parse<Record<string, number>>(readFileSync(join(curve, "progress.csv"), "utf8"), settings).data);
  }
  writeFileSync(join(folder, "all.csv"), answers.join(""));
  const row = rowOf(name, "score", join(folder, "all.csv"));
  rmSync(folder, { recursive: true });
  return { row, curves };
}

export async function measure(parts = ["searches", "ppo"]): Promise<void> {
  const rows = Object.entries(parts.includes("searches") ? searches : {}).map(([name, flags]) =>
    rowOf(name, "evaluate", "debian-v1/test", sample, ...flags),
  );
  if (parts.includes("ppo")) {
    const { row, curves } = await runAgent("PPO", trainingSteps);
    rows.push(row, (await runAgent("Random, of PPO's length", 0)).row);
    const shown = [...curves[0].keys()].filter((at) => at === 0 || at % 5 === 4);
    printTable("PPO's learning curve: the share of instructions that a training episode removes", [
      ["steps", ...seeds.map((seed) => `seed ${seed}`)],
      ...shown.map((at) => [
        curves[0][at]["time/total_timesteps"],
        ...curves.map((curve) => curve[at]["rollout/ep_rew_mean"]),
      ]),
    ]);
  }
  printTable(`Baselines on debian-v1/test ${sample}: the mean of the seeds, and their range`, [
    ["method", "instructions ÷ -Oz", "bytes ÷ -Oz", "score", "mean seconds", "passed the check", "left out"],
    ...rows,
  ]);
}
