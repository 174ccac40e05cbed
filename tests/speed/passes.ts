// Passes in JavaScript: beside LLVM's own, in the lessons, and in marking.
import { readFileSync } from "node:fs";
import { catalog, type Environment, make, type ProgramChoice } from "phasewalk";
import { toAssignment } from "../../web/classroom/assignment.ts";
import { markAll } from "../../web/classroom/marking.ts";
import { passLessons } from "../../web/classroom/pass-course/index.ts";
import { corpusFiles } from "../../web/training/corpus.ts";
import { classOfPasses, deadCode, markingFileFor } from "../support/pass-class.ts";
import { printTable, secondsOf } from "./report.ts";

const passFile = (data: string) => ({ name: "own.pass.js", data });

async function startAfter(choice: ProgramChoice, steps: string[]): Promise<Environment> {
  const env = await make("llvm-v0", { ...choice, rewardSpace: null });
  await env.reset();
  await env.multistep(steps);
  return env;
}

async function timeStep(start: Environment, step: string) {
  const env = await start.fork();
  const seconds = await secondsOf(() => env.step(step));
  const [ir, instructions] = await env.observe(["Ir", "IrInstructionCount"]);
  await env.close();
  return { milliseconds: 1000 * seconds, ir, instructions: Number(instructions) };
}

async function compareWithDce(): Promise<void> {
  const total = { files: 0, same: 0, removed: 0, own: 0, llvm: 0 };
  for (const { name, path } of await corpusFiles("held-out")) {
    const program = [{ name: `${name}.bc`, data: readFileSync(path) }, passFile(deadCode.solution.code)];
    const start = await startAfter({ program }, deadCode.pass.before);
    const [own, llvm] = [await timeStep(start, "pass<own>"), await timeStep(start, "dce")];
    total.files++;
    total.same += Number(own.ir === llvm.ir);
    total.removed += Number(await start.observe("IrInstructionCount")) - llvm.instructions;
    total.own += own.milliseconds;
    total.llvm += llvm.milliseconds;
    await start.close();
  }
  printTable("The lesson's dead-code pass beside dce, on the held-out files after mem2reg", [
    ["files", "with the same code", "instructions removed", "the lesson's, ms", "dce, ms", "ratio"],
    [...Object.values(total), total.own / total.llvm],
  ]);
}

async function timeLessons(): Promise<void> {
  const { name: benchmark, instructions } = catalog.benchmarks.at(-1);
  const rows = [];
  for (const [name, file] of Object.entries(passLessons)) {
    const { pass, solution } = toAssignment(file);
    const start = await startAfter({ benchmark, program: passFile(solution.code) }, pass.before);
    const own = await timeStep(start, "pass<own>");
    rows.push([
      name,
      own.milliseconds,
      pass.rival ?? "",
      pass.rival ? (await timeStep(start, pass.rival)).milliseconds : "",
    ]);
    await start.close();
  }
  printTable(`Each lesson's solution on ${benchmark} (${instructions} instructions)`, [
    ["lesson", "ms", "LLVM's own", "ms"],
    ...rows,
  ]);
}

async function timeMarking(): Promise<void> {
  // Every second program, from the smallest on, has all sizes but the very largest.
  const hiddenNames = catalog.benchmarks
    .filter((_, index) => index % 2 === 0)
    .slice(0, 10)
    .map(({ name }) => name);
  const { assignment, hidden } = markingFileFor(hiddenNames);
  const students = classOfPasses(100);
  const found = students.map(({ handIn }) => ({ source: "", sender: "", handIn }));
  let right = 0;
  const onMark = ({ result }, index: number) => (right += Number(result === students[index].result));
  const seconds = await secondsOf(() => markAll(assignment, found, { hidden, onMark }));
  printTable(`Marking on the hidden programs ${hiddenNames.join(", ")}`, [
    ["hand-ins", "marked as they deserve", "seconds"],
    [students.length, right, seconds],
  ]);
}

export async function measure(): Promise<void> {
  await timeLessons();
  await compareWithDce();
  await timeMarking();
}
