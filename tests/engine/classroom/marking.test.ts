// Marking, the gradebook, `phasewalk grade`, and whether a target can be reached.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { evaluateAll } from "phasewalk";
import { afterAll, describe, expect, test } from "vitest";
import { type Assignment, readAssignment, toAssignment } from "../../../web/classroom/assignment.ts";
import { lessons } from "../../../web/classroom/course/index.ts";
import { writeDocument } from "../../../web/classroom/documents.ts";
import { gradebookOf } from "../../../web/classroom/gradebook.ts";
import { type HandIn, makeHandIn } from "../../../web/classroom/hand-in.ts";
import { markAll } from "../../../web/classroom/marking.ts";
import { findReach } from "../../../web/classroom/reach.ts";
import { assignment, classOf, handIn, linkTo, rowsOf, sample, samplePath } from "../../support/classroom.ts";
import { phasewalk, phasewalkJson } from "../../support/cli.ts";

const good = "mem2reg instcombine simplifycfg";

function mark(handIns: HandIn[], against: Assignment = assignment) {
  return markAll(
    against,
    handIns.map((made) => ({ source: "here", sender: "", handIn: made })),
  );
}

async function markSteps(against: Assignment, ...sequences: string[][]) {
  const handIns = sequences.map((passes, index) => makeHandIn(against, `S${index}`, { passes, answers: {} }, 0));
  const marks = await mark(handIns, against);
  return handIns.map(({ name }) => marks.find((other) => other.name === name));
}

test("hand-ins are ranked by their replay, whatever they claim", async () => {
  const marks = await mark([
    handIn("Claims much", "mem2reg", 20),
    handIn("Longer", `${good} mem2reg`, 28),
    handIn("Twin A", good, 28),
    handIn("Twin B", "-MEM2REG instcombine,simplifycfg", 28),
    handIn("Best", "mem2reg instcombine inline simplifycfg", 25),
    handIn("twin a", "", 72),
  ]);
  expect(marks.map(({ rank, name, result, score, flags }) => [rank, name, result, score, ...flags])).toEqual([
    [1, "Best", "passed", 25],
    [2, "Twin A", "passed", 28, "Identical to Twin B.", "This name is on 2 hand-ins."],
    [2, "Twin B", "passed", 28, "Identical to Twin A."],
    [4, "Longer", "passed", 28],
    [5, "Claims much", "missed", 35, "It claims 20, but its replay gives 35."],
    [6, "twin a", "missed", 72, "This name is on 2 hand-ins."],
  ]);
  expect(marks[4]?.reason).toBe("Not met: Get down to 28 instructions or fewer. (got 35)");
});

test("each broken rule is a rejection with its reason", async () => {
  const under = (changes: object, name: string) =>
    makeHandIn(toAssignment({ ...assignment, ...changes }), name, { passes: ["mem2reg"], answers: {} }, 35);
  const marks = await mark([
    handIn("A", "mem2reg gvn", 1),
    handIn("B", `${good} inline inline`, 1),
    handIn("C", "mem2reg,mem2reg,mem2reg,mem2reg,inline", 1),
    handIn("D", "function(mem2reg,instcombine)", 1),
    handIn("E", "mem2rge", 1),
    under({ stepLimit: 9 }, "F"),
    under({ title: "Week 4" }, "G"),
  ]);
  expect(marks.filter(({ result, rank, score }) => result !== "rejected" || rank !== null || score !== null)).toEqual(
    [],
  );
  expect(marks.map(({ reason }) => reason)).toEqual([
    "Step 2, gvn, is not an allowed pass.",
    "It takes 5 steps, and the limit is 4.",
    "It takes 5 steps, and the limit is 4.",
    "Step 1, function(mem2reg,instcombine), is not an allowed pass.",
    expect.stringContaining("mem2rge"),
    "It answers another version of this assignment, with other rules.",
    "It answers another assignment, 'Week 4'.",
  ]);
});

test("with no list, any action is allowed, but no pipeline and none that changes the meaning", async () => {
  const open = readAssignment(sample("v1.own-program.assignment.txt"));
  const marks = await markSteps(open, ["instcombine"], ["dce"], ["default<Oz>"], ["lowerinvoke"]);
  expect(marks.map((one) => one?.result)).toEqual(["passed", "missed", "rejected", "rejected"]);
});

test("a hand-in with a step that makes wrong code is rejected, though it meets the target", async () => {
  const text = readFileSync("tests/support/faults/two-loops.c", "utf8");
  const passes = ["sroa", "simplifycfg", "loop-rotate", "loop-fusion"];
  const loops = toAssignment({
    ...assignment,
    program: { files: [{ name: "two-loops.c", text }] },
    passes,
    target: 999,
  });
  const [wrong, right] = await markSteps(loops, passes, passes.slice(0, -1));
  expect(wrong).toMatchObject({ result: "rejected", rank: null, score: null });
  expect(wrong?.reason).toContain("Step 4, loop-fusion, changes what the program does.");
  expect(right).toMatchObject({ result: "passed", rank: 1 });
});

test("a pass that crashes LLVM costs only its own hand-in", async () => {
  const risky = toAssignment({ ...assignment, passes: ["mem2reg", "trigger-crash-module"], target: 35 });
  const [crashed, next] = await markSteps(risky, ["trigger-crash-module"], ["mem2reg"]);
  expect(crashed).toMatchObject({ result: "rejected", reason: expect.stringContaining("trigger-crash-module") });
  expect(next).toMatchObject({ result: "passed", score: 35 });
});

test("a search that a hand-in asks for is cut off at the goal's budget", async () => {
  const lesson = toAssignment(lessons["q-learning"]);
  const [goal] = lesson.goals;
  const choose = [{ option: "episodes", label: "Episodes", start: 1 }];
  const free = toAssignment({ ...lesson, goals: [{ ...goal, choose }] });
  const [huge] = await mark(
    [makeHandIn(free, "A", { passes: [], answers: { "tabular-q.episodes": "1000000000" } }, 72)],
    free,
  );
  expect(huge).toMatchObject({ result: "missed", reason: expect.stringContaining("over 1,000 evaluations") });
});

test("names stay text in a spreadsheet", async () => {
  const names = [
    "=1+1",
    "+49 30",
    "-x",
    "@SUM(A1)",
    "\t=cmd",
    'O"Neil, Pat',
    "a;=1+1",
    "two\r\nlines\u001b[2J",
    "李雷",
  ];
  const csv = gradebookOf(await mark(names.map((name) => handIn(name, good, 28))));
  expect(csv.startsWith("\uFEFFRank,Name,Result,Score,")).toBe(true);
  const kept = ["'=1+1", "'+49 30", "'-x", "'@SUM(A1)", "'=cmd", 'O"Neil, Pat', "a;'=1+1", "two lines [2J", "李雷"];
  expect(
    rowsOf(csv)
      .map(({ Name }) => Name)
      .sort(),
  ).toEqual(kept.sort());
});

describe("reaching a target", () => {
  test("the best is called optimal only once no beam has dropped a state", async () => {
    const reach = await findReach(assignment, { signal: new AbortController().signal });
    expect(reach).toMatchObject({ best: { cost: 25 }, isOptimal: true });
    expect(await markSteps(assignment, reach.best.actions)).toMatchObject([{ result: "passed", score: 25 }]);
  });

  test("a search that is stopped proves nothing", async () => {
    const stop = new AbortController();
    const open = toAssignment({ ...assignment, passes: undefined, stepLimit: 20 });
    const reach = await findReach(open, { signal: stop.signal, onBetter: ({ cost }) => cost < 72 && stop.abort() });
    expect(reach.isOptimal).toBe(false);
    expect(reach.best.cost).toBeLessThan(72);
  });
});

describe("phasewalk grade", () => {
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-grade-"));
  afterAll(() => rmSync(folder, { recursive: true }));

  test("marks 200 hand-ins from a spreadsheet's CSV, and tells how far it is", async () => {
    const made = classOf(200);
    const rows = made.map((one, index) => `s${index}@example.org;${linkTo(one)}\r\n`);
    writeFileSync(join(folder, "class.csv"), `\uFEFFMail;Link\r\n${rows.join("")}late@example.org;none\r\n`);
    const out = join(folder, "marks.csv");
    const { status, stdout, stderr } = phasewalk(
      "grade",
      samplePath("v2.assignment.json"),
      join(folder, "class.csv"),
      "--csv",
      out,
    );
    expect(status).toBe(0);
    expect(stderr).toContain("marked 100 of 201");
    expect(stdout).toMatch(/201 hand-ins: \d+ passed, \d+ missed, 1 rejected\.\n$/);

    const costs = await evaluateAll({ benchmark: "collatz", sequences: made.map(({ passes }) => passes) });
    const byName = new Map(rowsOf(readFileSync(out)).map((row) => [row.Name, row]));
    for (const [index, { name }] of made.entries()) {
      const { cost } = costs[index] as { cost: number };
      const Result = cost <= 28 ? "passed" : "missed";
      expect(byName.get(name)).toMatchObject({ Score: String(cost), Result, Sender: `s${index}@example.org` });
    }
    expect(byName.get("")).toMatchObject({ Result: "rejected", Sender: "late@example.org | none" });
  });

  test("takes links and folders, and passes over hidden files and the assignment itself", () => {
    const inbox = join(folder, "inbox");
    mkdirSync(join(inbox, "Ada"), { recursive: true });
    writeFileSync(join(inbox, "Ada", "a.json"), writeDocument(handIn("Ada", "mem2reg", 35)));
    writeFileSync(join(inbox, "photo.png"), new Uint8Array([137, 80, 78, 71, 0, 255]));
    writeFileSync(join(inbox, ".DS_Store"), "x");
    writeFileSync(join(inbox, "week3.json"), sample("v2.assignment.json"));
    const { marks } = phasewalkJson("grade", join(inbox, "week3.json"), inbox, sample("v1.hand-in.txt").trim());
    expect(marks).toMatchObject([
      { rank: 1, name: "Zoë Müller", score: 28 },
      { rank: 2, name: "Ada", result: "missed" },
      { source: join(inbox, "photo.png"), reason: expect.stringContaining("not UTF-8 text") },
    ]);
  });

  test("counts each student once in two downloads of a form, and passes over its title", () => {
    const downloads = join(folder, "downloads");
    mkdirSync(downloads);
    const rows = classOf(3).map((one, index) => `s${index}@example.org,${linkTo(one)}\n`);
    writeFileSync(join(downloads, "form.csv"), `Week 3\nMail,Link\n${rows.slice(0, 2).join("")}`);
    writeFileSync(join(downloads, "form (1).csv"), `Week 3\nMail,Link\n${rows.join("")}`);
    const { marks } = phasewalkJson("grade", samplePath("v2.assignment.json"), downloads);
    expect(marks.map(({ name }) => name).sort()).toEqual(["Élève 1", "Élève 2", "Élève 3"]);
    expect(marks.flatMap(({ flags }) => flags).join()).not.toContain("This name is on");
  });

  test("refuses a gradebook that it cannot write or that holds hand-ins, and replaces an earlier one", () => {
    const inbox = join(folder, "slips");
    mkdirSync(inbox);
    const table = `Ann,${linkTo(classOf(1)[0])}\n`;
    writeFileSync(join(inbox, "form.csv"), table);
    const gradeTo = (name: string) =>
      phasewalk("grade", samplePath("v2.assignment.json"), inbox, `--csv=${join(inbox, name)}`);
    expect(gradeTo("nodir/marks.csv")).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("there is no folder"),
    });
    expect(gradeTo("form.csv")).toMatchObject({ status: 1, stderr: expect.stringContaining("holds hand-ins") });
    expect(readFileSync(join(inbox, "form.csv"), "utf8")).toBe(table);
    expect([gradeTo("marks.csv").status, gradeTo("marks.csv").status]).toEqual([0, 0]);
    expect(rowsOf(readFileSync(join(inbox, "marks.csv")))).toHaveLength(1);
  });

  test("fails with one message if the arguments are the wrong way round", () => {
    const { status, stderr } = phasewalk("grade", samplePath("v1.hand-in.json"), samplePath("v2.assignment.json"));
    expect(status).toBe(1);
    expect(stderr).toBe(`phasewalk: ${samplePath("v1.hand-in.json")}: This is a hand-in, not an assignment.\n`);
  });
});
