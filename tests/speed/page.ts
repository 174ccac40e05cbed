// How quick the page is: from a click on a pass to its diff on the screen, and the longest task of the
// main thread. All is timed inside Chromium.
import { chromium, type Page } from "@playwright/test";
import { catalog, make, writeLink } from "phasewalk";
import { findChromium, installChromium } from "../support/chromium.ts";
import { serveSite } from "../support/site.ts";
import { median, printTable } from "./report.ts";

const passes = ["sroa", "instcombine", "simplifycfg", "early-cse", "inline", "gvn", "loop-rotate"];
const largeInstructions = 20_000;

/** Runs in the page before its own scripts. It notes long tasks, and when the engine's workers are busy. */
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

  let longest = 0;
  new PerformanceObserver((list) => {
    longest = Math.max(longest, ...list.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
  window.takeLongestTask = () => [longest, (longest = 0)][0];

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

/** Copies of a bundled program's functions, under new names, until there are enough instructions. */
async function largeModule(benchmark: string, instructions: number): Promise<string> {
  const env = await make("llvm-v0", { benchmark, observationSpace: "Ir" });
  const ir = String(await env.reset());
  await env.close();
  const bodies = (ir.match(/^define .*?^\}$/gms) ?? []).join("\n").replace(/^(define .*) comdat(\([^)]*\))?/gm, "$1");
  const copies = Array.from({ length: Math.ceil(largeInstructions / instructions) - 1 }, (_, copy) =>
    bodies.replace(/^(define [^@]*@"?)/gm, `$1copy${copy}.`),
  );
  return [ir, ...copies].join("\n");
}

async function clickPass(page: Page, name: string): Promise<{ total: number; engine: number } | undefined> {
  await page.getByLabel("Find a pass").fill(name);
  const button = page.locator(".pass").first();
  await page.locator(".passes[aria-busy=false]").waitFor();
  if ((await button.locator(".delta").count()) === 0) return undefined;
  return button.evaluate((element) => Reflect.get(window, "clickToPaint")(element));
}

async function longestTaskOf(page: Page, work: () => Promise<unknown>): Promise<string | number> {
  await page.evaluate("takeLongestTask()");
  await work();
  await page.waitForTimeout(300);
  // Chromium reports no task shorter than this.
  return Math.round(await page.evaluate("takeLongestTask()")) || "under 50";
}

async function search(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Beat -Oz" }).click();
  await page.waitForTimeout(3000);
  await page.locator(".score").getByText("Beat -Oz").waitFor();
}

export async function measure(): Promise<void> {
  await installChromium();
  const site = await serveSite();
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(300_000);
    await page.addInitScript(probe);
    const show = async (fragment: string): Promise<void> => {
      await page.goto(site.url + fragment);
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
    const program = { name: "large.ll", data: await largeModule(name, instructions) };
    tasks.push(["opening the large module", await longestTaskOf(page, () => show(writeLink({ program, passes: "" })))]);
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
  } finally {
    await browser.close();
    site.close();
  }
}
