// The classroom's pane, for the specs that drive it.
import type { Page } from "@playwright/test";
import { palette } from "../support.ts";

export const pane = (page: Page) => page.getByRole("region", { name: "Classroom" });
export const button = (page: Page, name: string | RegExp) => pane(page).getByRole("button", { name, exact: true });
export const field = (page: Page, name: string) => pane(page).getByLabel(name, { exact: true });
export const file = (name: string, text: string | Buffer) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(text),
});

export async function take(page: Page, ...names: string[]) {
  for (const name of names) await palette(page).locator(".pass-name").getByText(name, { exact: true }).click();
}

/** All that the page's database holds. Reading waits for the writes that have begun. */
export const storedRecords = (page: Page): Promise<Record<string, unknown>> =>
  page.evaluate(async () => {
    const done = (request) =>
      new Promise<IDBRequest["result"]>((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("phasewalk"));
    const store = database.transaction("records").objectStore("records");
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    database.close();
    return Object.fromEntries(keys.map((key, index) => [key, values[index]]));
  });

/** As on another day: a new tab, with no history, address or undo. The old one is closed. */
export async function comeBack(page: Page, address: string): Promise<Page> {
  await storedRecords(page);
  const next = await page.context().newPage();
  await page.close();
  await next.goto(address);
  return next;
}
