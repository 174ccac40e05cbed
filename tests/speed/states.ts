// The memory of a process that explores 10,000 and 100,000 states on one worker.
import { spawnSync } from "node:child_process";
import { cliPath } from "../support/cli.ts";
import { printTable } from "./report.ts";

const reportPeak = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
const searches = {
  "function passes": ["json", "--actions=sroa,instcombine,simplifycfg,gvn,newgvn,reg2mem,jump-threading,loop-rotate"],
  "module passes too": [
    "qsort",
    "--actions=sroa,instcombine,simplifycfg,gvn,reg2mem,loop-rotate,inline,ipsccp,globalopt",
  ],
};

export async function measure(): Promise<void> {
  const rows = Object.entries(searches).flatMap(([name, flags]) =>
    [10_000, 100_000].map((limit) => {
      const args = ["explore", ...flags, "--episode-length=30", `--max-states=${limit}`, "--workers=1", "--json"];
      const { stdout, stderr } = spawnSync(process.execPath, ["--import", reportPeak, cliPath, ...args], {
        encoding: "utf8",
      });
      const { states, seconds } = JSON.parse(stdout);
      return [name, flags[0], states, seconds, Math.round(Number(stderr.trim().split("\n").at(-1)) / 1024)];
    }),
  );
  printTable("Exploration up to a limit of states", [
    ["actions", "program", "states", "seconds", "peak memory, MiB"],
    ...rows,
  ]);
}
