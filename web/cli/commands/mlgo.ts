// `phasewalk mlgo trace`, `train` and `evaluate`: the decisions inside the inliner and the register allocator.
import { extname } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import {
  buildQuantiles,
  catalog,
  evaluatePolicy,
  loadForProblem,
  PhasewalkError,
  type ProblemName,
  type Trace,
  type TrainingProgress,
  traceDecisions,
  tracesToNpz,
  trainPolicy,
  writeBuckets,
} from "phasewalk";
import { chooseProgram, type ProgramFlags, programCommand, reportProgram } from "../arguments/program.ts";
import { expandPrograms } from "../arguments/program-sets.ts";
import { parseNumber, textOrFile } from "../arguments/steps.ts";
import { readInputText } from "../io/input-files.ts";
import { stopSignal } from "../io/interruption.ts";
import { clearStatus, formatTable, note, showStatus, toJson } from "../io/output.ts";
import { checkOutput, checkOutputFolder, isStream, writeInFolder, writeOutput } from "../io/output-files.ts";

interface ProblemFlags extends ProgramFlags {
  problem: ProblemName;
  policy?: string;
  deadline?: number;
}

interface TraceFlags extends ProblemFlags {
  decisions?: number[];
  output?: string;
  buckets?: string;
}

interface TrainFlags extends ProblemFlags {
  output: string;
  resume?: string;
  seconds?: number;
  generations?: number;
  probes?: number;
  seed?: number;
  workers?: number;
}

const readPolicy = (path: string): string => (path === "bundled" ? path : readInputText(path));
const showCost = (cost: number): string => (Number.isInteger(cost) ? String(cost) : cost.toFixed(2));
const showChange = (reward: number): string => `${reward < 0 ? "+" : "-"}${Math.abs(100 * reward).toFixed(2)}%`;

function parseDecisions(text: string): number[] {
  const words = textOrFile(text).match(/[^\s,;[\]]+/g) ?? [];
  const odd = words.find((word) => !/^-?\d+$/.test(word));
  if (odd) throw new InvalidArgumentError(`'${odd.slice(0, 40)}' is not a whole number.`);
  return words.map(Number);
}

function listDecisions({ decisions, cost }: Trace): string {
  const rows = decisions.map(({ action, heuristic, label }, index) =>
    [index + 1, action, heuristic, label].map(String),
  );
  const table = rows.length > 0 ? `${formatTable([["", "action", "heuristic", "decision"], ...rows])}\n` : "";
  return `${table}${decisions.length} decisions, cost ${showCost(cost)}`;
}

async function trace(paths: string[], flags: TraceFlags): Promise<void> {
  const { problem, policy, decisions, deadline, output, buckets, json } = flags;
  if (output && extname(output).toLowerCase() !== ".npz") throw new PhasewalkError("--output names a .npz file.");
  const useDefs = Boolean(json || output || buckets);
  const choice = chooseProgram(paths, flags);
  checkOutput(output);
  checkOutputFolder(buckets);
  const program = await loadForProblem(problem, choice);
  const traced = await traceDecisions({ program, problem, policy, decisions, deadline, useDefs });
  if (buckets && traced.decisions.length === 0) {
    throw new PhasewalkError("There are no decisions to make quantiles from.");
  }
  reportProgram(program, paths, flags);
  if (output) writeOutput(output, await tracesToNpz([traced]));
  if (buckets) {
    for (const [name, quantiles] of Object.entries(await buildQuantiles(problem, traced.decisions))) {
      writeInFolder(buckets, `${name}.buckets`, await writeBuckets(quantiles));
    }
  }
  if (!json) return console.log(listDecisions(traced));
  // Decision by decision, since the whole can be longer than a string may be.
  const { decisions: made, object: _, bitcode: __, ...summary } = traced;
  process.stdout.write(`${toJson(summary).slice(0, -1)},"decisions":[`);
  for (const [index, decision] of made.entries()) process.stdout.write(`${index ? "," : ""}${toJson(decision)}`);
  console.log("]}");
}

async function evaluate(paths: string[], flags: ProblemFlags): Promise<void> {
  const { problem, policy, deadline, json } = flags;
  const program = await loadForProblem(problem, chooseProgram(paths, flags));
  const result = await evaluatePolicy({ program, problem, policy, deadline });
  reportProgram(program, paths, flags);
  const { cost, default_cost, reward } = result;
  console.log(
    json ? toJson(result) : `Policy ${showCost(cost)}, heuristic ${showCost(default_cost)}: ${showChange(reward)}`,
  );
}

async function train(names: string[], flags: TrainFlags): Promise<void> {
  const { problem, output, resume, seconds, generations, probes, seed, workers, json } = flags;
  if (flags.savePrepared) throw new PhasewalkError("--save-prepared is for one program. Use it with mlgo trace.");
  const programs =
    names.length > 0 ? (await expandPrograms(names)).map((path) => chooseProgram([path], flags)) : undefined;
  checkOutput(output, [resume]);
  const signal = stopSignal();

  const failedWrite = new AbortController();
  let saved: string | null = null;
  function save(policy: string): void {
    if (policy !== saved) writeOutput(output, policy);
    saved = policy;
  }
  let reported = 0;
  function onProgress({ phase, compilations, seconds, evolution, policy }: TrainingProgress): void {
    for (const { generation, phase, reward, best } of evolution.slice(reported)) {
      note(`round ${generation} (${phase}): cost ${showChange(reward)}, best ${showChange(best)}`);
    }
    reported = evolution.length;
    showStatus(`${phase}: ${compilations} compilations in ${seconds.toFixed(0)} s`);
    // As it goes, so that a run which is killed can be resumed. A pipe gets only the last.
    if (policy === null || isStream(output)) return;
    try {
      save(policy);
    } catch {
      // Training would be in vain. The last write tries again, and reports the failure.
      failedWrite.abort();
    }
  }
  const options = { problem, programs, resume, seconds, generations, probes, seed, workers };
  const { policy, ...result } = await trainPolicy({
    ...options,
    signal: AbortSignal.any([signal, failedWrite.signal]),
    onProgress,
  });

  clearStatus();
  for (const warning of result.warnings) note(warning);
  if (policy === null) throw new PhasewalkError("It stopped before there was a policy. Give it more seconds.");
  save(policy);
  if (json) return console.log(toJson({ ...result, file: output }));
  const rows = result.programs.map(({ name, decisions, defaultCost, cost }) => [
    name,
    ...[decisions, defaultCost, cost].map(showCost),
  ]);
  if (result.evolution.length > 0) console.log(formatTable([["program", "decisions", "heuristic", "policy"], ...rows]));
  console.log(`Wrote ${output}`);
}

export function addMlgo(root: Command): void {
  const mlgo = root
    .command("mlgo")
    .description("trace, train and evaluate policies for inlining and register eviction");
  const problems = catalog.problems.map(({ name, description }) => `${name}: ${description}`).join("\n");
  const command = (name: string, summary: string, programs?: [string, string]): Command =>
    programCommand(mlgo, name, summary, programs).requiredOption("--problem <name>", problems);
  const deadline = ["--deadline <seconds>", "how long the compilation may take (default: 300)", parseNumber] as const;

  command("trace", "list the decisions of one compilation, with their features")
    .option("--decisions <list>", "the first actions, or @FILE", parseDecisions)
    .option("--policy <file>", "makes the rest, in place of the heuristic: a file, or bundled", readPolicy)
    .option("-o, --output <file>", "write the trace as a .npz file")
    .option("--buckets <folder>", "write each feature's quantiles there, as FEATURE.buckets")
    .option(...deadline)
    .action(trace);
  command("evaluate", "compare a policy's cost with the heuristic's")
    .option("--policy <file>", "(default: the bundled one)", readPolicy)
    .option(...deadline)
    .action(evaluate);
  command("train", "train a policy; Ctrl-C or SIGTERM stops it and keeps the best", [
    "[programs...]",
    "bundled names, files or folders, each file a program (default: the bundled C programs)",
  ])
    .requiredOption("-o, --output <file>", "where to keep the best policy so far")
    .option("--resume <file>", "go on from this policy, or from bundled", readPolicy)
    .option("--seconds <number>", "how long to train (default: 60, unless --generations is given)", parseNumber)
    .option("--generations <number>", "how many generations of evolution", parseNumber)
    .option("--probes <number>", "for inlining, the most compilations to spend on probing", parseNumber)
    .option("--seed <number>", "(default: 0)", parseNumber)
    .option("--workers <number>", "how many compile (default: one for each core)", parseNumber)
    .action(train);
}
