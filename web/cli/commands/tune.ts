// `phasewalk tune`: flags for each file of a project, confirmed with the project's own compiler.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import type { Command } from "commander";
import { PhasewalkError } from "phasewalk";
import { parseNumber, parsePositive } from "../arguments/steps.ts";
import { stopSignal } from "../io/interruption.ts";
import { note, toJson } from "../io/output.ts";
import { checkOutputFolder, writeInFolder } from "../io/output-files.ts";
import { findCulprits } from "../tune/culprits.ts";
import { keyOf, readDatabase, type Unit } from "../tune/database.ts";
import { writeIncludes } from "../tune/includes.ts";
import { readRecord, type Tuned, writeRecord } from "../tune/record.ts";
import { fullReport, nameOf, reportOn, type Skipped, sizeTable, totalsOf } from "../tune/report.ts";
import { tuneFile } from "../tune/tune-file.ts";

interface TuneFlags {
  seconds?: number;
  evaluations?: number;
  output: string;
  test?: string;
  workers?: number;
  json?: boolean;
}

interface Done {
  unit: Unit;
  tuned: Tuned;
}

const defaultSeconds = 5;

const hasFlags = ({ tuned }: Done): boolean => tuned.flags.length > 0 && !tuned.failsTest;

function includeOnly(folder: string, all: Done[], chosen: Done[]): void {
  writeIncludes(
    folder,
    all.map((done) => ({ unit: done.unit, flags: chosen.includes(done) ? done.tuned.flags : [] })),
  );
}

/** Marks the files whose flags fail the test. Until it has passed, the includes hold no flags that it has not seen pass. */
async function dropWhatFails(all: Done[], command: string, folder: string, signal: AbortSignal): Promise<void> {
  let passed: Done[] = [];
  let wasLastPassed = false;
  async function passesWith(chosen: Done[]): Promise<boolean> {
    includeOnly(folder, all, chosen);
    note(`Testing with the flags of ${chosen.length} file${chosen.length === 1 ? "" : "s"}.`);
    const [code] = await once(
      spawn(command, { shell: true, stdio: ["ignore", process.stderr, process.stderr] }),
      "exit",
    );
    if (signal.aborted) throw new PhasewalkError("Stopped while testing. Run the same command to go on.");
    wasLastPassed = code === 0;
    if (wasLastPassed) passed = chosen;
    return wasLastPassed;
  }
  try {
    for (const { unit, tuned } of await findCulprits(all.filter(hasFlags), passesWith)) {
      note(`The flags of ${nameOf(unit)} make the test fail, so they are dropped.`);
      tuned.failsTest = true;
    }
    // Otherwise the project would be left as it was built for a test that failed.
    if (!wasLastPassed && !(await passesWith(passed)))
      throw new PhasewalkError("The test command passes only now and then.");
  } finally {
    includeOnly(folder, all, passed);
  }
}

async function tune(database: string, flags: TuneFlags): Promise<void> {
  const { evaluations, seconds = evaluations ? undefined : defaultSeconds, output, test, workers, json } = flags;
  const units = readDatabase(database);
  checkOutputFolder(output);
  const record = readRecord(output);
  const signal = stopSignal();
  const settings = { seconds, evaluations, workers, signal };
  const done: Done[] = [];
  const skipped: Skipped[] = [];
  for (const [index, unit] of units.entries()) {
    const earlier = record.get(keyOf(unit));
    const tell = (news: string): void => note(`[${index + 1}/${units.length}] ${nameOf(unit)}: ${news}`);
    const tuned = await tuneFile(unit, earlier, settings).catch(({ message: reason }: Error) => {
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

  if (test) await dropWhatFails(done, test, output, signal);
  else includeOnly(output, done, done.filter(hasFlags));
  writeRecord(output, record);
  const files = done.map(({ unit, tuned }) => reportOn(unit, tuned));
  writeInFolder(output, "report.txt", fullReport(files, skipped));
  if (json) return console.log(toJson({ files, skipped, ...totalsOf(files) }));
  console.log(`${sizeTable(files)}\n\nBuild with Make:  MAKEFILES=${resolve(output, "flags.mk")} make`);
  console.log(`Or with CMake:    cmake -DCMAKE_PROJECT_INCLUDE=${resolve(output, "flags.cmake")} ...`);
}

export function addTune(root: Command): void {
  root
    .command("tune")
    .description("find flags that make each file of a project smaller with its own clang")
    .argument("<compile_commands.json>", "as Bear or CMake writes it")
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
