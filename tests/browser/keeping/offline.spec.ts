// The page with no network, and across an update. Each test serves a copy of the site, which it may change or stop.
import { once } from "node:events";
import {
  appendFileSync,
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, type Page } from "@playwright/test";
import { writeLink } from "phasewalk";
import { writeServiceWorker } from "../../../web/build/offline.ts";
import { agentEditor, writeAgent } from "../../support/agents.ts";
import { chooseFromMenu } from "../../support/page.ts";
import { serveSite, siteFolder } from "../../support/site.ts";
import {
  chooseTarget,
  editorText,
  expect,
  expectAccessible,
  expectSteps,
  instructionCount,
  observe,
  open,
  openView,
  view,
} from "../support.ts";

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
  await chooseFromMenu(page, "Use offline");
  await expect(part(page, "The playground")).toHaveText("Stored");
}

/** Makes the next version, in which the engine, a file that loads late and a new file tell their version. */
async function publish(folder: string, version: number) {
  appendFileSync(join(folder, "engine/index.js"), `\nglobalThis.engineVersion = ${version};`);
  for (const name of ["notices.txt", `new-${version}.txt`]) writeFileSync(join(folder, name), `version ${version}`);
  await writeServiceWorker(folder);
}

/** From the open dialog. The worker may count a tab that has just been closed. */
async function applyUpdate(page: Page, version: number) {
  await expect(async () => {
    await Promise.all([
      page.waitForEvent("load", { timeout: 5000 }),
      button(page, "Reload to update").click({ timeout: 1000 }),
    ]).catch(() => {});
    expect(await page.evaluate("engineVersion")).toBe(version);
  }).toPass();
}

/** Gives the next version a compiler of its own, as a new release of clang would. */
function renameCompiler(folder: string): string {
  const engine = join(folder, "engine");
  const old = readdirSync(engine).find((name) => name.startsWith("clang-")) as string;
  const next = `${old}-next`;
  renameSync(join(engine, old), join(engine, next));
  const worker = join(engine, "toolchain-worker.js");
  writeFileSync(worker, readFileSync(worker, "utf8").replaceAll(old, next));
  return next;
}

/** Without a reload. Each `factor` is another program, so that it is really compiled. */
async function expectToCompile(page: Page, factor: number) {
  const program = { name: "own.c", data: `int times(int x) { return ${factor} * x; }` };
  await page.goto(`./${writeLink({ program, passes: "sroa", extras: { view: "ir" } })}`);
  await expect(view(page)).toContainText(`mul nsw i32 ${factor},`);
}

const storedUrls = (page: Page) =>
  page.evaluate(async () => {
    const urls = [];
    for (const name of await caches.keys())
      urls.push(...(await (await caches.open(name)).keys()).map(({ url }) => url));
    return urls;
  });

/** The folders of the compilers that the browser holds files of. */
const storedCompilers = async (page: Page) => [
  ...new Set((await storedUrls(page)).flatMap((url) => /engine\/(clang-[^/]+)\/.*\.gzip$/.exec(url)?.[1] ?? [])),
];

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
  await button(page, "Store x86-64").click();
  for (const name of ["The C and C++ front end", "x86-64"]) await expect(part(page, name)).toHaveText("Stored");
  await page.close();

  host.close();
  await context.setOffline(true);
  const later = await context.newPage();
  await open(later, "program=sieve&passes=sroa&view=flow&agent.seconds=0.1");
  await expectSteps(later, "sieve", ["sroa"]);
  await expect(later.locator("#view svg text").first()).toBeVisible();
  await openView(later, "agent");
  await button(later, "Run").click();
  await expect(later.getByTestId("agent-answer")).toContainText("on sieve");

  const program = { name: "own.c", data: "#include <stdint.h>\nint32_t twice(int32_t x) { return 2 * x; }" };
  await later.goto(`./${writeLink({ program, target: "x86-64", passes: "sroa" })}`);
  await expect(instructionCount(later)).toHaveText("2");
  await waitUntilStored(later);
  await expect(part(later, "The C and C++ front end")).toHaveText("Stored");
});

test("only the targets in use are stored, and they work offline after an update", async ({ page, host }) => {
  const storedBackEnds = async () =>
    [...new Set((await storedUrls(page)).flatMap((url) => /core\/(\w+)-/.exec(url)?.[1] ?? []))].sort();
  // This back end comes before there is a service worker.
  await open(page, "program=gcd&target=thumb");
  await waitUntilStored(page);
  await expect(part(page, "thumb")).toHaveText("Stored");
  expect(await storedBackEnds()).toEqual(["ARM", "WebAssembly"]);
  expect((await storedUrls(page)).filter((url) => /\.bc\?/.test(url) && !/wasm32|thumb/.test(url))).toEqual([]);
  await page.keyboard.press("Escape");

  // The release 0.1.0 had X86 in its one module, and stored the bundled programs for it under keys such as this.
  await page.evaluate(async (site) => {
    const cache = await caches.open(`phasewalk-site ${site}`);
    await cache.put(`${site}engine/data/gcd.x86-64.bc?sha256=0`, new Response(""));
  }, host.url);
  // An empty custom section makes it another module.
  appendFileSync(join(host.folder, "engine/core/ARM-2.wasm"), Buffer.from([0, 1, 0]));
  await publish(host.folder, 2);
  await lookForUpdate(page);
  await button(page, "Update").click();
  host.close();
  await applyUpdate(page, 2);
  expect(await storedBackEnds()).toEqual(["ARM", "WebAssembly", "X86"]);
  await page.getByLabel("Program", { exact: true }).selectOption("sieve");
  const count = await observe({ benchmark: "sieve", target: "thumb" }, [], "IrInstructionCount");
  await expect(instructionCount(page)).toHaveText(String(count));
  await chooseTarget(page, "aarch64");
  await expect(view(page).getByRole("alert")).toContainText("the site cannot be reached");
});

test("a back end is stored as it is used, unless the host's copy is of another version", async ({ page, host }) => {
  await open(page, "program=gcd");
  await waitUntilStored(page);
  await page.keyboard.press("Escape");
  const path = join(host.folder, "engine/core/X86-2.wasm");
  const original = readFileSync(path);
  appendFileSync(path, Buffer.from([0, 1, 0]));
  await chooseTarget(page, "x86-64");
  await expect(view(page).getByRole("alert")).toContainText("Could not load LLVM's X86 back end");
  expect((await storedUrls(page)).filter((url) => url.includes("X86-2"))).toEqual([]);

  writeFileSync(path, original);
  await button(page, "Try again").click();
  await expect(instructionCount(page)).toHaveText(/^\d+$/);
  await chooseFromMenu(page, "Use offline");
  await expect(part(page, "x86-64")).toHaveText("Stored");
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
  expect(asked.filter((path) => path.startsWith("engine/core/"))).toEqual([]);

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
  await applyUpdate(page, 2);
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
  await chooseFromMenu(page, "Use offline");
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

test("an old tab and a new one work offline beside a waiting update, which keeps its own compiler", async ({
  page,
  context,
  host,
}) => {
  await publish(host.folder, 1);
  await open(page, "program=gcd");
  await waitUntilStored(page);
  await button(page, "Store it").click();
  await expect(part(page, "The C and C++ front end")).toHaveText("Stored");
  await page.keyboard.press("Escape");

  const nextCompiler = renameCompiler(host.folder);
  await publish(host.folder, 2);
  await lookForUpdate(page);
  await expect(button(page, "Update")).toBeVisible();
  host.close();
  await context.setOffline(true);

  const second = await context.newPage();
  await open(second, "program=sieve");
  for (const [index, tab] of [page, second].entries()) {
    await expectToCompile(tab, 3 + index);
    expect([await tab.evaluate("engineVersion"), await notices(tab)]).toEqual([1, "version 1"]);
  }
  expect(await storedCompilers(page)).toHaveLength(2);

  await second.close();
  await button(page, "Update").click();
  await applyUpdate(page, 2);
  const third = await context.newPage();
  await open(third, "program=sieve");
  for (const [index, tab] of [page, third].entries()) {
    await expectToCompile(tab, 5 + index);
    expect([await tab.evaluate("engineVersion"), await notices(tab)]).toEqual([2, "version 2"]);
  }
  expect(await storedCompilers(page)).toEqual([nextCompiler]);
});

test("a compiler that is first used while an update waits is stored for the update too", async ({ page, host }) => {
  await open(page, "program=gcd");
  await waitUntilStored(page);
  await page.keyboard.press("Escape");
  // The host keeps the old compiler beside the new one, as an upload that deletes nothing does.
  const nextCompiler = renameCompiler(host.folder);
  await publish(host.folder, 2);
  const old = nextCompiler.replace(/-next$/, "");
  cpSync(join(host.folder, "engine", nextCompiler), join(host.folder, "engine", old), { recursive: true });
  await lookForUpdate(page);
  await expect(button(page, "Update")).toBeVisible();
  expect(await storedCompilers(page)).toEqual([]);
  await expectToCompile(page, 3);
  await expect.poll(() => storedCompilers(page)).toContain(nextCompiler);
});

test("it steps aside for whatever is next served at its address", async ({ page, host }) => {
  await open(page, "program=gcd");
  await waitUntilStored(page);
  host.close();
  await page.reload();
  await expectSteps(page, "gcd", []);

  const other = createServer((_request, response) => {
    response.writeHead(200, { "Content-Type": "text/html" }).end("<h1>Another project</h1>");
  }).listen(Number(new URL(host.url).port), "127.0.0.1");
  await once(other, "listening");
  try {
    await page.goto("about:blank");
    await page.goto(host.url);
    await expect(page.getByRole("heading")).toHaveText("Another project");
    expect(await page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
  } finally {
    other.close();
    other.closeAllConnections();
  }
});

test("lesson 7 needs no compiler, and C says what it lacks with no network, and goes on once that is back", async ({
  page,
  host,
}) => {
  await open(page, "program=gcd");
  await waitUntilStored(page);
  host.close();
  await page.goto("./#v=1&lesson=size-and-speed");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("list", { name: "Goals" })).toContainText(/now [\d,]+/);

  await page.goto(`./${writeLink({ program: { name: "a.c", data: "int f() { return 1; }" }, passes: "sroa" })}`);
  const alert = page.getByRole("alert").filter({ hasText: "Could not load the compiler" }).first();
  await expect(alert).toContainText("not yet stored in this browser, and the site cannot be reached");
  await expect(page.locator("body")).not.toContainText("Failed to fetch");

  const again = await serveSite(host.folder, Number(new URL(host.url).port));
  try {
    await button(page, "Try again").first().click();
    await expect(instructionCount(page)).toHaveText("1");
  } finally {
    again.close();
  }
});
