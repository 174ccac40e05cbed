// `phasewalk grade`: replays a class's hand-ins against an assignment, and ranks them.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { PhasewalkError } from "phasewalk";
import {
  type Assignment,
  hashOfAssignment,
  rewardOf,
  whyCostsMoved,
  withNewTarget,
} from "../../classroom/assignment.ts";
import { asDeliveries, withoutCopies } from "../../classroom/copies.ts";
import { mostFileBytes, tooLarge } from "../../classroom/documents.ts";
import type { Found } from "../../classroom/find.ts";
import { gather, isHidden } from "../../classroom/gather.ts";
import { gradebookOf } from "../../classroom/gradebook.ts";
import { type Mark, markAll, summaryOf } from "../../classroom/marking.ts";
import { readForMarking } from "../../classroom/marking-file.ts";
import { readNumber } from "../../classroom/measures.ts";
import { readInputFile } from "../io/input-files.ts";
import { clearStatus, formatTable, note, showStatus, toJson } from "../io/output.ts";
import { checkOutput, isStream, writeOutput } from "../io/output-files.ts";

interface GradeFlags {
  csv?: string;
  newTarget?: string;
  json?: boolean;
}

/** Where no line can be overwritten, progress gets one for so many hand-ins. */
const handInsPerLine = 50;

const isLink = (argument: string): boolean => argument.includes("#v=");

function openAssignment(argument: string): ReturnType<typeof readForMarking> {
  if (isLink(argument)) return readForMarking(argument);
  const data = readInputFile(argument);
  try {
    return readForMarking(data);
  } catch (error) {
    throw new PhasewalkError(`${argument}: ${(error as Error).message}`);
  }
}

async function collectFile(path: string): Promise<Found[]> {
  try {
    if (statSync(path).size > mostFileBytes) throw new PhasewalkError(tooLarge);
    return await gather({ name: path, data: readFileSync(path) });
  } catch (error) {
    return [{ source: path, sender: "", problem: (error as Error).message }];
  }
}

async function collectFolder(folder: string, own: string[]): Promise<Found[][]> {
  const files: Found[][] = [];
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    const path = join(folder, name);
    const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
    if (!isFolder && !isHidden(name) && !own.includes(resolve(path))) files.push(await collectFile(path));
  }
  return files;
}

/** What each file holds. `own` are the command's other files, which may lie in the folder of hand-ins. */
async function collect(argument: string, position: number, own: string[]): Promise<Found[][]> {
  if (argument === "-") return [await gather({ name: "standard input", data: await buffer(process.stdin) })];
  if (isLink(argument)) return [await gather({ name: `link ${position + 1}`, data: argument })];
  const stats = statSync(argument, { throwIfNoEntry: false });
  if (!stats) throw new PhasewalkError(`There is no file or folder ${argument}.`);
  if (stats.isDirectory()) return collectFolder(argument, own);
  return own.includes(resolve(argument)) ? [] : [await collectFile(argument)];
}

function onProgress(done: number, total: number): void {
  if (process.stderr.isTTY) showStatus(`marked ${done} of ${total}`);
  else if (done % handInsPerLine === 0) note(`marked ${done} of ${total}`);
}

function printMarks(assignment: Assignment, marks: Mark[]): void {
  const rows = marks.map(({ rank, name, source, sender, result, score, passes, reason, flags }) => [
    String(rank ?? ""),
    name || `(${source})`,
    result,
    String(score ?? ""),
    score === null ? "" : String(passes.length),
    [reason, ...flags, !name && sender && `From: ${sender}`].filter(Boolean).join(" "),
  ]);
  console.log(formatTable([["rank", "name", "result", rewardOf(assignment).unit, "steps", "notes"], ...rows]));
  console.log(`\n${assignment.title}, ${summaryOf(marks)}`);
}

/** An earlier gradebook may be replaced. A table of hand-ins may not, even where only its folder was named. */
async function checkGradebookPath(path: string, inputs: string[]): Promise<void> {
  if (inputs.some((input) => resolve(input) === resolve(path))) {
    throw new PhasewalkError(`${path} is one of the files to read. Give --csv another name.`);
  }
  checkOutput(path);
  if (!isStream(path) && (await collectFile(path)).some(({ handIn }) => handIn)) {
    throw new PhasewalkError(`${path} holds hand-ins. Give --csv another name.`);
  }
}

async function grade(given: string, sources: string[], { csv, newTarget, json }: GradeFlags): Promise<void> {
  if (json && csv === "-") throw new PhasewalkError("--json and --csv=- both want standard output. Give --csv a file.");
  const { assignment: opened, hidden } = openAssignment(given);
  const assignment = newTarget === undefined ? opened : withNewTarget(opened, readNumber(newTarget));
  const own = [given, csv ?? given].map((path) => resolve(path));
  if (csv !== undefined && csv !== "-") await checkGradebookPath(csv, [given, ...sources]);
  const files: Found[][] = [];
  for (const [position, source] of sources.entries()) files.push(...(await collect(source, position, own)));
  const deliveries = asDeliveries(files.map((found) => ({ found })));
  const found = withoutCopies(deliveries.map((delivery) => delivery.flatMap((file) => file.found)));
  if (found.length === 0) throw new PhasewalkError(`There are no hand-ins in ${sources.join(", ")}.`);
  const marks = await markAll(assignment, found, { onProgress, hidden });
  clearStatus();
  if (assignment.pass && !hidden)
    note("Only the visible programs were used. To add the hidden ones, name the marking file.");
  const moved = whyCostsMoved(assignment);
  if (moved) note(`Scores may differ from those that the students saw. ${moved}`);
  if (marks.some(({ result }) => result === "review"))
    note("To settle the reviews, set the target anew with --new-target.");
  if (csv === "-") return void process.stdout.write(gradebookOf(marks));
  if (json) console.log(toJson({ title: assignment.title, assignment: hashOfAssignment(assignment), marks }));
  else printMarks(assignment, marks);
  if (csv) writeOutput(csv, gradebookOf(marks));
}

export function addGrade(root: Command): void {
  root
    .command("grade")
    .description("replay a class's hand-ins against an assignment, and rank them")
    .argument("<assignment>", "its file, its marking file, or its link in quotes")
    .argument(
      "<hand-ins...>",
      "files, folders, CSV, saved mail, zip archives, links in quotes, or - for standard input",
    )
    .option("--csv <file>", "also write the marks for a gradebook; - prints them in place of the table")
    .option("--new-target <cost>", "mark against this target in place of the assignment's own")
    .option("--json", "print one JSON object")
    .action(grade);
}
