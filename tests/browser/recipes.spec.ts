// Saving bytes on the user's own program, and taking the gain home.
import { emitFile, readLink, writeLink } from "phasewalk";
import { nativeTool } from "../support/native.ts";
import { textAndData } from "../support/oracles/object-size.ts";
import { button, chooseReward } from "../support/page.ts";
import { expect, expectAccessible, instructionCount, open, openView, saved, test, timeline, view } from "./support.ts";

const source = "benchmarks-small/qsort.c";
const flags = ["--target=x86_64-conda-linux-gnu", "-Oz", "-c", source, "-o", "-"];
const program = {
  name: "own.bc",
  data: nativeTool("clang", [...flags, "-Xclang", "-disable-llvm-passes", "-emit-llvm"]),
};
const linkWith = (extras) =>
  `./${writeLink({ program, passes: "", extras: { "auto.evaluations": "100", "auto.seconds": "600", ...extras } })}`;

test("Beat -Oz saves bytes on one's own program, goes on, and gives an object and flags", async ({ page }) => {
  await page.goto(linkWith({}));
  await expect(page.getByTestId("bytes")).toHaveText(/bytes, [\d.]+% larger than -Oz/);
  await button(page, "Beat -Oz").click();
  await expect(page.getByRole("radio", { name: "Smaller code" })).toBeChecked();
  await expect(timeline(page)).toContainText("only<");
  await expect(page.locator(".score-verdict")).toContainText("smaller than -Oz");
  const bytes = Number(await page.locator(".score-cost").textContent());
  expect(textAndData((await saved(button(page, "Object file"))).data)).toBe(bytes);
  await expect(page).toHaveURL(/only/);
  const { passes } = readLink(page.url());
  expect(textAndData((await emitFile({ program, minsize: true, actions: passes, format: "o" })).data)).toBe(bytes);

  await button(page, "Keep going for 30 seconds").click();
  await expect(view(page)).toContainText("Searching…");
  await expect(view(page).getByRole("definition").nth(1)).toContainText("smaller");
  await button(page, "Stop").first().click();
  await button(page, "Find flags for clang").click();
  const found = (await page.getByLabel("Flags for clang").inputValue()).split(" ");
  expect(textAndData(nativeTool("clang", [...flags, ...found]))).toBeLessThan(textAndData(nativeTool("clang", flags)));
  await expect(button(page, "Copy flags")).toBeVisible();
  await expectAccessible(page);

  await page.reload();
  await expect(page.getByLabel("Flags for clang")).toHaveValue(found.join(" "));
});

test("a goal that the user chose stays, after a reload too", async ({ page }) => {
  await page.goto(linkWith({ "auto.evaluations": "3" }));
  await chooseReward(page, "IrInstructionCount");
  await page.getByRole("radio", { name: "Fewer IR instructions" }).click();
  await expect(page).toHaveURL(/goal=chosen/);
  await page.reload();
  await expect(instructionCount(page)).toHaveText(/^\d+$/);
  await button(page, "Beat -Oz").click();
  await expect(button(page, "Keep going for 30 seconds")).toBeVisible();
  await expect(page.getByRole("radio", { name: "Fewer IR instructions" })).toBeChecked();
});

test("the view of bytes opens a function's assembly against -Oz", async ({ page }) => {
  await open(
    page,
    `program=dijkstra&target=thumb&reward=CodeSizeOz&passes=${encodeURIComponent("clang<Oz>,only<main>(reg2mem)")}`,
  );
  await openView(page, "size");
  await expect(view(page).locator(".treemap .larger")).toContainText("main");
  await view(page).getByRole("table", { name: "Symbols" }).getByRole("button", { name: "main" }).click();
  await expect(view(page).getByLabel("Against")).toHaveValue("Oz");
  await expect(view(page).locator(".diff-title h2")).toHaveText(["main"]);
  await expect(view(page).locator(".diff-cell.added").first()).toBeVisible();
});
