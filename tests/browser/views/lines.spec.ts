// What a lecturer asks of a C program: what became of this line, and why.
import type { Page } from "@playwright/test";
import { writeLink } from "phasewalk";
import { button } from "../../support/page.ts";
import { c } from "../../support/programs.ts";
import { expect, expectAccessible, instructionCount, openView, test, view } from "../support.ts";

const program = c(`static int third(int x) {
  return x / 3;
}
int scale(int x) {
  int unused = x * 77;
  return third(x);
}
float total(const float *values) {
  float sum = 0;
  for (int i = 0; i < 1000; i++)
    sum += values[i];
  return sum;
}
void next(void);
long keep(const volatile long *p) {
  long a = p[0], b = p[1], c = p[2], d = p[3], e = p[4], f = p[5], g = p[6], h = p[7];
  next();
  return a / b / c / d / e / f / g / h;
}
`);

const text = (page: Page, name: string) => view(page).getByRole("textbox", { name, exact: true });
const lit = (page: Page, name: string) => text(page, name).locator(".marked-lit");
const sourceLine = (page: Page, hasText: string) => text(page, "Source").locator(".cm-line", { hasText });

test("a line leads to its assembly, the pass that deleted it, its remark, its trip count and its spill", async ({
  page,
}) => {
  await page.goto(`./${writeLink({ program, target: "x86-64", passes: "default<O2>", extras: { view: "lines" } })}`);
  await expect(instructionCount(page)).toHaveText(/^\d+$/);

  await test.step("the assembly of a line, through inlining, by mouse and by keys", async () => {
    await sourceLine(page, "x / 3").click();
    await expect(lit(page, "IR")).toHaveText([/sdiv/]);
    await expect(lit(page, "Assembly").filter({ hasText: "imulq" })).toBeInViewport();
    await text(page, "Assembly").locator(".cm-line", { hasText: "retq" }).first().hover();
    await expect(lit(page, "Source")).toHaveText([/return third/]);
    await page.mouse.move(0, 0);
    for (let down = 0; down < 3; down++) await page.keyboard.press("ArrowDown");
    await expect(lit(page, "Source")).toHaveText([/unused/]);
    await expect(lit(page, "Assembly")).toHaveCount(0);
  });

  await test.step("the pass of -O2 that deleted a line", async () => {
    await page.reload();
    const last = page.getByRole("list", { name: "The line's history" }).getByRole("listitem").last();
    await expect(last).toContainText("deleted its last instruction");
    await expectAccessible(page, ".views");
    await last.getByRole("button", { name: "early-cse" }).click();
    await expect(view(page).locator(".diff-cell.removed", { hasText: "77" })).toBeVisible();
  });

  await test.step("why a loop was not vectorised, and the flag that mends it", async () => {
    await openView(page, "lines");
    await expect(text(page, "Source")).toContainText("cannot prove it is safe to reorder floating-point");
    await sourceLine(page, "sum +=").click();
    await button(page, "Add -ffast-math").click();
    await expect(text(page, "Source")).toContainText("vectorized loop");
    await expect(lit(page, "Assembly").filter({ hasText: "addps" }).first()).toBeVisible();
    await button(page, "Undo").click();
    await expect(text(page, "Source")).toContainText("cannot prove it is safe");
  });

  await test.step("the machine pass that added a spill", async () => {
    await openView(page, "pipelines");
    await page.getByRole("radio", { name: "Back end" }).click();
    // The diff brings a list of its own, which must have another name.
    await expect(view(page).locator(".diff-bar").getByRole("combobox")).toBeVisible();
    await view(page).getByLabel("Function", { exact: true }).selectOption("keep");
    const passes = page.getByLabel("Passes of the back end");
    await expect(view(page).locator(".diff-title h2")).toHaveText(["keep"]);
    const row = passes
      .getByRole("option")
      .filter({ hasText: /adds \d+ spills/ })
      .first();
    await expect(async () => {
      await passes.press("ArrowDown");
      await expect(row).toHaveAttribute("aria-selected", "true", { timeout: 200 });
    }).toPass({ intervals: [0] });
    await expect(row).toContainText("Greedy Register Allocator");
    await expect(view(page).locator(".diff-cell.added", { hasText: "into %stack.0" })).toBeAttached();
  });

  await test.step("a trip count, and what LLVM knows of the counter", async () => {
    await page.goto(
      `./${writeLink({ program, target: "x86-64", passes: "sroa,simplifycfg,loop-rotate", extras: { view: "flow" } })}`,
    );
    await view(page).getByLabel("Graph", { exact: true }).selectOption("loops");
    await view(page).getByLabel("Function", { exact: true }).selectOption("total");
    await expect(page.getByRole("region", { name: "Trip counts" })).toContainText(/trip count 1,?000/);
    await view(page).locator("svg text", { hasText: "phi i32" }).click();
    await expect(page.getByRole("region", { name: "The selected value" })).toContainText("{0,+,1}");
    for (const graph of ["dominators", "frequencies", "calls"]) {
      await view(page).getByLabel("Graph", { exact: true }).selectOption(graph);
      await expect(view(page).locator(".box").first()).toBeVisible();
      await expectAccessible(page, ".views");
    }
  });
});

test("a pass that prints shows its text, and a run is stepped through", async ({ page }) => {
  await page.goto(`./${writeLink({ benchmark: "gcd", passes: "sroa,print<domtree>" })}`);
  await expect(view(page).locator(".printed")).toContainText("[3] %while.body");

  await page.goto("./#v=1&program=gcd&passes=sroa&view=walk");
  await page.getByLabel("Own arguments").fill("12, 18");
  await page.keyboard.press("Enter");
  const after = page.getByRole("region", { name: "After the step," });
  await expect(after).toContainText("it returns 6");
  await after.locator(".cm-line", { hasText: "urem" }).click();
  await expect(after.locator(".marked-lit")).toHaveText(/urem.*12$/);
});
