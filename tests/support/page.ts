// Doing things in the page as a user does, and looking at what it has stored.
import type { Locator, Page } from "@playwright/test";
import { panels } from "../../web/app/panels/table.ts";

export interface TextFile {
  name: string;
  data: string;
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const editor = (page: Page) => page.getByRole("textbox", { name: "Source code" });
export const fileTabs = (page: Page) => page.locator(".source-files button");
export const programNames = (page: Page, list = "Your programs") =>
  page.getByRole("list", { name: list }).locator(".link-button");

/** Clicks its way to the view that a link's `view=` would name: the group, the tab and the mode. */
export async function openView(page: Page, id: string) {
  const { group, title, mode } = panels.find((row) => row.id === id);
  await page.getByRole("tablist").first().waitFor();
  if (await button(page, "All views").isVisible()) await button(page, "All views").click();
  const tab = page.getByRole("tablist", { name: `${group} views` }).getByRole("tab", { name: title, exact: true });
  if (!(await tab.isVisible())) await page.getByRole("tab", { name: group, exact: true }).click();
  await tab.click();
  if (!mode) return;
  const modes = page.getByRole("radiogroup", { name: `What ${title} shows` });
  await modes.getByRole("radio", { name: mode, exact: true }).click();
}

export async function chooseFromMenu(page: Page, name: string) {
  await button(page, "More").click();
  await button(page, name).click();
}

export async function chooseReward(page: Page, name: string) {
  const list = page.getByRole("combobox", { name: "Reward", exact: true });
  await list.or(button(page, "Other rewards")).waitFor();
  if (!(await list.isVisible())) await button(page, "Other rewards").click();
  await list.selectOption(name);
}

/** IR with one function, which has that name and one instruction. */
export const irFile = (name: string, functionName = name.replace(/\W/g, "_")): TextFile => ({
  name,
  data: `define void @${functionName}() { ret void }\n`,
});

export function drop(page: Page, ...files: TextFile[]) {
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const { name, data } of files) dataTransfer.items.add(new File([data], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, files);
}

/** Wherever the keyboard is. The page needs the permission to write to the clipboard. */
export async function paste(page: Page, text: string) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+v");
}

/** Replaces all the text of an editor. */
export async function pasteOver(field: Locator, text: string) {
  await field.press("ControlOrMeta+a");
  await field.evaluate((element, pasted) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pasted);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

export async function typeAtEnd(page: Page, text: string) {
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}

export async function addStep(page: Page, name: string) {
  await page.getByLabel("Find a pass").fill(name);
  await page.keyboard.press("Enter");
}

/** A collection as the browser holds it, by key, with bytes as text. */
export function stored(page: Page, collection: string) {
  return page.evaluate(async (prefix) => {
    const opening = indexedDB.open("phasewalk");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const store = opening.result.transaction("records").objectStore("records");
    const range = IDBKeyRange.bound(prefix, `${prefix}\uffff`);
    const [paths, values] = [store.getAllKeys(range), store.getAll(range)];
    await new Promise((resolve) => values.addEventListener("success", resolve));
    opening.result.close();
    const records = paths.result.map((path, index) => [String(path).slice(prefix.length), values.result[index]]);
    const json = JSON.stringify(Object.fromEntries(records), (_, value) =>
      value instanceof Uint8Array ? new TextDecoder().decode(value) : value,
    );
    return JSON.parse(json);
  }, `${collection}/1/`);
}
