// The course on writing passes is true, and a class's passes are marked as they deserve.
import { join } from "node:path";
import { catalog, make, validate } from "phasewalk";
import { describe, expect, test } from "vitest";
import { assignmentLink, readAssignment, toAssignment } from "../../../web/classroom/assignment.ts";
import { writeDocument } from "../../../web/classroom/documents.ts";
import { readHandIn } from "../../../web/classroom/hand-in.ts";
import { markAll } from "../../../web/classroom/marking.ts";
import { readForMarking } from "../../../web/classroom/marking-file.ts";
import { courseLink, readCourse } from "../../../web/classroom/own-course.ts";
import { judgePass } from "../../../web/classroom/pass-bench.ts";
import { passLessons } from "../../../web/classroom/pass-course/index.ts";
import { sample } from "../../support/classroom.ts";
import { phasewalkJson } from "../../support/cli.ts";
import { classOfPasses, markingFileFor, smallPrograms } from "../../support/pass-class.ts";
import { folderWith } from "../../support/scratch.ts";

const lessons = Object.entries(passLessons).map(([name, file]) => ({ name, ...toAssignment(file) }));
const solutions = lessons.map(({ name, solution }) => ({ name: `${name}.pass.js`, data: solution.code }));

test.each(Object.keys(passLessons))(
  "%s: its solution meets the goals, and its starting file does not",
  async (name) => {
    const lesson = toAssignment(passLessons[name]);
    expect((await judgePass(lesson, lesson.solution)).verdict).toMatchObject({ passed: true, fault: undefined });
    const start = { ...lesson.solution, code: lesson.pass.start };
    expect((await judgePass(lesson, start)).verdict.passed).toBe(false);
  },
);

test.each(catalog.benchmarks.map(({ name }) => name))("every solution is right on %s", async (benchmark) => {
  const start = await make("llvm-v0", { benchmark, program: solutions, rewardSpace: null });
  await start.reset();
  for (const { name, pass } of lessons) {
    const actions = [...pass.before, `pass<${name}>`];
    expect(await validate({ program: start.program, actions, run: false }), name).toMatchObject({ status: "passed" });
  }
  async function after(steps: string, observation: string) {
    const env = await start.fork();
    await env.multistep(steps.split(","));
    return env.observe(observation).finally(() => env.close());
  }
  expect(await after("mem2reg,pass<dead-code>", "Ir")).toBe(await after("mem2reg,dce", "Ir"));
  const allocasAfter = async (step: string) => (await after(step, "InstCountDict"))["AllocaCount" as string];
  expect(await allocasAfter("pass<promotion>")).toBe(await allocasAfter("mem2reg"));
  await start.close();
});

test("a hundred passes are marked on ten hidden programs by grade", () => {
  const students = classOfPasses(100);
  const folder = folderWith({
    ...Object.fromEntries(students.map(({ name, handIn }) => [`class/${name}.json`, writeDocument(handIn)])),
    "marking.json": writeDocument(markingFileFor(smallPrograms)),
  });
  const { marks } = phasewalkJson("grade", join(folder, "marking.json"), join(folder, "class"));
  for (const { name, result, reason } of students) {
    expect(
      marks.find((mark) => mark.name === name),
      name,
    ).toMatchObject({ result, reason: expect.stringMatching(reason) });
  }
});

describe("formats", () => {
  test("the pinned marking file marks the pinned hand-in, and gives students no hidden program", async () => {
    const { assignment, hidden } = readForMarking(sample("v1.marking.json"));
    const handIn = readHandIn(sample("v2.hand-in.json"));
    const marks = await markAll(assignment, [{ source: "", sender: "", handIn }], { hidden });
    expect([hidden.programs, marks[0].result]).toEqual([[{ benchmark: "temperature" }], "passed"]);
    expect(JSON.stringify(readAssignment(assignmentLink(assignment)))).not.toContain("temperature");
    expect(() => readAssignment(sample("v1.marking.json"))).toThrow("marking file");
  });

  test("the pinned course opens, from its file and from its link", () => {
    const course = readCourse(sample("v1.course.json"));
    expect(course.tasks.map(({ title }) => title)).toEqual(["Week 3: order matters", "Week 5"]);
    expect(readCourse(`Here it is: https://example.org/${courseLink(course)}`)).toEqual(course);
  });
});
