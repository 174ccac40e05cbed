// `phasewalk tune`: flags for each file of a project, confirmed with the project's own compiler.
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { PhasewalkError } from "phasewalk";
import { parseNumber, parsePositive } from "../arguments/steps.ts";
import { stopSignal } from "../io/interruption.ts";
import { note, toJson } from "../io/output.ts";
import { checkOutputFolder, writeInFolder } from "../io/output-files.ts";
import { keyOf, readDatabase, unitsUnder } from "../tune/database.ts";
import { commandToBuild } from "../tune/includes.ts";
import { readRecord, writeRecord } from "../tune/record.ts";
import { fullReport, nameOf, reportOn, type Skipped, sizeTable, totalsOf } from "../tune/report.ts";
import { type Done, dropWhatFails, hasFlags, includeOnly } from "../tune/testing.ts";
import { tuneFile } from "../tune/tune-file.ts";

interface TuneFlags {
  seconds?: number;
  evaluations?: number;
  output: string;
  test?: string;
  workers?: number;
  json?: boolean;
}

const defaultSeconds = 5;
const reportName = "report.txt";

async function tune(database: string, paths: string[], flags: TuneFlags): Promise<void> {
  const { evaluations, seconds = evaluations ? undefined : defaultSeconds, output, test, workers, json } = flags;
  const project = readDatabase(database);
  const named = unitsUnder(paths, project);
  checkOutputFolder(output);
  const record = readRecord(output);
  // The includes are written anew, and must not lose what an earlier run found for other files.
  const units = project.filter((unit) => named.has(unit) || record.has(keyOf(unit)));
  const signal = stopSignal();
  const done: Done[] = [];
  const skipped: Skipped[] = [];
  for (const [index, unit] of units.entries()) {
    const earlier = record.get(keyOf(unit));
    const tell = (news: string): void => note(`[${index + 1}/${units.length}] ${nameOf(unit)}: ${news}`);
    const settings = { seconds, evaluations, workers, signal, isNamed: named.has(unit) };
    const tuned = await tuneFile(unit, project, earlier, settings).catch(({ message: reason }: Error) => {
      if (signal.aborted) return;
      tell(`skipped. ${reason}`);
      skipped.push({ file: nameOf(unit), reason });
    });
    if (signal.aborted) throw new PhasewalkError("Stopped. Run the same command to go on from this file.");
    if (!tuned) continue;
    tell(`${tuned === earlier ? "unchanged, " : ""}${tuned.before} to ${reportOn(unit, tuned).after} bytes`);
    done.push({ unit, tuned });
    writeRecord(output, record.set(keyOf(unit), tuned));
  }
  if (done.length === 0) throw new PhasewalkError("No file could be tuned.");

  // If the test fails or is stopped, an older report would tell of flags that the includes no longer hold.
  rmSync(join(output, reportName), { force: true });
  const leftOut = test ? await dropWhatFails(done, test, output, signal) : [];
  if (!test) includeOnly(output, done, done.filter(hasFlags));
  for (const { unit } of leftOut) note(`The test command did not build ${nameOf(unit)} with its flags.`);
  writeRecord(output, record);
  const files = done.map((file) => reportOn(file.unit, file.tuned, leftOut.includes(file)));
  writeInFolder(output, reportName, fullReport(files, skipped));
  if (json) return console.log(toJson({ files, skipped, ...totalsOf(files) }));
  console.log(`${sizeTable(files)}\n\nBuild with the flags:\n  ${commandToBuild(output, units)}`);
}

export function addTune(root: Command): void {
  root
    .command("tune")
    .description("find flags that make each file of a project smaller with its own clang")
    .argument("<compile_commands.json>", "as Bear or CMake writes it, or the folder that holds it")
    .argument("[paths...]", "the source files and folders to tune (default: all)")
    .option("--seconds <number>", `how long to search each file (default: ${defaultSeconds})`, parsePositive)
    .option(
      "--evaluations <number>",
      "how many candidates to try for each file, which gives the same flags on any machine",
      parsePositive,
    )
    .option("--test <command>", "a shell command that builds and tests. Flags that make it fail are dropped")
    .option("--output <folder>", "for the report, and the includes for Make and CMake", "phasewalk-tune")
    .option("--workers <number>", "how many run passes (default: one for each core)", parseNumber)
    .option("--json", "print one JSON object")
    .action(tune);
}
