// The built site in Chromium, with a watch on its main thread.
import type { Page } from "@playwright/test";
import { withBrowser } from "../support/chromium.ts";

export const largeInstructions = 20_000;

export function withPage<Result>(use: (page: Page, site: string) => Promise<Result>): Promise<Result> {
  return withBrowser(async (browser, site) => {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, serviceWorkers: "block" });
    page.setDefaultTimeout(300_000);
    await page.addInitScript(`
      window.tasks = [];
      new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration)))
        .observe({ type: "longtask" });`);
    return use(page, site);
  });
}

/** In milliseconds. */
export async function longestTaskOf(page: Page, work: () => Promise<unknown>): Promise<string | number> {
  await page.evaluate("tasks.length = 0");
  await work();
  await page.waitForTimeout(300);
  // Chromium reports no shorter task.
  return Math.round(await page.evaluate("Math.max(0, ...tasks)")) || "under 50";
}
