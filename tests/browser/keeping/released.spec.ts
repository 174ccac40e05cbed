// What the release 0.1 left in a browser and in files opens whole.
// released/ was recorded from that release's page. Only the large program was changed: it is cut to its first 100 bytes.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { agentEditor } from "../../support/agents.ts";
import { button, drop, editor, fileTabs, irFile, programNames } from "../../support/page.ts";
import { editorText, expect, instructionCount, open, openView, saved, test, timeline, view } from "../support.ts";

const sample = (name: string) => readFileSync(new URL(`../released/${name}`, import.meta.url), "utf8");
const storage = JSON.parse(sample("storage.json"));

/** Fills the browser's storage, and opens one of the recorded tabs again. */
async function reopen(page: Page, name: string) {
  await page.goto("./icon.svg");
  await page.evaluate(
    async ([text, name]) => {
      const storage = JSON.parse(text, (_, value) => (value?.bytes ? new TextEncoder().encode(value.bytes) : value));
      Object.assign(localStorage, storage.localStorage);
      Object.assign(sessionStorage, storage.tabs[name].sessionStorage);
      const opening = indexedDB.open("keyval-store");
      opening.addEventListener("upgradeneeded", () => {
        const store = opening.result.createObjectStore("keyval");
        for (const [key, value] of Object.entries(storage.indexedDB)) store.put(value, key);
      });
      await new Promise((resolve) => opening.addEventListener("success", resolve));
      history.replaceState(storage.tabs[name].state, "", `./${storage.tabs[name].address}`);
    },
    [sample("storage.json"), name],
  );
  await page.reload();
}

test("a tab's files, steps and unsent typing", async ({ page }) => {
  await reopen(page, "typing");
  await expect(fileTabs(page)).toHaveText(["a.ll", "b.ll"]);
  await expect.poll(() => editorText(editor(page))).toBe(`${irFile("a.ll").data}; unsent`);
  await expect(page.getByLabel("Steps as text")).toHaveValue("sroa licm");
  await button(page, "Cancel").click();
  await expect(timeline(page).locator(".step-name")).toHaveText(["sroa", "gvn", "dce"]);
  await expect(timeline(page).locator(".disabled .step-name")).toHaveText(["gvn"]);
  // The other tab's large program is among them too.
  await openView(page, "kept");
  await expect.poll(async () => (await programNames(page).allTextContents()).sort()).toEqual(["a.ll", "large.ll"]);
});

test("a program that was too large for the address", async ({ page }) => {
  const [record] = Object.values(storage.indexedDB).filter((value) => value.choice);
  await reopen(page, "large");
  for (const _ of ["from the old record", "from the new one"]) {
    await expect(instructionCount(page)).toHaveText("1");
    await expect.poll(() => editorText(editor(page))).toBe(record.choice.program[0].data.bytes);
    await expect(timeline(page).locator(".step-name")).toHaveText(["sroa"]);
    await page.reload();
  }
});

test("decisions, a policy and an agent", async ({ page }) => {
  await reopen(page, "decisions");
  await expect(view(page).locator(".game[aria-busy=false]")).toContainText("Decision 2 of");
  await expect(view(page)).not.toContainText("different code");
  await openView(page, "policies");
  for (const _ of ["from the old record", "from the new one"]) {
    expect(String((await saved(button(page, "Save policy"))).data)).toBe(storage.indexedDB["policy-inlining"]);
    await expect(page.getByLabel("Your policies").locator("option")).toHaveCount(1);
    await page.reload();
  }
  await openView(page, "agent");
  await expect(agentEditor(page)).toHaveText('console.log("mine");');
});

test("a .phasewalk file", async ({ page }) => {
  await open(page);
  await drop(page, { name: "a.phasewalk", data: sample("a.phasewalk") });
  await expect(fileTabs(page)).toHaveText(["a.ll", "b.ll"]);
  await expect(timeline(page).locator(".step-name")).toHaveText(["sroa", "gvn", "dce"]);
  await expect(instructionCount(page)).toHaveText("2");
  await expect(page.locator(".notices")).toBeEmpty();
});
