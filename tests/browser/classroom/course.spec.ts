// The course, as a student goes through it.
import { samplePath } from "../../support/classroom.ts";
import { expect, expectAccessible, expectSteps, open, saved, test, view } from "../support.ts";
import { button, pane, storedRecords, take } from "./classroom-support.ts";

test("the classroom loads on first use, and a lesson is solved, kept, exported and imported", async ({ page }) => {
  const scripts: string[] = [];
  page.on("response", async (response) => {
    if (response.url().endsWith(".js")) scripts.push(await response.text().catch(() => ""));
  });
  const hasLessons = (): boolean => scripts.some((script) => script.includes("What is IR?"));
  await open(page, "program=gcd");
  expect(hasLessons()).toBe(false);
  await page.getByRole("button", { name: "Classroom" }).click();
  await expect.poll(hasLessons).toBe(true);
  await expectAccessible(page, ".classroom");
  await button(page, "Start the course").click();

  const hints = pane(page).getByRole("list", { name: "Hints" }).getByRole("listitem");
  await button(page, "Show hint 1 of 3").click();
  await expect(hints).toHaveCount(1);
  await hints.getByRole("link", { name: "Graphs" }).click();
  await expect(view(page)).toHaveAccessibleName("Graphs");
  await pane(page).getByLabel("Your answer").fill("4");
  await take(page, "early-cse");
  await expect(pane(page).getByRole("img", { name: "Met", exact: true })).toHaveCount(1);
  await expect(pane(page)).toContainText("not 4");
  await expect(pane(page)).not.toContainText("What happened");
  await pane(page).getByLabel("Your answer").fill("5");
  await expect(pane(page)).toContainText("Solved!");
  await expect(pane(page).getByRole("heading", { name: "What happened" })).toBeInViewport();
  await expectAccessible(page, ".classroom");

  await button(page, "Next").click();
  await expect(pane(page)).toContainText("Lesson 2 of");
  await expectSteps(page, "gcd", []);
  await page.goBack();
  await expect(pane(page)).toContainText("Lesson 1 of");

  await page.goto("about:blank");
  await open(page, "lesson=ir");
  await expectSteps(page, "gcd", ["early-cse"]);
  await expect(pane(page)).toContainText("Solved!");
  await expect(hints).toHaveCount(1);

  await button(page, "Course").click();
  const { name, data: buffer } = await saved(button(page, "Export"));
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Start afresh").click();
  await expect(pane(page).getByText(/^0 of 14 lessons solved/)).toBeVisible();
  await pane(page).getByLabel("Progress file").setInputFiles(samplePath("v1.hand-in.json"));
  await expect(pane(page).getByRole("alert")).toContainText("This is a hand-in, not saved progress.");
  await pane(page).getByLabel("Progress file").setInputFiles({ name, mimeType: "application/json", buffer });
  await expect(button(page, /What is IR\?.*solved/)).toBeVisible();
});

test("a search goal counts a run from its own button or from the view, with the goal's options only", async ({
  page,
}) => {
  await open(page, "lesson=beam");
  await button(page, "Run").click();
  await expect(pane(page)).toContainText("found 28 in 24 evaluations");
  await view(page).getByLabel("Beam width").fill("10");
  await view(page).getByLabel("Episode length").fill("5");
  await view(page).getByRole("button", { name: "Explore", exact: true }).click();
  await expect(view(page).getByRole("table", { name: "Edges by depth" }).locator("tbody tr")).toHaveCount(5);
  await expect(view(page)).toContainText("Finished.");
  await expect(pane(page)).toContainText("not yet run with these settings");
  await view(page).getByLabel("Episode length").fill("4");
  await view(page).getByRole("button", { name: "Explore", exact: true }).click();
  await expect(pane(page)).toContainText("Solved!");
  await expect.poll(() => storedRecords(page)).toHaveProperty("progress/1/student.tasks.beam.solved", true);
  await page.reload();
  await expect(pane(page)).toContainText("Solved!");
});

test("a challenge tells its par, and holds the student to its rules and its program", async ({ page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 390, height: 800 });
  await open(page, "lesson=two-strokes&passes=mem2reg,gvn,simplifycfg");
  await expect(pane(page)).toContainText("Par is 25 instructions. It is optimal");
  await expect(pane(page)).toContainText("It takes 3 steps, and the limit is 2.");
  await expect(pane(page)).not.toContainText("Solved!");
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  await page.getByRole("button", { name: "More" }).click();
  await page.getByLabel("Program", { exact: true }).selectOption("gcd");
  await page.keyboard.press("Escape");
  await button(page, "Go back").click();
  await expectSteps(page, "fibonacci", ["mem2reg", "gvn", "simplifycfg"]);
});

test("on a laptop, a lesson on speed shows all its steps, and does not call faster code smaller", async ({ page }) => {
  await page.setViewportSize({ width: 1366, height: 768 });
  await open(page, "lesson=size-and-speed");
  await take(page, "mem2reg", "loop-unroll", "simplifycfg");
  await expect(page.locator(".score-verdict")).toContainText(/% fewer than -Oz/);
  await expect(page.locator(".check-line")).toContainText("Same results");
  for (const step of [".step-start", ".step.selected"]) await expect(page.locator(step)).toBeInViewport({ ratio: 1 });
});

test("stored progress that cannot be read is left as it is", async ({ page }) => {
  const later = '{"phasewalk":"progress","version":3}';
  await page.addInitScript((text) => localStorage.setItem("phasewalk-progress", text), later);
  await open(page, "program=gcd&lesson=ir");
  await button(page, "Show hint 1 of 3").click();
  await expect(button(page, "Show hint 2 of 3")).toBeVisible();
  await expect(page.locator(".notices")).toContainText("saved progress of version 3");
  expect(await page.evaluate(() => localStorage.getItem("phasewalk-progress"))).toBe(later);
});
