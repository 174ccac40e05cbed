// Writing a pass in the page: on one's own, in a lesson, and for a teacher who marks it.
import type { Page } from "@playwright/test";
import { writeLink } from "phasewalk";
import { assignmentLink, readAssignment, toAssignment } from "../../../web/classroom/assignment.ts";
import { writeDocument } from "../../../web/classroom/documents.ts";
import { readForMarking } from "../../../web/classroom/marking-file.ts";
import { passLessons } from "../../../web/classroom/pass-course/index.ts";
import { rowsOf, sample } from "../../support/classroom.ts";
import { editor, fileTabs, openView, pasteOver, typeAtEnd } from "../../support/page.ts";
import {
  classOfPasses,
  deadCode,
  forEachInstruction,
  markingFileFor,
  smallPrograms,
} from "../../support/pass-class.ts";
import {
  editorText,
  expect,
  expectAccessible,
  instructionCount,
  observe,
  open,
  saved,
  test,
  timeline,
  view,
} from "../support.ts";
import { button, field, file, pane, storedRecords } from "./classroom-support.ts";

const report = (page: Page) => page.getByRole("region", { name: "What the pass did" });

const write = (page: Page, code: string) => pasteOver(editor(page), code);

test("a pass of one's own explains each mistake, and then does what dce does", async ({ page }) => {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await open(page, "program=json&passes=mem2reg&view=source");
  expect(requests.join()).not.toContain("quickjs");
  await page.getByLabel("New", { exact: true }).selectOption("pass");
  await expect(timeline(page).locator(".step-name")).toHaveText(["mem2reg", /^pass</]);

  await write(page, "export default function (M) {\n  M.getFunc");
  await page.keyboard.press("Control+Space");
  await expect(page.getByRole("option", { name: /getFunction/ }).first()).toBeVisible();
  await page.keyboard.press("Escape");

  await write(page, forEachInstruction("I.erase();"));
  await expect(report(page)).toContainText("Go to line 3");
  await write(page, forEachInstruction("while (true);"));
  await expect(report(page)).toContainText("did not finish");
  await write(page, forEachInstruction("if (I instanceof llvm.ICmpInst) I.moveBefore(F.getEntryBlock().front());"));
  await report(page).getByRole("button", { name: "Show it in the IR" }).click();
  await expect(view(page).locator(".marked-bad", { hasText: "icmp" }).first()).toBeInViewport();
  await expect(view(page)).toContainText("does not dominate all uses");

  await openView(page, "source");
  await write(
    page,
    forEachInstruction("if (I.getOpcode() === llvm.Instruction.Add) I.replaceAllUsesWith(I.getOperand(0));"),
  );
  await report(page).getByRole("button", { name: "Step through both runs" }).click();
  await expect(view(page)).toContainText("changes what the function does");

  await openView(page, "source");
  await write(page, deadCode.solution.code);
  const count = String(await observe("json", ["mem2reg", "dce"], "IrInstructionCount"));
  await expect(report(page)).toContainText(`to ${count} instructions`);
  await expectAccessible(page);
  await expect(page).toHaveURL(/pass\.js/);
  await page.reload();
  await expect(instructionCount(page)).toHaveText(count);
  expect(await editorText(editor(page))).toBe(deadCode.solution.code);
});

test("a pass in a link sees nothing of the page, and its notes are drawn as text", async ({ page }) => {
  const data = `export default function (M) {
    const outer = M.getFunction.constructor("return this")();
    console.log(["self", "document", "fetch", "indexedDB", "postMessage", "importScripts", "Date"].filter((name) => name in outer));
    llvm.note(M.getFunction("gcd").getEntryBlock(), "<img id=injected>");
  }`;
  await page.goto(`./${writeLink({ benchmark: "gcd", program: { name: "a.pass.js", data }, passes: "pass<a>" })}`);
  await expect(view(page).locator(".printed")).toHaveText("[]");
  await expect(view(page).locator(".cm-line", { hasText: "entry:" }).first()).toContainText("<img id=injected>");
  await openView(page, "flow");
  await expect(view(page).getByRole("application")).toContainText("<img id=injected>");
  await expect(page.locator("#injected")).toHaveCount(0);
});

test("a lesson keeps the student's pass, and takes their own counterexample first", async ({ page }) => {
  await open(page, "lesson=wrong-rewrite");
  await expect(pane(page)).toContainText("changes what the program does");
  await expect(page.locator("body")).not.toContainText("quarter(-");
  await pane(page).getByRole("textbox").fill("-9");
  await expect(pane(page).getByRole("img", { name: "Met", exact: true })).toHaveCount(1);
  await expectAccessible(page);
  await typeAtEnd(page, "// My turn.");
  await expect(report(page)).toContainText(/x = -|\(-/);

  await page.goto("./#v=1&lesson=dead-code");
  await expect(pane(page)).toContainText("3 more can go");
  await write(page, forEachInstruction("I.eraseFromParent();"));
  await expect(pane(page)).toContainText(/On example.ll, the pass failed: dead.pass.js:3.*used, by `%[a-z]+ = mul/);
  await write(page, deadCode.solution.code);
  await expect(pane(page)).toContainText("Solved!");
  await expect(pane(page).getByRole("table", { name: "Costs by program" })).toContainText("dce");
  await button(page, "Next").click();
  await expect(pane(page)).not.toContainText("Solved!");
  await page.goto("about:blank");
  await open(page, "lesson=dead-code");
  await expect(pane(page)).toContainText("Solved!");
  expect(await editorText(editor(page))).toBe(deadCode.solution.code);
});

test("a lesson that counts executed instructions shows what its wrong pass does", async ({ page }) => {
  await open(page, "lesson=hoisting");
  await expect(pane(page)).toContainText("divides by zero");
  await expect(report(page)).toContainText("This step changes what the program does.");
  await expect(page.locator(".notices .note")).toHaveCount(0);
  await report(page).getByRole("button", { name: "See the changes" }).click();
  await expect(view(page).locator(".diff-cell.added", { hasText: "%share = udiv" })).toBeVisible();
});

test("a pass whose step fails under the reward is not said to change nothing", async ({ page }) => {
  const { program, pass, reward } = toAssignment(passLessons.hoisting);
  const files = [
    { name: "hoist.pass.js", data: pass.start },
    { name: "example.ll", data: program.files[0].text },
  ];
  await page.goto(`./${writeLink({ program: files, reward, passes: "pass<hoist>", extras: { view: "source" } })}`);
  await fileTabs(page).getByText("hoist.pass.js").click();
  await expect(report(page)).toContainText("The step failed.");
});

test("what is typed before LLVM has arrived is kept, however the lesson is left", async ({ page }) => {
  await page.route("**/engine/core/*.wasm", () => {});
  await page.goto("./#v=1&classroom=course");
  const lesson = button(page, /^Dead code/);
  const ways = [
    { leave: () => page.goBack(), comeBack: () => page.goForward() },
    { leave: () => button(page, "Skip").click(), comeBack: () => page.goBack() },
    { leave: () => button(page, "Course").click(), comeBack: () => lesson.click() },
  ];
  await lesson.click();
  let typed = deadCode.pass.start;
  for (const [index, { leave, comeBack }] of ways.entries()) {
    await typeAtEnd(page, `// Thought ${index}.`);
    typed += `// Thought ${index}.`;
    await leave();
    await expect(page).not.toHaveURL(/lesson=dead-code/);
    await comeBack();
    await expect.poll(() => editorText(editor(page))).toBe(typed);
    const kept = "progress/1/student.tasks.dead-code.current.code";
    await expect.poll(() => storedRecords(page)).toHaveProperty(kept, typed);
  }
  await expect(instructionCount(page)).toBeEmpty();
});

test("a pass joins a bundled program's source, in an assignment and when another program is chosen", async ({
  page,
}) => {
  await page.goto(`./${assignmentLink(toAssignment({ ...deadCode, program: { benchmark: "gcd" } }))}`);
  await expect(fileTabs(page)).toHaveText(["gcd.c", "dead.pass.js"]);
  await page.getByLabel("Program", { exact: true }).selectOption("sieve");
  await expect(fileTabs(page)).toHaveText(["sieve.c", "dead.pass.js"]);
});

test("a teacher asks for a pass, and a student gets neither the solution nor the hidden programs", async ({
  page,
  browser,
}) => {
  const ir = { name: "work.ll", data: deadCode.program.files[0].text };
  const program = [ir, { name: "dead.pass.js", data: deadCode.solution.code }];
  await page.goto(`./${writeLink({ program, passes: "mem2reg,pass<dead>", extras: { classroom: "author" } })}`);
  await expect(instructionCount(page)).toHaveText("7");
  await page.getByRole("radio", { name: "Write a pass" }).click();
  await field(page, "Title").fill("Week 6");
  await field(page, "Hidden programs").fill("Sieve, gcd.c");
  await button(page, /^Score dead.pass.js/).click();
  await button(page, "Use as targets").click();
  await page.reload();
  await expect(field(page, "Target")).toHaveValue("7");
  await button(page, "Make the link").click();
  const link = await field(page, "Assignment link").inputValue();
  expect(JSON.stringify(readAssignment(link))).not.toMatch(/sieve|TriviallyDead/i);
  const marking = await saved(button(page, "Save it"));
  await expectAccessible(page, ".classroom");

  const student = await browser.newPage();
  await student.goto(link);
  await expect(pane(student)).toContainText("now 11");
  await write(student, deadCode.solution.code);
  await expect(pane(student)).toContainText("Solved!");
  await button(student, "Hand in").click();
  await field(student, "Your name").fill("Zoë");
  const handIn = await field(student, "Hand-in link").inputValue();
  await student.close();

  await page.goto("about:blank");
  await page.goto(handIn);
  await expect(pane(page)).toContainText("2 hidden programs");
  await expect(pane(page)).toContainText("1 hand-in: 1 passed");
  expect(readForMarking(marking.data).hidden.programs).toEqual([{ benchmark: "sieve" }, { benchmark: "gcd" }]);
});

test("a hundred passes are marked on ten hidden programs, and a teacher's course opens", async ({ page }) => {
  const students = classOfPasses(100);
  await open(page, "program=gcd&classroom=mark");
  await field(page, "Assignment file").setInputFiles(file("m.json", writeDocument(markingFileFor(smallPrograms))));
  await field(page, "Hand-in files").setInputFiles(
    students.map(({ name, handIn }) => file(`${name}.json`, writeDocument(handIn))),
  );
  await expect(pane(page)).toContainText("100 hand-ins: 40 passed, 10 missed, 50 rejected", { timeout: 280_000 });
  const rows = rowsOf((await saved(button(page, "Save CSV"))).data);
  for (const { name, result, reason } of students) {
    expect(rows.find(({ Name }) => Name === name)).toMatchObject({
      Result: result,
      Reason: expect.stringMatching(reason),
    });
  }

  await page.goto("./#v=1&classroom=course");
  await field(page, "Assignment file").setInputFiles(file("c.json", sample("v1.course.json")));
  const tasks = pane(page).getByRole("list", { name: "Compilers" }).getByRole("listitem");
  await expect(tasks).toHaveText([/Week 3/, /Week 5/]);
  await storedRecords(page);
  await page.reload();
  await expect(tasks).toHaveCount(2);
});
