// What must hold for every view, and for the first load.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";
import { siteFolder } from "../support/site.ts";
import { expect, expectAccessible, expectSteps, open, palette, test, view } from "./support.ts";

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

    for (const group of await page.getByRole("tablist").first().getByRole("tab").all()) {
      await group.click();
      for (const tab of await page.getByRole("tablist").nth(1).getByRole("tab").all()) {
        await tab.click();
        await expect(view(page).locator(".loading")).toHaveCount(0);
        await expect(view(page).getByRole("alert")).toHaveCount(0);
        await expectAccessible(page, ".views");
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
      }
    }
    await page.getByRole("button", { name: "Share" }).click();
    await expect(page.getByRole("button", { name: "Copy opt command" })).toBeVisible();
    await expectAccessible(page);
  });
}

test("all that loads up to the first step is 8 MB or less under Brotli 11", async ({ page, context, site }) => {
  test.slow();
  const files = new Set<string>();
  context.on("request", (request) => files.add(new URL(request.url()).pathname.replace(new URL(site).pathname, "")));
  await open(page);
  await palette(page).getByRole("searchbox").fill("sroa");
  await page.keyboard.press("Enter");
  await expectSteps(page, "dijkstra", ["sroa"]);
  await expect(view(page).locator(".diff-row").first()).toBeVisible();
  await page.close();
  expect([...files]).toEqual(expect.arrayContaining(["engine/phasewalk.wasm", "engine/worker.js"]));

  // The window of the `brotli` command, and the largest that browsers take.
  const params = { [constants.BROTLI_PARAM_QUALITY]: 11, [constants.BROTLI_PARAM_LGWIN]: 24 };
  const compress = (file: string) =>
    promisify(brotliCompress)(readFileSync(join(siteFolder, file || "index.html")), { params });
  const bytes = (await Promise.all([...files].map(compress))).reduce((sum, { length }) => sum + length, 0);
  console.log(`The first load is ${bytes.toLocaleString("en")} bytes in ${files.size} files.`);
  expect(bytes).toBeLessThanOrEqual(8_000_000);
});
