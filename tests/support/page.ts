// Doing things in the page as a user does, and looking at what it has stored.
import type { Page } from "@playwright/test";

export interface TextFile {
  name: string;
  data: string;
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const editor = (page: Page) => page.getByRole("textbox", { name: "Source code" });
export const fileTabs = (page: Page) => page.locator(".source-files button");
export const programNames = (page: Page, list = "Your programs") =>
  page.getByRole("list", { name: list }).locator(".link-button");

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
