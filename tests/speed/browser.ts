// The built site in Chromium, with a watch on its main thread.
import { chromium, type Page } from "@playwright/test";
import { findChromium, installChromium } from "../support/chromium.ts";
import { serveSite } from "../support/site.ts";

export const largeInstructions = 20_000;

export async function withPage<Result>(use: (page: Page, site: string) => Promise<Result>): Promise<Result> {
  await installChromium();
  const site = await serveSite();
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
    page.setDefaultTimeout(300_000);
    await page.addInitScript(`
      window.tasks = [];
      new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration)))
        .observe({ type: "longtask" });`);
    return await use(page, site.url);
  } finally {
    await browser.close();
    site.close();
  }
}

/** In milliseconds. */
export async function longestTaskOf(page: Page, work: () => Promise<unknown>): Promise<string | number> {
  await page.evaluate("tasks.length = 0");
  await work();
  await page.waitForTimeout(300);
  // Chromium reports no shorter task.
  return Math.round(await page.evaluate("Math.max(0, ...tasks)")) || "under 50";
}
