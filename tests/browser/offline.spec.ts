// The page with no network, and across an update. Each test serves a copy of the site, which it may change or stop.
import { appendFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, type Page } from "@playwright/test";
import { writeLink } from "phasewalk";
import { writeServiceWorker } from "../../web/build/offline.ts";
import { agentEditor, writeAgent } from "../support/agents.ts";
import { serveSite, siteFolder } from "../support/site.ts";
import { editorText, expect, expectAccessible, expectSteps, instructionCount, open, openView } from "./support.ts";

const test = base.extend<{ host: { folder: string; url: string; close(): void } }>({
  serviceWorkers: "allow",
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), "phasewalk-site-"));
    cpSync(siteFolder, folder, { recursive: true });
    const server = await serveSite(folder);
    await use({ folder, ...server });
    server.close();
    rmSync(folder, { recursive: true });
  },
  baseURL: ({ host }, use) => use(host.url),
});

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const part = (page: Page, name: string) => page.getByRole("status", { name });
const notices = (page: Page) => page.evaluate(async () => (await fetch("notices.txt")).text());
const lookForUpdate = (page: Page) => page.evaluate(() => dispatchEvent(new Event("online")));

async function waitUntilStored(page: Page) {
  await button(page, "Use offline").click();
  await expect(part(page, "The playground")).toHaveText("Stored");
}

/** Makes the next version, in which the engine, a file that loads late and a new file tell their version. */
async function publish(folder: string, version: number) {
  appendFileSync(join(folder, "engine/index.js"), `\nglobalThis.engineVersion = ${version};`);
  for (const name of ["notices.txt", `new-${version}.txt`]) writeFileSync(join(folder, name), `version ${version}`);
  await writeServiceWorker(folder);
}

test("after one visit it works with no network: views, agents, and with one click, C", async ({
  page,
  context,
  host,
}) => {
  await page.addInitScript(`
    const { register } = ServiceWorkerContainer.prototype;
    ServiceWorkerContainer.prototype.register = function (...all) {
      window.shownAtRegistering = document.querySelector("[data-testid=instruction-count]").textContent;
      return register.apply(this, all);
    };`);
  await open(page, "program=gcd");
  await waitUntilStored(page);
  expect(await page.evaluate("shownAtRegistering")).toMatch(/^\d+$/);
  const devTools = await context.newCDPSession(page);
  const { installabilityErrors } = await devTools.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  expect((await devTools.send("Page.getAppManifest")).data).toContain("standalone");
  await expectAccessible(page, "dialog");
  await button(page, "Store it").click();
  await expect(part(page, "The C and C++ front end")).toHaveText("Stored");
  await page.close();

  host.close();
  await context.setOffline(true);
  const later = await context.newPage();
  await open(later, "program=sieve&passes=sroa&view=flow&agent.seconds=0.1");
  await expectSteps(later, "sieve", ["sroa"]);
  await expect(later.locator("#view svg text").first()).toBeVisible();
  await openView(later, "Agent");
  await button(later, "Run").click();
  await expect(later.getByTestId("agent-answer")).toContainText("on sieve");

  const program = { name: "own.c", data: "#include <stdint.h>\nint32_t twice(int32_t x) { return 2 * x; }" };
  await later.goto(`./${writeLink({ program, target: "x86-64", passes: "sroa" })}`);
  await expect(instructionCount(later)).toHaveText("2");
  await waitUntilStored(later);
  await expect(part(later, "The C and C++ front end")).toHaveText("Stored");
});

test("the page comes from the network when its storage cannot be read", async ({ page, context }) => {
  await open(page, "program=gcd");
  await waitUntilStored(page);
  await context.serviceWorkers()[0].evaluate("void (caches.open = () => Promise.reject(new Error('damaged')))");
  await page.reload();
  await expectSteps(page, "gcd", []);
});

test("an update mixes no files and loses no work", async ({ page, context, host }) => {
  await publish(host.folder, 1);
  await open(page, "program=gcd&passes=sroa,gvn&view=agent");
  await writeAgent(page, "// my work");
  await waitUntilStored(page);
  await page.keyboard.press("Escape");

  // An upload that is half done is not taken.
  await publish(host.folder, 2);
  writeFileSync(join(host.folder, "notices.txt"), "version 1");
  const outcome = await page.evaluate(async () => {
    const { installing } = (await (await navigator.serviceWorker.ready).update()) as never;
    return new Promise((resolve) => installing.addEventListener("statechange", () => resolve(installing.state)));
  });
  expect(outcome).toBe("redundant");
  await expect(button(page, "Update")).toHaveCount(0);

  writeFileSync(join(host.folder, "notices.txt"), "version 2");
  const asked: string[] = [];
  context.on("request", (request) => request.serviceWorker() && asked.push(request.url().replace(host.url, "")));
  await lookForUpdate(page);
  await button(page, "Update").click();
  expect(asked).toContain("notices.txt");
  expect(asked).not.toContain("engine/phasewalk.wasm");

  // Until it is applied, this tab and new ones get the old files alone.
  const other = await context.newPage();
  await open(other, "program=gcd");
  for (const tab of [page, other])
    expect([await tab.evaluate("engineVersion"), await notices(tab)]).toEqual([1, "version 1"]);
  await button(page, "Reload to update").click();
  await expect(page.getByRole("dialog")).toContainText("Close Phasewalk's other tabs first");
  expect(await notices(other)).toBe("version 1");
  await other.close();

  host.close();
  await expect(async () => {
    await Promise.all([
      page.waitForEvent("load", { timeout: 5000 }),
      button(page, "Reload to update").click({ timeout: 1000 }),
    ]).catch(() => {});
    expect(await page.evaluate("engineVersion")).toBe(2);
  }).toPass();
  await expectSteps(page, "gcd", ["sroa", "gvn"]);
  expect(await notices(page)).toBe("version 2");
  expect(await page.evaluate(async () => (await fetch("new-2.txt")).text())).toBe("version 2");
  await expect.poll(() => editorText(agentEditor(page))).toBe("// my work");
  const kept = await page.evaluate(async () => {
    const name = (await caches.keys()).find((name) => name.startsWith("phasewalk-site"));
    return (await (await caches.open(name)).keys()).map(({ url }) => url);
  });
  expect(kept.filter((url) => url.includes("/notices.txt"))).toHaveLength(1);
});

test("a first visit that meets a missing file, then a new version, says so", async ({ page, host }) => {
  const path = join(host.folder, "notices.txt");
  rmSync(path);
  await open(page, "program=gcd");
  await button(page, "Use offline").click();
  await expect(page.getByRole("alert")).toContainText("The server answered 404 for notices.txt");

  // The worker that installs is then of a later build than the page, which it must leave alone.
  await publish(host.folder, 2);
  await button(page, "Try again").click();
  await expect(button(page, "Reload to update")).toBeVisible();
  expect(await page.evaluate(() => navigator.serviceWorker.controller)).toBeNull();
  await Promise.all([page.waitForEvent("load"), button(page, "Reload to update").click()]);
  await waitUntilStored(page);
  expect([await page.evaluate("engineVersion"), await notices(page)]).toEqual([2, readFileSync(path, "utf8")]);
});
