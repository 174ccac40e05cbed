// What the subcommands that search share: flags made from the core's tables, and Ctrl-C.
import type { Command } from "commander";
import { loadProgram, type OptionInfo, type ProgramChoice, type SearchProgress, type SearchResult } from "phasewalk";
import { clearStatus, note, showStatus, toJson } from "./output.ts";
import { chooseProgram, type ProgramFlags, reportProgram } from "./program.ts";
import { parseNumber, textOrFile } from "./steps.ts";

export function addSearchFlags(command: Command, options: OptionInfo[]): Command {
  for (const { name, kind, description, default: fallback } of options) {
    const flag = `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    const help = fallback === null || kind === "flag" ? description : `${description} (default: ${fallback})`;
    if (kind === "flag") command.option(flag, help);
    else command.option(`${flag} <${kind === "text" ? "text" : "number"}>`, help, textOrFile);
  }
  return command
    .option("--workers <number>", "how many run passes (default: one for each core)", parseNumber)
    .option(
      "--deadline <seconds>",
      "how long one pass may take (default: 5, or more for a large program)",
      parseNumber,
    );
}

interface Hooks {
  signal: AbortSignal;
  onLog(line: string): void;
  onProgress?(progress: SearchProgress): void;
}

/** Runs a search with the command line's flags, and prints its log and its result. */
export async function runSearchCommand(
  search: (options: ProgramChoice & Hooks) => Promise<SearchResult>,
  paths: string[],
  flags: ProgramFlags & { reward?: string },
): Promise<void> {
  const { json, savePrepared: _, ...options } = flags;
  const choice = chooseProgram(paths, flags);
  const stop = new AbortController();
  process.once("SIGINT", () => stop.abort());

  const onProgress = ({ phase, evaluations, seconds, best }: SearchProgress): void =>
    showStatus(`${phase}: ${evaluations} evaluations in ${seconds.toFixed(1)} s${best ? `, best ${best.cost}` : ""}`);
  const result = await search({
    ...options,
    ...choice,
    signal: stop.signal,
    onLog(line) {
      clearStatus();
      (json ? console.error : console.log)(line);
    },
    ...(process.stderr.isTTY && { onProgress }),
  });

  clearStatus();
  reportProgram(await loadProgram({ ...choice, reward: flags.reward }), paths, flags);
  for (const warning of result.warnings) note(warning);
  if (json) return console.log(toJson(result));
  const { actions, cost, reward, pipeline } = result.best;
  const baselines = Object.entries(result.baselines).map(([level, count]) => `-${level} ${count}`);
  console.log(
    `${result.stopped ? "Stopped early. " : ""}Best: ${cost} (${baselines.join(", ")}), reward ${reward.toFixed(4)}`,
  );
  console.log(`Steps: ${actions.join(",") || "none"}\nFor opt -passes=: ${pipeline}`);
}
