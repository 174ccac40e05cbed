// Linking and running on behalf of the core's observations. core/execution/host_job.h is the other end.
//
// The core can neither link nor run a program, nor read a clock. To observe Runtime, for example, it asks for the job
// "time" and hands over an object file. This file links and runs that object, and gives the core the seconds.

import { joinBytes } from "../base/bytes.ts";
import { PhasewalkError } from "../base/errors.ts";
import type { HostAnswer, NeedsHost } from "../protocol/messages.generated.ts";
import { checkMayRun } from "../source/held-runs.ts";
import type { ProgramChoice } from "../source/program-choice.ts";
import { type RunSettings, runSettingsOf } from "../source/program-options.ts";
import { link } from "../toolchain/wasm-linker.ts";
import {
  type CommandRun,
  compileCommand,
  counterName,
  foreignImports,
  ranToItsEnd,
  runCommand,
} from "./wasi-command.ts";

/** Fewer runs would say too little about the noise. The warm-up run lets the JavaScript engine optimise the code. */
const leastSamples = { runs: 5, warmups: 1 };

async function runRepeatedly(object: Uint8Array, settings: RunSettings): Promise<HostAnswer> {
  const module = await compileCommand(await link(object, [`--export-if-defined=${counterName}`]));
  const seconds: number[] = [];
  let run: CommandRun;
  do {
    run = await runCommand(module, { ...settings, repeatable: true });
    if (!ranToItsEnd(run)) return { error: `The program ${run.summary}.` };
  } while (seconds.push(run.seconds) < settings.warmups + settings.runs);
  return {
    exitCode: run.exitCode ?? undefined,
    stdoutBytes: run.stdout.length,
    executed: run.executed,
    seconds: seconds.slice(settings.warmups),
    output: joinBytes([run.stdout, run.stderr]),
  };
}

const clock = async (): Promise<HostAnswer> => ({ clock: performance.now() / 1000 });

interface HostJob {
  /** Such a job waits for the user's leave, if the program came in a link. */
  runsProgram?: true;
  answer(object: Uint8Array, settings: RunSettings): Promise<HostAnswer>;
}

/** A slot answers the task "score" itself, since that needs its worker. */
const hostJobs: Record<Exclude<NeedsHost["task"], "score">, HostJob> = {
  clock: { answer: clock },
  build: { answer: (object) => link(object).then(clock) },
  link: {
    async answer(object) {
      const output = await link(object);
      const module = await compileCommand(output).catch(() => undefined);
      return { output, importsOnlyWasi: module && foreignImports(module).length === 0 };
    },
  },
  count: {
    runsProgram: true,
    answer: (object, settings) => runRepeatedly(object, { ...settings, runs: 1, warmups: 0 }),
  },
  time: { runsProgram: true, answer: runRepeatedly },
  sample: {
    runsProgram: true,
    answer: (object, { runs, warmups, ...settings }) =>
      runRepeatedly(object, {
        ...settings,
        runs: Math.max(runs, leastSamples.runs),
        warmups: Math.max(warmups, leastSamples.warmups),
      }),
  },
};

/** A program that does not link or run is an answer too, which the core keeps with the state. */
export async function answerHost({ task, object }: NeedsHost, choice: ProgramChoice = {}): Promise<HostAnswer> {
  const job = hostJobs[task as keyof typeof hostJobs];
  if (job.runsProgram) checkMayRun(choice);
  return job.answer(object, runSettingsOf(choice)).catch((error: unknown) => {
    if (error instanceof PhasewalkError && error.kind === "input") return { error: error.message };
    throw error;
  });
}
