// `phasewalk run`: takes a sequence, and prints its rewards and observations.
import type { Command } from "commander";
import { catalog, type Environment, make, PhasewalkError, type RewardInfo, requireByName, type Value } from "phasewalk";
import {
  chooseProgram,
  type ProgramFlags,
  preparedPlaceholder,
  programCommand,
  reportProgram,
} from "../arguments/program.ts";
import { addStepOptions, readSteps, type StepFlags, takeSteps } from "../arguments/steps.ts";
import { type Observed, observationWriter } from "../io/observation-files.ts";
import { formatTable, note, toJson } from "../io/output.ts";
import { checkOutput } from "../io/output-files.ts";

interface RunFlags extends ProgramFlags, StepFlags {
  observe?: string;
  output?: string;
  eachStep?: boolean;
}

interface StepRow {
  action: string;
  reward: number;
  changed: boolean;
  cost: number;
  /** What the pass printed. */
  output: string;
}

function describeRun(env: Environment, reward: RewardInfo, startCost: number, steps: StepRow[]): string {
  const rows = steps.map((step, index) => [
    String(index + 1),
    step.action,
    step.cost.toLocaleString("en"),
    step.reward.toFixed(4),
    step.changed ? "" : "no change",
  ]);
  const table = formatTable([
    ["#", "step", reward.unit, "reward", ""],
    ["0", `(${env.program.name})`, startCost.toLocaleString("en")],
    ...rows,
  ]);
  return `${table}\n\nTotal ${reward.name}: ${env.episodeReward?.toFixed(4)}`;
}

async function run(paths: string[], flags: RunFlags): Promise<void> {
  const { reward: rewardSpace = catalog.defaultReward, deadline } = flags;
  const { output, eachStep = false } = flags;
  if (eachStep && output === undefined) throw new PhasewalkError("--each-step needs --output, to say where to write.");
  const choice = chooseProgram(paths, flags);
  checkOutput(output);
  const env = await make("llvm-v0", { ...choice, rewardSpace, deadline });
  const reward = requireByName(catalog.rewards, "reward", String(env.rewardSpace));

  const names = flags.observe?.split(/[\s,;]+/).filter(Boolean) ?? [];
  const details = await Promise.all(names.map((name) => env.describeObservation(name)));
  const write = output === undefined ? undefined : observationWriter(output, { observations: details, eachStep });
  const actions = await readSteps(env, flags.actions);
  const input = reportProgram(env.program, paths, flags);

  const steps: StepRow[] = [];
  const rows: Observed["rows"] = [];
  const observeNow = async (): Promise<void> => {
    const values = await env.observe(names);
    rows.push({ step: steps.length, action: steps.at(-1)?.action ?? "", reward: env.episodeReward ?? 0, values });
  };
  if (eachStep) await env.reset().then(observeNow);
  await takeSteps(env, actions, async (action, result) => {
    const cost = Number(await env.observe(reward.cost));
    const { action_had_no_effect, output = "" } = result.info;
    steps.push({ action, reward: Number(result.reward), changed: !action_had_no_effect, cost, output });
    if (eachStep) await observeNow();
  });
  if (!eachStep) await observeNow();
  write?.({ benchmark: env.benchmark, observations: details, rows, eachStep });

  const caveat = await env.caveat();
  if (caveat) note(caveat);
  const values = rows.at(-1)?.values ?? [];
  const observations: Record<string, Value | undefined> = Object.fromEntries(names.map((name, i) => [name, values[i]]));
  const { pipeline, command, verified } = await env.export(input);
  if (!verified) note("A fresh replay of the exported line gave other code: one of its passes is not deterministic.");

  if (flags.json) {
    const { actions, episodeReward } = env;
    return console.log(toJson({ actions, pipeline, command, reward: episodeReward, steps, observations }));
  }
  // With observations, standard output holds only those, so that it can be piped.
  const summary = names.length > 0 && !write ? console.error : console.log;
  for (const [index, { action, output }] of steps.entries()) {
    if (output) summary(`Step ${index + 1}, ${action}, printed:\n${output}`);
  }
  summary(describeRun(env, reward, Number(await env.observe(reward.baselines.O0)), steps));
  summary(
    `\n${command}${input === preparedPlaceholder && !flags.savePrepared ? `\n(--save-prepared=${input} writes its input.)` : ""}`,
  );
  if (write) return;
  for (const [name, value] of Object.entries(observations)) {
    const text = typeof value === "string" ? value.trimEnd() : toJson(value);
    console.log(names.length > 1 ? `${name}:${text.includes("\n") ? "\n" : " "}${text}` : text);
  }
}

export function addRun(root: Command): void {
  addStepOptions(programCommand(root, "run", "take a sequence of steps, and show what each did"))
    .option("--observe <names>", "what to observe at the end (see `phasewalk list observations`)")
    .option("--output <file>", "write the observations as .npy, .npz, .json or .csv, or text and bytes as they are")
    .option("--each-step", "write them for the start and after every step")
    .action(run);
}
