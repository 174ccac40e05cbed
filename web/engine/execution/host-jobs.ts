// Linking and running on behalf of the core's observations. core/execution/host_job.h is the other end.
//
// The core can neither link nor run a program, nor read a clock. To observe Runtime, for example, it asks for the job
// "time" and hands over an object file. This file links and runs that object, and gives the core the seconds.

import { strToU8 } from "fflate";
import { joinBytes } from "../base/bytes.ts";
import { PhasewalkError } from "../base/errors.ts";
import type { Call } from "../protocol/calls.ts";
import { encodeCall } from "../protocol/calls.ts";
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

interface Answer {
  body?: Uint8Array;
  [field: string]: unknown;
}

/** Fewer runs would say too little about the noise. The warm-up run lets the JavaScript engine optimise the code. */
const leastSamples = { runs: 5, warmups: 1 };

async function runRepeatedly(object: Uint8Array, settings: RunSettings): Promise<Answer> {
  const module = await compileCommand(await link(object, [`--export-if-defined=${counterName}`]));
  const seconds: number[] = [];
  let run: CommandRun;
  do {
    run = await runCommand(module, { ...settings, repeatable: true });
    if (!ranToItsEnd(run)) return { error: `The program ${run.summary}.` };
  } while (seconds.push(run.seconds) < settings.warmups + settings.runs);
  return {
    ending: [run.exitCode, run.stdout.length],
    executed: run.executed,
    seconds: seconds.slice(settings.warmups),
    body: joinBytes([run.stdout, run.stderr]),
  };
}

const clock = async (): Promise<Answer> => ({ clock: performance.now() / 1000 });

type HostJob = (object: Uint8Array, settings: RunSettings) => Promise<Answer>;

const buildingJobs: Record<string, HostJob> = {
  clock,
  build: (object) => link(object).then(clock),
  async link(object) {
    const body = await link(object);
    const module = await compileCommand(body).catch(() => undefined);
    return { body, importsOnlyWasi: module && foreignImports(module).length === 0 };
  },
};

const runningJobs: Record<string, HostJob> = {
  count: (object, settings) => runRepeatedly(object, { ...settings, runs: 1, warmups: 0 }),
  time: runRepeatedly,
  sample: (object, { runs, warmups, ...settings }) =>
    runRepeatedly(object, {
      ...settings,
      runs: Math.max(runs, leastSamples.runs),
      warmups: Math.max(warmups, leastSamples.warmups),
    }),
};

export function isJob(assetName: string): boolean {
  return assetName.startsWith("job/");
}

/** Does the job that the core asked for, and returns the call that tells it the answer. */
export async function answerJob(asked: string, choice: ProgramChoice = {}): Promise<Call> {
  const [name = "", base64 = ""] = asked.split(":");
  const [, kind = ""] = name.split("/");
  if (kind in runningJobs) checkMayRun(choice);
  const job = (runningJobs[kind] ?? buildingJobs[kind]) as HostJob;
  const answering = job(strToU8(atob(base64), true), runSettingsOf(choice)).catch((error: unknown): Answer => {
    if (error instanceof PhasewalkError && error.kind === "input") return { error: error.message };
    throw error;
  });
  const { body = new Uint8Array(), ...fields } = await answering;
  const blob = joinBytes([strToU8(`${JSON.stringify(fields)}\n`), body]);
  return encodeCall("addAsset", { name }, [blob]);
}
