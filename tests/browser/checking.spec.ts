// The checker in the page: it marks a step that makes wrong code, and keeps one out of a search's answer.
import { readFileSync } from "node:fs";
import { writeLink } from "phasewalk";
import { expect, expectAccessible, test, timeline, view } from "./support.ts";

const program = { name: "two-loops.c", data: readFileSync("tests/support/faults/two-loops.c", "utf8") };
const passes = "sroa,simplifycfg,loop-rotate,loop-fusion,instcombine";

test("a wrong step in a link is marked without a click, until it is disabled", async ({ page }) => {
  await page.goto(`./${writeLink({ program, passes })}`);
  const line = page.getByTestId("sequence-check");
  const mark = timeline(page).getByRole("listitem").filter({ hasText: "loop-fusion" }).getByRole("alert");
  await expect(line).toHaveText("Step 4 makes wrong code.");
  await expect(mark).toContainText(/Function\s*shares\s*Input\s*shares\(\).*Before.*share.*After.*share/);
  await expect(page.getByRole("region", { name: "Score" })).toContainText("Wrong code");
  await expectAccessible(page);

  await line.getByRole("button").click();
  await page.getByRole("button", { name: "Disable step 4" }).click();
  await expect(line).toHaveText("Same results on test inputs that ran 100% of the code.");
  await expect(mark).toHaveCount(0);
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(mark).toBeVisible();
  await page.reload();
  await expect(mark).toBeVisible();
});

test("a search says what it checked and what it rejected, also after a reload", async ({ page }) => {
  await page.goto(`./${writeLink({ program, extras: { view: "search", algorithm: "greedy" } })}`);
  await view(page).getByRole("button", { name: "Search", exact: true }).click();
  for (const _ of ["searched", "reloaded"]) {
    await expect(page.getByTestId("validation")).toContainText(/Passed.*100% of its blocks/);
    await expect(view(page).locator(".rejected")).toContainText("loop-fusion");
    await expect(view(page).locator(".step-names")).not.toContainText("loop-fusion");
    await page.reload();
  }
});
