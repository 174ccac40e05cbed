// A student's progress only grows, whatever is looked at, and Start afresh leaves none of it.
import type { Page } from "@playwright/test";
import { assignmentLink } from "../../../web/classroom/assignment.ts";
import { readProgress } from "../../../web/classroom/progress.ts";
import { assignment, handIn, linkTo } from "../../support/classroom.ts";
import { expect, expectAccessible, expectSteps, open, saved, test } from "../support.ts";
import { button, comeBack, field, file, pane, storedRecords, take } from "./classroom-support.ts";

const solution = ["mem2reg", "instcombine", "simplifycfg"];
const task = `./${assignmentLink(assignment)}`;
const storedProgress = async (page: Page) => (await storedRecords(page))["progress/1/student"];
const undo = (page: Page) => page.getByRole("button", { name: "Undo", exact: true });
const attempts = (page: Page) => pane(page).getByRole("list", { name: "Your attempts" }).getByRole("listitem");

async function solve(page: Page) {
  await expect(pane(page)).toContainText("0 of");
  await expectSteps(page, "collatz", []);
  await take(page, ...solution);
  await expect(pane(page)).toContainText("Solved!");
}

test("an export holds the assignments, and its solution outranks a task that was only opened", async ({
  page,
  browser,
  site,
}) => {
  await page.goto(task);
  await solve(page);
  await field(page, "Your name").fill("Zoë");
  await button(page, "Course").click();
  const { data } = await saved(button(page, "Export"));
  expect(readProgress(data)).toMatchObject({ name: "Zoë", assignments: [assignment] });

  for (const wasOpened of [true, false]) {
    const other = await browser.newPage({ baseURL: site });
    await other.goto(wasOpened ? task : "./#v=1&classroom=course");
    if (wasOpened) await expect(pane(other)).toContainText("now 72");
    await button(other, "Course").click();
    await field(other, "Progress file").setInputFiles(file("mine.json", data));
    await button(other, /^Week 3.*solved/).click();
    await expectSteps(other, "collatz", solution);
    await expect(field(other, "Your name")).toHaveValue("Zoë");
    await other.close();
  }
});

test("Back leaves a lesson at once, Forward returns to its steps, and neither writes anything", async ({ page }) => {
  await open(page, "classroom=course");
  await button(page, /^Same passes, other order/).click();
  await solve(page);
  const before = await storedProgress(page);
  await page.goBack();
  await expect(button(page, /^Same passes, other order.*solved/)).toBeVisible();
  await page.goForward();
  await expectSteps(page, "collatz", solution);
  await button(page, "Course").click();
  await page.goBack();
  await expect(pane(page)).toContainText("Solved!");
  await page.reload();
  await expect(pane(page)).toContainText("Solved!");
  await page.goBack();
  await button(page, /^Same passes, other order.*solved/).click();
  await expectSteps(page, "collatz", solution);
  expect(await storedProgress(page)).toEqual(before);
});

test("a link to a task adds one entry to the browser's history, whatever is done in it", async ({ page }) => {
  for (const link of ["./#v=1&lesson=order", task]) {
    await page.goto("about:blank");
    await page.goto(link);
    await solve(page);
    await page.goBack();
    await expect(page).toHaveURL("about:blank");
  }
});

test("a classmate's link is only looked at, and an edit of it sets one's own attempt aside", async ({ page }) => {
  await open(page, "lesson=order");
  await expectSteps(page, "collatz", []);
  await take(page, "simplifycfg");
  await expect.poll(() => storedProgress(page)).toHaveProperty("tasks.order.best");
  const before = await storedProgress(page);

  for (const begun of ["", "&begun=1"]) {
    await open(page, `program=collatz&passes=${solution}&lesson=order${begun}`);
    await expect(pane(page)).toContainText("Solved!");
    await expect(pane(page)).toContainText("This is not your saved attempt.");
    await page.reload();
    await expect(pane(page)).toContainText("Solved!");
    expect(await storedProgress(page)).toEqual(before);
    await button(page, "Open mine").click();
    await expectSteps(page, "collatz", ["simplifycfg"]);
  }

  await open(page, "program=collatz&passes=mem2reg&lesson=order&begun=1");
  await expectSteps(page, "collatz", ["mem2reg"]);
  await take(page, "instcombine");
  const later = await comeBack(page, "./#v=1&lesson=order");
  await expectSteps(later, "collatz", ["mem2reg", "instcombine"]);
  await pane(later).getByText("Your attempts (2)").click();
  await expectAccessible(later, ".classroom");
  await attempts(later).filter({ hasText: "Earlier" }).getByRole("button").click();
  await expectSteps(later, "collatz", ["simplifycfg"]);
  await expect(attempts(later)).toHaveCount(2);
});

test("Undo counts within a task, and not across Next", async ({ page }) => {
  await open(page, "lesson=ssa");
  await expectSteps(page, "gcd", []);
  await take(page, "mem2reg", "gvn");
  await undo(page).click();
  await field(page, "Your answer").fill("2");
  await expect(pane(page)).toContainText("Solved!");

  await button(page, "Course").click();
  await button(page, /^What is IR/).click();
  await take(page, "dce", "sccp");
  await undo(page).click();
  await expect.poll(() => storedProgress(page)).toHaveProperty("tasks.ir.current.passes", ["dce"]);
  await expect(pane(page).locator(".task-goals")).toHaveAttribute("aria-busy", "false");
  const before = await storedProgress(page);
  await button(page, "Skip").click();
  await expectSteps(page, "gcd", ["mem2reg"]);
  for (const steps of [["dce"], []]) {
    await undo(page).click();
    await expectSteps(page, "gcd", steps);
  }
  expect(await storedProgress(page)).toEqual(before);
});

test("the best attempt outlasts a worse one, an empty one, and another tab's", async ({ page, context }) => {
  await open(page, "lesson=order");
  const other = await context.newPage();
  await open(other, "lesson=order");
  await expectSteps(other, "collatz", []);
  await solve(page);
  await page.getByRole("button", { name: "Remove all steps" }).click();
  await take(page, "instcombine");
  await take(other, "simplifycfg");
  await pane(page).getByText("Your attempts (3)").click();
  await expect(attempts(page)).toHaveText([/^Best, 28 .*simplifycfg/, /^Latestsimplifycfg/, /^Earlierinstcombine/]);
});

test("Hand in offers the best attempt while a worse one is shown", async ({ page }) => {
  await page.goto(task);
  await solve(page);
  await expect(pane(page)).not.toContainText("would rank higher");
  await page.getByRole("button", { name: "Remove all steps" }).click();
  await take(page, "inline");
  await expect(pane(page)).toContainText("Your best attempt would rank higher than this one.");
  await button(page, "Open it").click();
  await expectSteps(page, "collatz", solution);
});

test("Hand in says why it has no link before LLVM has arrived", async ({ page }) => {
  await page.route("**/engine/core/*.wasm", () => {});
  await page.goto(task);
  await field(page, "Your name").fill("Zoë");
  await expect(pane(page)).toContainText("The link appears once the page has checked your work.");
});

test("a hand-in that is opened says whose it is, and nothing done to it is saved", async ({ page }) => {
  await page.goto(task);
  await expectSteps(page, "collatz", []);
  await take(page, "inline");
  await expect.poll(async () => JSON.stringify(await storedProgress(page))).toContain("goalsMet");
  const before = await storedProgress(page);

  await page.goto(`./${new URL(linkTo(handIn("Bo", solution.join(" "), 28))).hash}`);
  await button(page, "Open the steps of Bo").click();
  await expect(pane(page)).toContainText("Solved!");
  await page.reload();
  await expect(pane(page)).toContainText("These are the steps that Bo handed in.");
  await expect(field(page, "Your name")).toHaveCount(0);
  await take(page, "inline");
  await expect(pane(page)).toContainText("These are no longer the steps that Bo handed in.");
  await button(page, "Back to Mark").click();
  await expect(pane(page)).toContainText("1 hand-in: 1 passed");
  expect(await storedProgress(page)).toEqual(before);
});

test("Start afresh asks, and then leaves nothing on screen, in undo, in Back, in storage or in another tab", async ({
  page,
  context,
}) => {
  await page.goto(task);
  await solve(page);
  await field(page, "Your name").fill("Zoë");
  const other = await context.newPage();
  await other.goto(page.url());
  await expectSteps(other, "collatz", solution);
  await button(page, "Course").click();

  page.once("dialog", (dialog) => dialog.dismiss());
  await button(page, "Start afresh").click();
  await expect(button(page, /^Week 3.*solved/)).toBeVisible();
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Start afresh").click();
  for (const tab of [page, other]) {
    await expectSteps(tab, "dijkstra", []);
    await expect(undo(tab)).toBeDisabled();
    expect(tab.url()).not.toContain("mem2reg");
  }
  await expect(button(page, assignment.title)).toBeVisible();
  const { origins } = await context.storageState({ indexedDB: true });
  expect(JSON.stringify(origins)).not.toMatch(/Zoë|goalsMet|branches/);

  await page.goBack();
  await expect(page).not.toHaveURL(/mem2reg/);
  await expectSteps(page, "dijkstra", []);
});
