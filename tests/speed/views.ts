// The main thread's longest task in each view, timed in Chromium.
import type { Page } from "@playwright/test";
import { writeLink } from "phasewalk";
import { largeIr } from "../support/large-ir.ts";
import { openView } from "../support/page.ts";
import { largeInstructions, longestTaskOf, withPage } from "./browser.ts";
import { printTable } from "./report.ts";

/** One function of many small loops, so that a single graph holds the whole module. */
function largeFunction(): string {
  const loops = Array.from({ length: largeInstructions / 20 }, (_, n) => {
    const work = Array.from({ length: 16 }, (_, k) => `%v${n}.${k + 1} = xor i32 %v${n}.${k}, ${k}`);
    return [
      `b${n}: %v${n}.0 = load volatile i32, ptr %p`,
      ...work,
      `%c${n} = icmp eq i32 %v${n}.16, 7\nbr i1 %c${n}, label %t${n}, label %b${n + 1}`,
      `t${n}: br label %b${n}`,
    ].join("\n");
  });
  return `define void @f(ptr %p) {\nbr label %b0\n${loops.join("\n")}\nb${loops.length}: ret void\n}`;
}

const button = (page: Page, name: string) =>
  page.getByRole("tabpanel").getByRole("button", { name, exact: true }).first();

async function roam(page: Page): Promise<void> {
  const stage = page.getByRole("application").first();
  await stage.locator(".box").first().waitFor();
  for (const key of ["ArrowDown", "-", "-", "-", "-", "-", "-", "-", "-", "0"]) await stage.press(key);
  await Promise.all([page.waitForEvent("download"), button(page, "Save as SVG").click()]);
}

async function runFor(page: Page, start: string): Promise<void> {
  await button(page, start).click();
  await page.waitForTimeout(3000);
  await page.evaluate(() =>
    [...document.querySelectorAll("button")].find((each) => each.textContent === "Stop")?.click(),
  );
  await button(page, "Stop").waitFor({ state: "detached" });
}

const uses: Record<string, (page: Page) => Promise<unknown>> = {
  ir: (page) => page.getByRole("textbox", { name: "IR" }).press("Control+End"),
  features: (page) => page.getByRole("tabpanel").getByRole("row").nth(1).waitFor(),
  flow: roam,
  async lines(page) {
    await page.getByRole("textbox", { name: "Assembly" }).locator(".cm-line").nth(12).hover();
    await page.getByRole("textbox", { name: "IR" }).press("Control+End");
    await page.getByRole("textbox", { name: "IR" }).press("PageUp");
    await page.getByRole("textbox", { name: "Source" }).press("PageDown");
    await page.getByRole("region", { name: "The selected line" }).getByRole("heading").first().waitFor();
    await page.locator(".line-details .loading").waitFor({ state: "detached" });
  },
  walk: (page) => page.getByRole("slider").first().press("End"),
  programl: roam,
  remarks: (page) => button(page, "Show more").click(),
  pipelines: async (page) => {
    await page.locator(".pick-list").first().press("End");
    await page.getByLabel("Show no-ops").check();
    await page.getByRole("radio", { name: "Back end" }).click();
    await page.getByLabel("Passes of the back end").press("End");
  },
  compare: (page) => button(page, "CSV").waitFor(),
  suite: (page) => button(page, "CSV").waitFor(),
  pairs: (page) => button(page, "CSV").waitFor(),
  states: (page) => runFor(page, "Explore"),
  learning: (page) => runFor(page, "Learn"),
};

export async function measure(): Promise<void> {
  const extras = {
    pairs: "enables",
    "pairs-of": "all",
    "explore.actions": "compilergym",
    "tabular-q.episodes": "1000000",
  };
  const subjects = [
    [
      "many functions",
      { program: { name: "a.ll", data: await largeIr(largeInstructions) }, passes: "sroa,gvn" },
      ["ir", "lines", "walk", "features", "flow", "programl", "remarks", "pipelines", "compare"],
    ],
    ["one function", { program: { name: "b.ll", data: largeFunction() }, passes: "instcombine" }, ["flow", "programl"]],
    ["sieve", { benchmark: "sieve", passes: "" }, ["suite", "pairs", "states", "learning"]],
  ] as const;
  await withPage(async (page, site) => {
    const rows = [];
    for (const [subject, link, views] of subjects) {
      await page.goto(site + writeLink({ ...link, extras: { ...extras, view: "branches" } }));
      const instructions = await page.getByTestId("instruction-count").filter({ hasText: /\d/ }).textContent();
      for (const view of views) {
        const longest = await longestTaskOf(page, async () => {
          await openView(page, view);
          await uses[view](page);
        });
        rows.push([view, subject, Number(instructions), longest]);
      }
    }
    printTable("Opening and using each view", [["view", "program", "instructions shown", "longest task, ms"], ...rows]);
  });
}
