// An assignment's way from the teacher to the students and back.
import { assignmentLink, readAssignment, toAssignment } from "../../../web/classroom/assignment.ts";
import { assignment, classOf, linkTo, rowsOf, sample, samplePath } from "../../support/classroom.ts";
import { readingIr } from "../../support/programs.ts";
import { expect, expectAccessible, expectSteps, instructionCount, open, palette, saved, test } from "../support.ts";
import { button, field, file, pane, take } from "./classroom-support.ts";

test("from setting an assignment, through three hand-ins, to the gradebook", async ({ page, browser }) => {
  await open(page, "program=collatz&classroom=author");
  await button(page, "Make the link").click();
  await expect(pane(page).getByRole("alert")).toHaveText("Give the assignment a title.");
  await field(page, "Title").fill("Week 3");
  const markup = '<img src=x onerror="alert(1)"> ![](https://example.org/a.png) [run](javascript:alert(1))';
  await field(page, "Instructions").fill(`Make it **small**.\n\n${markup}`);
  await field(page, "Allowed passes").fill("mem2reg, -InstCombine\nsimplifycfg");
  await field(page, "Step limit").fill("3");
  await field(page, "Target").fill("27");
  const reach = page.getByTestId("reach");
  await expect(reach).toContainText("The target cannot be reached. Every sequence was tried, and the best gives 28");
  await field(page, "Target").fill("30");
  await expect(reach).toContainText("The target is reachable.");
  await field(page, "Show what each pass would gain").uncheck();
  await field(page, "Offer the searches").uncheck();
  await button(page, "Make the link").click();
  const link = await field(page, "Assignment link").inputValue();
  expect(readAssignment((await saved(button(page, "Save as a file"))).data)).toEqual(readAssignment(link));
  await expectAccessible(page, ".classroom");

  const student = await browser.newPage();
  await student.goto(link);
  await expect(pane(student).locator(".markdown strong")).toHaveText("small");
  await expect(pane(student)).toContainText('<img src=x onerror="alert(1)">');
  await expect(pane(student).locator('img, a[href^="javascript"]')).toHaveCount(0);
  await take(student, "mem2reg");
  await expectSteps(student, "collatz", ["mem2reg"]);
  await expect(palette(student).locator(".pass-head")).toHaveText(["mem2reg", "instcombine", "simplifycfg"]);
  await student.getByRole("tab", { name: "Improve" }).click();
  await expect(student.getByRole("tablist", { name: "Improve views" }).getByRole("tab")).toHaveText([
    "Cost",
    "Compare",
    "Branches",
  ]);
  await expect(student.getByRole("button", { name: /Beat -Oz|Minimise/ })).toHaveCount(0);
  await button(student, "Hand in").click();
  await student.keyboard.type("=Cy()");
  const weak = JSON.parse((await saved(button(student, "Save as a file"))).data.toString());
  await take(student, "instcombine");
  await take(student, "simplifycfg");
  await expect(pane(student)).toContainText("Solved!");
  await field(student, "Your name").fill("Zoë");
  const good = await field(student, "Hand-in link").inputValue();
  await take(student, "mem2reg");
  await expect(pane(student)).toContainText("It takes 4 steps, and the limit is 3.");
  await expect(field(student, "Hand-in link")).toHaveCount(0);
  await student.close();

  // The teacher clicks the link in a mail, and this browser still has the assignment.
  await page.goto("about:blank");
  await page.goto(good);
  await expect(pane(page)).toContainText("1 hand-in: 1 passed");
  await field(page, "Hand-in files").setInputFiles([
    file("bo.json", JSON.stringify({ ...weak, name: "Bo", passes: ["default<Oz>"], score: 25 })),
    file("cy.json", JSON.stringify({ ...weak, score: 20 })),
  ]);
  await expect(pane(page)).toContainText("3 hand-ins: 1 passed, 1 missed, 1 rejected.");
  await expectAccessible(page, ".classroom");
  const csv = await saved(button(page, "Save CSV"));
  expect(csv.name).toBe("Week-3.marks.csv");
  expect(csv.data.toString().split("\r\n")).toEqual([
    "\uFEFFRank,Name,Result,Score,Reward,Steps,Claimed,Reason,Flags,Passes,Source,Sender",
    "1,Zoë,passed,28,0.9362,3,28,,,mem2reg instcombine simplifycfg,Link,",
    `2,"'=Cy()",missed,35,0.7872,1,20,Not met: Get down to 30 instructions or fewer. (got 35),"It claims 20, but its replay gives 35.",mem2reg,cy.json,`,
    ',Bo,rejected,,,,25,"Step 1, default<Oz>, is not an allowed pass.",,default<Oz>,bo.json,',
    "",
  ]);
  await button(page, "Open the steps of Zoë").click();
  await expectSteps(page, "collatz", ["mem2reg", "instcombine", "simplifycfg"]);
});

test("200 hand-ins that are dropped as a spreadsheet's text are marked, with progress", async ({ page }) => {
  await open(page, "program=gcd&classroom=mark");
  await field(page, "Or paste its link").fill(assignmentLink(assignment));
  const rows = classOf(200).map((made) => `${made.name}\t${linkTo(made)}\r\n`);
  const bytes = [...Buffer.from(`\uFEFFName\tLink\r\n${rows.join("")}`)];
  const seen = await page.evaluateHandle((bytes) => {
    const values = new Set<string | null | undefined>();
    const record = () => values.add(document.querySelector('progress[aria-label="Marking"]')?.getAttribute("value"));
    new MutationObserver(record).observe(document.body, { subtree: true, attributes: true });
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "class.txt"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    return values;
  }, bytes);
  await expect(pane(page)).toContainText(/200 hand-ins: \d+ passed, \d+ missed, 0 rejected/);
  expect(await seen.evaluate((values) => values.size)).toBeGreaterThan(10);
  const marks = rowsOf((await saved(button(page, "Save CSV"))).data);
  expect(new Set(marks.map(({ Name }) => Name)).size).toBe(200);
  expect(marks[0]).toMatchObject({ Rank: "1", Score: "25", Claimed: "1" });
});

test("an assignment on its own program opens from its link, and survives a reload", async ({ page }) => {
  await page.goto(`./${new URL(sample("v1.own-program.assignment.txt")).hash}`);
  await expect(instructionCount(page)).toHaveText("3");
  await take(page, "instcombine");
  await expect(pane(page)).toContainText("Solved!");
  await page.reload();
  await expect(pane(page)).toContainText("Solved!");
  await expect(instructionCount(page)).toHaveText("2");

  await page.goto(`./${new URL(sample("v1.assignment.txt")).hash.slice(0, -30)}`);
  await expect(pane(page).getByRole("alert")).toContainText("cut off");
  await field(page, "Assignment file").setInputFiles(samplePath("v1.assignment.json"));
  await expectSteps(page, "collatz", []);
});

test("an assignment's own program runs only after a click", async ({ page }) => {
  const made = toAssignment({
    ...readAssignment(sample("v1.assignment.json")),
    program: { files: [{ name: "main.ll", text: readingIr }] },
    reward: "ExecutedInstructionCount",
  });
  await page.goto(`./${assignmentLink(made)}`);
  await expect(page.getByRole("button", { name: "Allow it to run" })).toBeVisible();
  await expect(instructionCount(page)).toBeEmpty();
});
