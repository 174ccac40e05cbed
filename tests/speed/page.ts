// How quick the page is: from a click on a pass to its diff on the screen, and the longest task of the
// main thread. All is timed inside Chromium.
import type { Page } from "@playwright/test";
import { catalog, writeLink } from "phasewalk";
import { largeIr } from "../support/large-ir.ts";
import { largeInstructions, longestTaskOf, withPage } from "./browser.ts";
import { median, printTable } from "./report.ts";

const passes = ["sroa", "instcombine", "simplifycfg", "early-cse", "inline", "gvn", "loop-rotate"];

/** Runs in the page before its own scripts. It notes when the engine's workers are busy. */
const probe = `
  const busy = [];
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message, ...rest) {
    if (message?.calls?.some((call) => call.method === "step")) {
      const span = [performance.now(), Infinity];
      busy.push(span);
      const hear = ({ data }) => {
        if (!data.finished) return;
        span[1] = performance.now();
        this.removeEventListener("message", hear);
      };
      this.addEventListener("message", hear);
    }
    return post.call(this, message, ...rest);
  };

  window.clickToPaint = (button) => new Promise((resolve) => {
    const old = document.querySelector(".diff");
    const began = performance.now();
    busy.length = 0;
    const watcher = new MutationObserver(() => {
      const drawn = document.querySelector(".diff");
      if (!drawn || drawn === old) return;
      watcher.disconnect();
      // A task that is queued in a frame's callback runs once that frame has been painted.
      requestAnimationFrame(() => setTimeout(() => {
        const now = performance.now();
        resolve({ total: now - began, engine: busy.reduce((sum, [from, to]) => sum + Math.min(to, now) - from, 0) });
      }));
    });
    watcher.observe(document.body, { childList: true, subtree: true });
    button.click();
  });
`;

async function clickPass(page: Page, name: string): Promise<{ total: number; engine: number } | undefined> {
  await page.getByLabel("Find a pass").fill(name);
  const button = page.locator(".pass").first();
  await page.locator(".passes[aria-busy=false]").waitFor();
  if ((await button.locator(".delta").count()) === 0) return undefined;
  return button.evaluate((element) => Reflect.get(window, "clickToPaint")(element));
}

async function search(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Beat -Oz" }).click();
  await page.waitForTimeout(3000);
  await page.locator(".score").getByText("Beat -Oz").waitFor();
}

export function measure(): Promise<void> {
  return withPage(async (page, site) => {
    await page.addInitScript(probe);
    const show = async (fragment: string): Promise<void> => {
      await page.goto(site + fragment);
      await page.locator(".welcome ~ .code").waitFor();
    };

    const { name, instructions } = catalog.benchmarks.at(-1);
    await show(`#v=1&program=${name}`);
    const rows = [];
    for (const pass of passes) {
      const times = await clickPass(page, pass);
      if (times) rows.push([pass, times.total, times.engine, times.total - times.engine]);
    }
    printTable(`From a click to its diff on ${name} (${instructions} instructions), in milliseconds`, [
      ["pass", "click to paint", "the engine's part", "the page adds"],
      ...rows,
      ["median", ...[1, 2, 3].map((column) => median(rows.map((row) => row[column])))],
    ]);

    const tasks = [[`a search on ${name}`, await longestTaskOf(page, () => search(page))]];
    const program = { name: "large.ll", data: await largeIr(largeInstructions) };
    const dataTransfer = await page.evaluateHandle(({ name, data }) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([data], name));
      return transfer;
    }, program);
    const drop = async (): Promise<void> => {
      await page.dispatchEvent("body", "drop", { dataTransfer });
      await page.waitForURL(/file=large/);
      await page.getByTestId("instruction-count").filter({ hasText: /\d/ }).waitFor();
    };
    tasks.push(["dropping the large module", await longestTaskOf(page, drop)]);
    tasks.push(["opening its link", await longestTaskOf(page, () => show(writeLink({ program, passes: "" })))]);
    const size = await page.getByTestId("instruction-count").textContent();
    const stepAndScroll = async (): Promise<void> => {
      for (const pass of passes.slice(0, 2)) {
        await page.getByLabel("Find a pass").fill(pass);
        await page
          .locator(".pass")
          .first()
          .evaluate((button) => Reflect.get(window, "clickToPaint")(button));
        await page.locator(".diff").evaluate((list) => list.scrollTo(0, list.scrollHeight / 2));
      }
    };
    tasks.push(["two steps on it, with their diffs", await longestTaskOf(page, stepAndScroll)]);
    tasks.push(["a search on it", await longestTaskOf(page, () => search(page))]);
    printTable(`The main thread's longest task, in milliseconds. The large module has ${size} instructions.`, [
      ["during", "longest task"],
      ...tasks,
    ]);
  });
}
