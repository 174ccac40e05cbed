// Linking and running on behalf of the core's observations. core/execution/host_job.h is the other end.
import { strToU8 } from "fflate";
import { joinBytes } from "./bytes.ts";
import { PhasewalkError } from "./errors.ts";
import { checkMayRun } from "./held-runs.ts";
import type { Call } from "./instance.ts";
import { link } from "./linker.ts";
import type { ProgramChoice } from "./program.ts";
import { type RunSettings, runSettingsOf } from "./program-options.ts";
import { compileCommand, counterName, foreignImports, type Run, ranToItsEnd, runCommand } from "./runner.ts";

interface Answer {
  body?: Uint8Array;
  [field: string]: unknown;
}

/** Fewer say too little of the noise. The warm-up lets the JavaScript engine optimise the code. */
const leastSamples = { runs: 5, warmups: 1 };

async function runRepeatedly(object: Uint8Array, settings: RunSettings): Promise<Answer> {
  const module = await compileCommand(await link(object, [`--export-if-defined=${counterName}`]));
  const seconds: number[] = [];
  let run: Run;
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

type Job = (object: Uint8Array, settings: RunSettings) => Promise<Answer>;

const buildingJobs: Record<string, Job> = {
  clock,
  build: (object) => link(object).then(clock),
  async link(object) {
    const body = await link(object);
    const module = await compileCommand(body).catch(() => undefined);
    return { body, importsOnlyWasi: module && foreignImports(module).length === 0 };
  },
};

const runningJobs: Record<string, Job> = {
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
  const job = (runningJobs[kind] ?? buildingJobs[kind]) as Job;
  const answering = job(strToU8(atob(base64), true), runSettingsOf(choice)).catch((error: unknown): Answer => {
    if (error instanceof PhasewalkError && error.kind === "input") return { error: error.message };
    throw error;
  });
  const { body = new Uint8Array(), ...fields } = await answering;
  const blob = joinBytes([strToU8(`${JSON.stringify(fields)}\n`), body]);
  return { method: "addAsset", request: JSON.stringify({ name }), blobs: [blob] };
}
