// The page when things go wrong: it loses nothing, shows nothing stale, says what happened and can try again.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { unzipSync } from "fflate";
import { writeLink } from "phasewalk";
import sirv from "sirv";
import { assignmentLink, readAssignment, toAssignment } from "../../web/classroom/assignment.ts";
import { makeHandIn } from "../../web/classroom/hand-in.ts";
import { readProgress } from "../../web/classroom/progress.ts";
import { assignment, linkTo } from "../support/classroom.ts";
import { readingIr } from "../support/programs.ts";
import { siteFolder } from "../support/site.ts";
import { test as base, expect, expectSteps, instructionCount, open, saved, timeline, view } from "./support.ts";

/** Downloads that match break off halfway. */
let toCut: RegExp | undefined;

const test = base.extend({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const serveFile = sirv(siteFolder, { dev: true });
      const server = createServer((request, response) => {
        if (!toCut?.test(request.url)) return serveFile(request, response);
        const data = readFileSync(join(siteFolder, request.url));
        response.writeHead(200, { "Content-Length": data.length, "Content-Type": "text/javascript" });
        response.write(data.subarray(0, data.length / 2), () => response.destroy());
      }).listen(0, "127.0.0.1");
      await once(server, "listening");
      await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
      server.close();
      server.closeAllConnections();
    },
    { scope: "worker" },
  ],
});

const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
const pane = (page: Page) => page.getByRole("region", { name: "Classroom" });

test.afterEach(() => {
  toCut = undefined;
});

async function tryAgain(within: Locator, message: string, nextToCut?: RegExp) {
  await expect(within.getByRole("alert")).toContainText(message);
  await expect(within.page().locator(".downloads")).toHaveCount(0);
  toCut = nextToCut;
  await button(within, "Try again").click();
}

/** It has so many instructions, and is too large for the address bar. */
async function dropLargeProgram(page: Page, instructions: number) {
  const functions = Array.from({ length: instructions }, (_, n) => `define void @f${n}() { ret void }`);
  const text = [...functions, `; ${randomBytes(1 << 20).toString("base64")}`].join("\n");
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "large.ll"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, text);
  await expect(page).toHaveURL(/omitted=1/);
  await expect(instructionCount(page)).toHaveText(String(instructions));
}

test("a search that is started and stopped rapidly, or loses its program, leaves nothing stale", async ({ page }) => {
  await open(page, "program=gcd&passes=sroa&view=search&auto.seconds=500");
  const score = page.getByRole("region", { name: "Score" });
  const toggle = view(page).locator("button[type=submit]");
  for (let clicks = 0; clicks < 12; clicks++) await toggle.click();
  await toggle.evaluate((stop: HTMLElement) => stop.textContent === "Stop" && stop.click());
  await expect(view(page)).toContainText("Stopped early.");
  await expect(page.getByRole("alert")).toHaveCount(0);

  await button(page, "Beat -Oz").click();
  await expect(score).toContainText("best so far");
  await page.getByLabel("Program", { exact: true }).selectOption("collatz");
  await expect(view(page)).toContainText("No search yet");
  // Previews wait for the search's end, which is when its result would have become the sequence.
  await expect(page.locator(".palette [aria-busy=false]")).toBeVisible();
  await expectSteps(page, "collatz", ["sroa"]);
  await button(page, "Undo").click();
  await expect(view(page)).toContainText("Stopped early. The best so far is kept.");
});

test("each download that breaks off can be tried again", async ({ page }) => {
  toCut = /WebAssembly-\d\.wasm/;
  await page.goto("./#v=1&program=gcd&passes=sroa");
  await tryAgain(view(page), "Could not load LLVM", /gcd\.wasm32\.bc/);
  await tryAgain(view(page), "Could not load gcd.wasm32.bc", /assets\/flow-/);
  await expectSteps(page, "gcd", ["sroa"]);
  await page.getByRole("tab", { name: "Graphs" }).click();
  await tryAgain(view(page), "A part of the page could not be downloaded", /graphviz-worker/);
  await tryAgain(view(page), "Graphviz could not be loaded");
  await expect(view(page).locator(".box").first()).toBeVisible();
  await expectSteps(page, "gcd", ["sroa"]);

  toCut = /clang-.*wasm\.gzip/;
  await page.goto(
    `./${writeLink({ program: { name: "a.c", data: "int f() { return 1; }" }, passes: "gvn", extras: { view: "source" } })}`,
  );
  await tryAgain(view(page), "Could not load the compiler");
  await expect(instructionCount(page)).toHaveText("1");
  await expect(timeline(page).locator(".step-name")).toHaveText(["gvn"]);
});

test("a linker that fails to download stops the marking, and rejects nobody", async ({ page }) => {
  const goals = [{ kind: "count", text: "Be quick.", measure: "ExecutedInstructionCount", atMost: 1 }];
  const timed = toAssignment({ ...assignment, goals, program: { files: [{ name: "main.ll", text: readingIr }] } });
  await open(page, "program=gcd&classroom=mark");
  toCut = /clang-.*bundle\.js/;
  await pane(page).getByLabel("Or paste its link").fill(assignmentLink(timed));
  await pane(page)
    .getByLabel("Or paste links")
    .fill(linkTo(makeHandIn(timed, "Bo", { passes: [], answers: {} }, 72)));
  await button(pane(page), "Try again, and let it run").click();
  await expect(pane(page).getByRole("alert")).toContainText("Could not load the compiler");
  await expect(button(pane(page), "Try again")).toBeVisible();
});

test("a step that runs out of memory is named, and works once there is room", async ({ page }) => {
  const type = "<16384 x i32>";
  const products = Array.from({ length: 16 }, (_, n) => `%v${n + 1} = mul ${type} %v${n}, %v0`).join("\n");
  const data = `define ${type} @f(${type} %v0) {\n${products}\nret ${type} %v16\n}`;
  await page.goto(`./${writeLink({ program: { name: "wide.ll", data }, passes: "", extras: { view: "cost" } })}`);
  await expect(page.getByTestId("cost-Oz")).toHaveText(/\d/);
  // The first worker steps the page's states. The one that replaces it has room again.
  const [stepper] = page.workers().filter((worker) => worker.url().endsWith("engine/worker.js"));
  await stepper.evaluate(() => {
    WebAssembly.Memory.prototype.grow = () => {
      throw new RangeError("Maximum memory size exceeded");
    };
  });
  await page.getByLabel("Find a pass").fill("function(scalarizer)");
  await page.keyboard.press("Enter");
  await expect(timeline(page).getByRole("alert")).toContainText("scalarizer");
  await expect(instructionCount(page)).toHaveText("17");
  await tryAgain(timeline(page), "out of memory");
  await expect(instructionCount(page)).toHaveText(String(18 * 16384 + 1));
});

test("where storage is full, all works, and says what will not last", async ({ page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = IDBObjectStore.prototype.put = () => {
      throw new DOMException("Full.", "QuotaExceededError");
    };
  });
  await open(page, "program=gcd&lesson=ssa&passes=mem2reg");
  await pane(page).getByLabel("Your answer").fill("2");
  await expect(pane(page)).toContainText("Solved!");
  const offer = page.locator(".notices").getByRole("button", { name: /^Save / });
  expect(readProgress((await saved(offer)).data).tasks.ssa.solved).toBe(true);

  await button(pane(page), "Set a task").click();
  for (const [label, text] of Object.entries({ Title: "Week 1", "Allowed passes": "sroa", Target: "11" })) {
    await pane(page).getByLabel(label, { exact: true }).fill(text);
  }
  await button(pane(page), "Make the link").click();
  const files = unzipSync((await saved(offer)).data);
  expect(readAssignment(files["Week-1.assignment.json"]).target).toBe(11);
  expect(Buffer.from(files["Week-1.draft.md"]).toString()).toContain("sroa");

  await open(page, "program=hash-table&view=policies&train-on=open");
  await button(view(page), "Train").click();
  await expect(button(view(page), "Save policy")).toBeVisible();
  await expect(page.locator(".notices")).toContainText("storage is full or switched off");
  await button(view(page), "Stop").click();
  await dropLargeProgram(page, 1);
  const { data } = await saved(page.locator(".notices").getByRole("button", { name: /^Save \d+ files/ }));
  expect(Object.keys(unzipSync(data))).toEqual(expect.arrayContaining(["inlining.policy", "large.phasewalk"]));
});

test("two tabs keep their own programs, and share progress and the teacher's form", async ({ page, context }) => {
  const tabs = [page, await context.newPage()];
  for (const tab of tabs) await open(tab, "program=gcd&classroom=author");
  await pane(tabs[0]).getByLabel("Title").fill("Week 1");
  await expect(pane(tabs[1]).getByLabel("Title")).toHaveValue("Week 1");

  await open(tabs[0], "program=gcd&lesson=ssa&passes=mem2reg");
  await button(pane(tabs[1]), "Course").click();
  await pane(tabs[0]).getByLabel("Your answer").fill("2");
  await expect(pane(tabs[1])).toContainText(/1 of \d+ lessons solved/);

  for (const [index, tab] of tabs.entries()) {
    await open(tab, "program=gcd&view=cost");
    await dropLargeProgram(tab, index + 1);
  }
  for (const [index, tab] of tabs.entries()) {
    await tab.reload();
    await expect(instructionCount(tab)).toHaveText(String(index + 1));
  }
});
