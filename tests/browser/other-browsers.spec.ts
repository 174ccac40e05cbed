// Chromium, made to refuse and lack what other browsers do.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test as base } from "@playwright/test";
import { filesUnder } from "../../web/cli/io/files-under.ts";
import { samplePath } from "../support/classroom.ts";
import { siteFolder } from "../support/site.ts";
import { expect, expectSteps, instructionCount, open, palette, test, view } from "./support.ts";

for (const [lacking, message] of [
  ["CompressionStream", "too old"],
  ["WebAssembly", "needs WebAssembly"],
]) {
  test(`a browser without ${lacking} is told so, even if it cannot read the page's script`, async ({ page }) => {
    await page.addInitScript(`delete self.${lacking}`);
    await page.route("**/assets/*.js", (route) => route.abort());
    await page.goto("./");
    await expect(page.getByRole("alert")).toContainText(message);
  });
}

base("the page says how to serve it when it is opened as a file", async ({ page }) => {
  await page.goto(pathToFileURL(join(siteFolder, "index.html")).href);
  await expect(page.getByRole("alert")).toContainText("phasewalk serve");
});

test("no script uses these, which type-check and which the oldest browsers lack", () => {
  const newer =
    /AbortSignal\.any|URL\.(canParse|parse)\(|\.checkVisibility\(|\.(show|toggle)Popover\(|requestIdleCallback/;
  const root = join(siteFolder, "../../web");
  const sources = filesUnder(root).filter((path) => /^(app|agent|classroom|engine)\/.*\.tsx?$/.test(path));
  expect(sources).toContain("app/main.tsx");
  const code = (path: string) => readFileSync(join(root, path), "utf8").replace(/^\s*\/\/.*/gm, "");
  expect(sources.filter((path) => newer.test(code(path)))).toEqual([]);
});

test("charts are drawn in a browser whose language is no language tag", async ({ page }) => {
  await page.addInitScript(`Object.defineProperty(Navigator.prototype, "language", { get: () => "C" })`);
  await open(page, "program=gcd&passes=sroa&view=cost");
  await expect(view(page).locator(".chart canvas").first()).toBeVisible();
});

test("the address catches up after the browser has refused to change it", async ({ page }) => {
  await page.addInitScript(`
    for (const name of ["pushState", "replaceState"]) {
      const change = history[name].bind(history);
      history[name] = (...all) => {
        if (self.refuses) throw new DOMException("More than 100 times per 30 seconds", "SecurityError");
        change(...all);
      };
    }`);
  await open(page, "program=gcd");
  await page.evaluate("self.refuses = true");
  await palette(page).locator(".pass-name").getByText("sroa", { exact: true }).click();
  await expectSteps(page, "gcd", ["sroa"]);
  expect(page.url()).not.toContain("sroa");
  await page.evaluate("self.refuses = false");
  await expect(page).toHaveURL(/passes=sroa/);
});

test("all that stores something works where storage is forbidden", async ({ page }) => {
  await page.addInitScript(`
    for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches"]) {
      Object.defineProperty(self, name, { get() { throw new DOMException("It is insecure.", "SecurityError"); } });
    }`);
  await open(page, "program=gcd&view=policies");
  await expect(view(page).getByRole("button", { name: "Train", exact: true })).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);

  await page.goto("about:blank");
  await page.goto(`./${new URL(readFileSync(samplePath("v1.assignment.txt"), "utf8")).hash}`);
  await expect(instructionCount(page)).toHaveText(/^\d+$/);
  await expect(page.locator(".notices")).toContainText("storage is full or switched off");
});
