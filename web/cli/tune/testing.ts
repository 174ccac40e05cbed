// Judging the flags by the project's own tests.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { PhasewalkError } from "phasewalk";
import { note } from "../io/output.ts";
import { bytesAsBuilt } from "./compiler.ts";
import { findCulprits } from "./culprits.ts";
import type { Unit } from "./database.ts";
import { commandToBuild, writeIncludes } from "./includes.ts";
import type { Tuned } from "./record.ts";
import { nameOf } from "./report.ts";

export interface Done {
  unit: Unit;
  tuned: Tuned;
}

/** No clang accepts these, so a command that passes with them compiles nothing with the includes. */
const refusedFlags = ["-mllvm", "-phasewalk-expects-this-build-to-fail"];

export const hasFlags = ({ tuned }: Done): boolean => tuned.flags.length > 0 && !tuned.failsTest;

export function includeOnly(folder: string, all: Done[], chosen: Done[], instead?: string[]): void {
  writeIncludes(
    folder,
    all.map((done) => ({ unit: done.unit, flags: chosen.includes(done) ? (instead ?? done.tuned.flags) : [] })),
  );
}

/** The files whose objects do not have the size that their flags give. */
async function builtOtherwise(files: Done[]): Promise<Done[]> {
  const found: Done[] = [];
  for (const done of files) if ((await bytesAsBuilt(done.unit)) !== done.tuned.after) found.push(done);
  return found;
}

/**
 * Marks the files whose flags fail the test, and returns those that it was seen to leave out. However it ends, the
 * includes hold only flags with which the test has passed.
 */
export async function dropWhatFails(
  all: Done[],
  command: string,
  folder: string,
  signal: AbortSignal,
): Promise<Done[]> {
  let passed: Done[] = [];
  let wasLastPassed = false;
  async function runTest(): Promise<boolean> {
    const [code] = await once(
      spawn(command, { shell: true, stdio: ["ignore", process.stderr, process.stderr] }),
      "exit",
    );
    if (signal.aborted) throw new PhasewalkError("Stopped while testing. Run the same command to go on.");
    wasLastPassed = code === 0;
    return wasLastPassed;
  }
  async function passesWith(chosen: Done[]): Promise<boolean> {
    includeOnly(folder, all, chosen);
    note(`Testing with the flags of ${chosen.length} file${chosen.length === 1 ? "" : "s"}.`);
    if (await runTest()) passed = chosen;
    return wasLastPassed;
  }
  /** The command may build in another folder, or clean up after itself, so the objects alone cannot condemn it. */
  async function refuseIfFlagsAreIgnored(): Promise<void> {
    note("No object shows its flags. Testing with a flag that clang refuses, to see that the command then fails.");
    includeOnly(folder, all, passed, refusedFlags);
    if (!(await runTest())) return;
    passed = [];
    const build = commandToBuild(
      folder,
      all.map(({ unit }) => unit),
    );
    throw new PhasewalkError(
      `The test command does not build with the new flags, so it cannot judge them. It should build like this: ${build}`,
    );
  }
  try {
    const culprits = await findCulprits(all.filter(hasFlags), passesWith);
    if (culprits.length === 0 && passed.length > 0 && (await builtOtherwise(passed)).length === passed.length) {
      await refuseIfFlagsAreIgnored();
    }
    // Otherwise the project would be left as it was built for a test that failed.
    if (!wasLastPassed && !(await passesWith(passed))) {
      throw new PhasewalkError("The test command passes only now and then.");
    }
    for (const { unit, tuned } of culprits) {
      note(`The flags of ${nameOf(unit)} make the test fail, so they are dropped.`);
      tuned.failsTest = true;
    }
    const leftOut = await builtOtherwise(passed);
    return leftOut.length < passed.length ? leftOut : [];
  } finally {
    includeOnly(folder, all, passed);
  }
}
