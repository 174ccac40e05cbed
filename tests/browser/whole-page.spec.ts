// What must hold for every view, and for the first load.
import { catalog } from "phasewalk";
import { panels } from "../../web/app/panels/table.ts";
import { firstLoadLimit, firstScreenLimit, measureFirstLoad, restOfLlvm } from "../support/first-load.ts";
import { expect, expectAccessible, instructionCount, observe, open, openView, palette, test, view } from "./support.ts";

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 390],
] as const) {
  test(`every view is accessible and fits, ${colorScheme} at ${width} pixels`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await open(page, "program=gcd");
    await expect(palette(page).locator("[aria-busy=false]")).toBeVisible();
    await expectAccessible(page);
    await open(page, "program=gcd&passes=sroa,lower-expect,instcombine&off=2:gvn");
    await expectAccessible(page);

    for (const { id } of panels) {
      await openView(page, id);
      await expect(view(page).locator(".loading")).toHaveCount(0);
      await expect(view(page).getByRole("alert")).toHaveCount(0);
      await expectAccessible(page, ".views");
      expect(await page.evaluate(() => document.documentElement.scrollWidth), id).toBe(width);
    }
    await page.getByRole("button", { name: "More" }).click();
    await expectAccessible(page, ".header");
    await page.getByRole("button", { name: "Share" }).click();
    await expect(page.getByRole("button", { name: "Copy opt command" })).toBeVisible();
    await expectAccessible(page);
  });
}

test("all that loads up to the first step is 5 MB or less under Brotli 11, and the first screen 400 kB", async ({
  page,
  site,
}) => {
  test.slow();
  const files = await measureFirstLoad(page, site);
  const names = files.map(({ file }) => file);
  expect(names).toContain("engine/worker.js");
  expect(names.filter((name) => name.endsWith(".wasm"))).toEqual(
    catalog.backEnds[0].files.map((file) => `engine/core/${file}`),
  );
  const bytes = files.reduce((sum, { compressed }) => sum + compressed, 0);
  console.log(`The first load is ${bytes.toLocaleString("en")} bytes in ${files.length} files.`);
  expect(bytes).toBeLessThanOrEqual(firstLoadLimit);
  const early = files.reduce((sum, file) => sum + (file.isForFirstScreen ? file.compressed : 0), 0);
  console.log(`The first screen is ${early.toLocaleString("en")} bytes.`);
  expect(early).toBeLessThanOrEqual(firstScreenLimit);
});

test("before the rest of LLVM has arrived steps work, and what needs the rest waits for it", async ({ page }) => {
  let letRestCome: () => void;
  const held = new Promise<void>((resolve) => (letRestCome = resolve));
  await page.route(restOfLlvm, (route) => held.then(() => route.continue()));
  const steps = ["sroa", "instcombine"];
  await page.goto(`./#v=1&program=huffman&passes=${steps}`);
  await expect(instructionCount(page)).toHaveText(String(await observe("huffman", steps, "IrInstructionCount")));
  await expect(page.locator(".diff-row").first()).toBeVisible();

  // No rehearsal runs the address sanitizer.
  await page.goto(`./#v=1&program=huffman&passes=${steps},asan`);
  await expect(page.getByText("Loading the rest of LLVM")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);
  letRestCome();
  await expect(instructionCount(page)).toHaveText(
    String(await observe("huffman", [...steps, "asan"], "IrInstructionCount")),
  );
  await expect(page.getByText("Loading the rest of LLVM")).toHaveCount(0);
});

test("while LLVM downloads, the page shows the program and its baselines, and takes steps to run later", async ({
  page,
}) => {
  let letLlvmCome: () => void;
  const held = new Promise<void>((resolve) => (letLlvmCome = resolve));
  await page.route("**/*.wasm", (route) => held.then(() => route.continue()));
  await page.goto("./#v=1&program=gcd");
  await expect(view(page)).toContainText("define");
  await expect(page.getByTestId("cost-Oz")).toHaveText(String(await observe("gcd", [], "IrInstructionCountOz")));
  await expect(instructionCount(page)).toHaveText("");
  await expectAccessible(page);

  const steps = ["sroa", "instcombine", "simplifycfg"];
  const cost = String(await observe("gcd", steps, "IrInstructionCount"));
  await view(page)
    .getByRole("button", { name: `${steps.join(" → ")} ${cost} instructions` })
    .click();
  await expect(view(page)).toContainText("Your steps will run");
  await expect(page.getByTestId("costYours")).toHaveText("…");
  letLlvmCome();
  await expect(instructionCount(page)).toHaveText(cost);
});
