// Writing a pass in the page: on one's own, in a lesson, and for a teacher who marks it.
import type { Page } from "@playwright/test";
import { writeLink } from "phasewalk";
import { writeDocument } from "../../../web/classroom/documents.ts";
import { rowsOf, sample } from "../../support/classroom.ts";
import { editor, openView, pasteOver, typeAtEnd } from "../../support/page.ts";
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
import { button, field, file, pane } from "./classroom-support.ts";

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
  await page.reload();
  await expect(pane(page).getByRole("list", { name: "Compilers" }).getByRole("listitem")).toHaveText([
    /Week 3/,
    /Week 5/,
  ]);
});
