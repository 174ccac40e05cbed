// The user's files and steps: no ordinary action loses them, and Your programs keeps them.
import { randomBytes } from "node:crypto";
import type { Page } from "@playwright/test";
import { readLink, writeLink } from "phasewalk";
import {
  addStep,
  button,
  drop,
  editor,
  fileTabs,
  irFile,
  paste,
  programNames,
  stored,
  typeAtEnd,
} from "../../support/page.ts";
import {
  editorText,
  expect,
  expectAccessible,
  expectSteps,
  instructionCount,
  open,
  openView,
  saved,
  test,
  timeline,
  view,
} from "../support.ts";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const [a, b, c] = ["a.ll", "b.ll", "c.ll"].map((name) => irFile(name));
const expectText = (page: Page, text: string) => expect.poll(() => editorText(editor(page))).toBe(text);
const openList = (page: Page) => openView(page, "kept");
const undo = (page: Page) => page.getByRole("region", { name: "Sequence" }).getByRole("button", { name: "Undo" });

async function openWith(page: Page, ...files: { name: string; data: string }[]) {
  await open(page, "program=gcd");
  await drop(page, ...files);
  await expect(fileTabs(page)).toHaveText(files.map(({ name }) => name));
}

test("the browser is asked to keep the site's storage once that holds the user's own work", async ({ page }) => {
  await page.addInitScript(() => {
    const counts = Object.assign(window, { requests: 0 });
    navigator.storage.persist = async () => ++counts.requests > 0;
  });
  const requests = () => page.evaluate("requests");
  await open(page, "program=gcd");
  await addStep(page, "sroa");
  await expectSteps(page, "gcd", ["sroa"]);
  expect(await requests()).toBe(0);
  await drop(page, a);
  await expect.poll(requests).toBe(1);
});

test("a dropped file joins the program or replaces its namesake, and undo outlasts a reload", async ({ page }) => {
  const main = { name: "main.c", data: '#include "util.h"\nint main(void) { return N; }\n' };
  const names = ["main.c", "util.h", "twice.ll"];
  await openWith(page, main, { name: "util.h", data: "#define N 1\n" }, irFile("twice.ll"));
  await typeAtEnd(page, "// mine");
  await drop(page, { name: "other.c", data: "int other(void) { return 2; }\n" });
  await expect(fileTabs(page)).toHaveText([...names, "other.c"]);
  await expect(view(page)).toContainText("Added other.c.");
  await expectText(page, `${main.data}// mine`);

  await drop(page, { ...main, data: "int main(void) { return 3; }\n" });
  await expect(view(page)).toContainText("Replaced main.c.");
  await expect(fileTabs(page)).toHaveText([...names, "other.c"]);
  await expectAccessible(page);
  await page.reload();
  await expectText(page, "int main(void) { return 3; }\n");
  await undo(page).click();
  await expectText(page, `${main.data}// mine`);
  await undo(page).click();
  await expect(fileTabs(page)).toHaveText(names);
});

test("a replaced file outlasts the tab, and a dropped file can become a program of its own", async ({
  page,
  context,
}) => {
  await openWith(page, a, b);
  await drop(page, irFile("a.ll", "newer"));
  await expectText(page, irFile("a.ll", "newer").data);
  await drop(page, { name: "lib.rs", data: "fn f() {}" });
  await expect(view(page)).toContainText("not compiled: lib.rs.");
  await button(page, "Take that back").click();
  await drop(page, c);
  await button(page, "Open as a new program").click();
  await expect(fileTabs(page)).toHaveText(["c.ll"]);

  const later = await context.newPage();
  await open(later, "view=kept");
  await expect(programNames(later)).toHaveText(["c.ll", "a.ll"]);
  await later.getByText("Earlier versions (1)").click();
  await programNames(later, "Earlier versions").click();
  await expect(fileTabs(later)).toHaveText(["a.ll", "b.ll"]);
  await expectText(later, a.data);
});

test("a paste after choosing a file lands in that file, and one on the page keeps the program", async ({ page }) => {
  await openWith(page, a, b);
  await page.getByLabel("New", { exact: true }).selectOption("An empty file");
  await expect(editor(page)).toBeFocused();
  await paste(page, "int f(void) { return 1; }");
  await expectText(page, "int f(void) { return 1; }");
  await button(page, "b.ll").click();
  await expect(editor(page)).toBeFocused();
  await paste(page, c.data);
  await expectText(page, c.data + b.data);
  await expect(fileTabs(page)).toHaveText(["a.ll", "b.ll", "file1.h"]);

  await page.getByRole("heading", { name: "Phasewalk" }).click();
  await paste(page, c.data);
  await expect(view(page)).toContainText("a.ll stays in Your programs");
  await page.getByLabel("Program", { exact: true }).selectOption({ label: "a.ll" });
  await expect(instructionCount(page)).toHaveText("3");
});

test("undo in the editor stays with its own file, across switches and removals", async ({ page }) => {
  await openWith(page, a, b, c);
  await typeAtEnd(page, "; in a");
  await button(page, "b.ll").click();
  await typeAtEnd(page, "; in b");
  await openView(page, "cost");
  await button(page, "Your code").click();
  await button(page, "a.ll").click();
  await editor(page).press("ControlOrMeta+z");
  await expectText(page, a.data);
  await button(page, "b.ll").click();
  await expectText(page, `${b.data}; in b`);

  // Nothing was typed in the next file, so the key takes back the removal.
  await button(page, "Remove b.ll").dblclick();
  await expect(fileTabs(page)).toHaveText(["a.ll", "c.ll"]);
  await editor(page).click();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(fileTabs(page)).toHaveText(["a.ll", "b.ll", "c.ll"]);
  await expectText(page, c.data);
  await button(page, "b.ll").click();
  await editor(page).press("ControlOrMeta+z");
  await expectText(page, b.data);
});

test("code that is pasted over a bundled program does not keep its name", async ({ page }) => {
  await open(page, "program=dijkstra&view=source");
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  await paste(page, "// like std::vector\nint f(void) { int new = 1; return new; }\n");
  await expect(fileTabs(page)).toHaveText(["main.c"]);
  await expect(view(page)).toContainText("instructions for wasm32");
});

test("steps as text keep a disabled step, and never overwrite a later search", async ({ page }) => {
  await open(page, "program=gcd&passes=sroa,dce&off=2:gvn&auto.evaluations=8");
  const text = page.getByLabel("Steps as text");
  await button(page, "Edit as text").click();
  await expect(text).toHaveValue("sroa\n# off: gvn\ndce");
  await text.fill("sroa\n# off: gvn\ndce, instcombine");
  await button(page, "Apply").click();
  await expectSteps(page, "gcd", ["sroa", "gvn", "dce", "instcombine"], ["sroa", "dce", "instcombine"]);

  await button(page, "Edit as text").click();
  await text.fill("licm");
  await button(page, "Beat -Oz").click();
  await expect(button(page, "Loaded")).toBeVisible();
  const found = await view(page).locator(".step-names code").allTextContents();
  await expect(text).toHaveValue(found.join("\n"));
  await button(page, "Apply").click();
  await expectSteps(page, "gcd", found);
  await undo(page).click();
  await expect(text).toHaveValue("licm");
});

test("branches outlast new input, an edit and a reload", async ({ page }) => {
  await openWith(page, a);
  await addStep(page, "sroa");
  await undo(page).click();
  await addStep(page, "gvn");
  await typeAtEnd(page, "; edited");
  await openView(page, "run");
  await page.getByLabel("Standard input").fill("x");
  await expect(page).toHaveURL(/stdin=x/);
  await page.reload();
  await button(page, "Branches").click();
  await expect(view(page).locator(".branch .mono")).toHaveText(["sroa", "gvn"]);
});

test("a program is renamed, exported, deleted, brought back, and imported elsewhere", async ({
  page,
  browser,
  site,
}) => {
  await openWith(page, a, b);
  await addStep(page, "sroa");
  await openList(page);
  await button(page, "Rename a.ll").click();
  await page.keyboard.type("Week <b>1\n");
  await expect(programNames(page)).toHaveText(["Week <b>1"]);
  await expectAccessible(page);
  await button(page, "Your code").click();
  await typeAtEnd(page, "; more");
  await page.getByLabel("Program", { exact: true }).selectOption("gcd");
  await button(page, "Remove all steps").click();
  await openList(page);
  const { data } = await saved(button(page, "Export Week <b>1"));

  await button(page, "Delete Week <b>1").click();
  await expect.poll(() => stored(page, "sources")).toEqual({});
  await page.locator(".notices").getByRole("button", { name: "Undo" }).click();
  await expect.poll(async () => Object.keys(await stored(page, "sources"))).toHaveLength(1);
  await page.reload();
  await programNames(page).click();
  await expectText(page, `${a.data}; more`);
  await expect(timeline(page).locator(".step-name")).toHaveText(["sroa"]);

  const elsewhere = await browser.newPage({ baseURL: site });
  await open(elsewhere);
  await drop(elsewhere, { name: "Week 1.phasewalk", data: String(data) });
  await expect(instructionCount(elsewhere)).toHaveText("2");
  await openList(elsewhere);
  await expect(programNames(elsewhere)).toHaveText(["Week 1"]);
  await elsewhere.close();
});

test("two tabs that edit one program both keep their version", async ({ page, context }) => {
  await openWith(page, a);
  const second = await context.newPage();
  await open(second, "view=kept");
  await programNames(second).click();
  await typeAtEnd(page, "; first");
  await typeAtEnd(second, "; second");
  const texts = async () => Object.values(await stored(page, "sources")).map(({ program }) => program[0].data);
  await expect.poll(async () => (await texts()).sort()).toEqual([`${a.data}; first`, `${a.data}; second`]);
  await expectText(page, `${a.data}; first`);
  await openList(page);
  await expect(programNames(page)).toHaveCount(2);
});

test("a tab's list follows an edit that another tab stored as it was left", async ({ page, context }) => {
  await openWith(page, a);
  const second = await context.newPage();
  await open(second, "view=kept");
  await expect(programNames(second)).toHaveCount(1);
  await typeAtEnd(page, "; last words");
  await page.goto("about:blank");
  await expect.poll(async () => JSON.stringify(await stored(second, "sources"))).toContain("last words");
  await expect(programNames(second)).toHaveCount(Object.keys(await stored(second, "programs")).length);
  await programNames(second).first().click();
  await expectText(second, `${a.data}; last words`);
});

test("typing that has yet to take effect outlasts closing the only tab", async ({ page, context }) => {
  await openWith(page, a);
  await typeAtEnd(page, "; last words");
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
  const next = await context.newPage();
  await open(next, "view=kept");
  await expect.poll(async () => JSON.stringify(await stored(next, "sources"))).toContain("last words");
});

test("typing that has yet to take effect outlasts Back", async ({ page }) => {
  await openWith(page, a);
  await expect(page).toHaveURL(/file=a.ll/);
  await typeAtEnd(page, "; hasty");
  await page.goBack();
  await undo(page).click();
  await button(page, "Your code").click();
  await expectText(page, `${a.data}; hasty`);
});

test("typing that a reload puts into effect leaves no stray entry in the browser's history", async ({ page }) => {
  await openWith(page, a);
  await expect(page).toHaveURL(/file=a.ll/);
  const entries = await page.evaluate("history.length");
  // The pause after typing never ends, however slow the machine is.
  await page.evaluate("{ const wait = setTimeout; setTimeout = (then, time) => (time > 500 ? 0 : wait(then, time)); }");
  await typeAtEnd(page, "; hasty");
  await page.reload();
  await expectText(page, `${a.data}; hasty`);
  expect(await page.evaluate("history.length")).toBe(entries);
  const previous: string = await page.evaluate("navigation.entries()[navigation.currentEntry.index - 1].url");
  await page.goBack();
  await expect(page).toHaveURL(previous);
  await page.goForward();
  await expectText(page, `${a.data}; hasty`);
});

test("a large program is stored before the address names it, and outlasts a reload at any moment", async ({ page }) => {
  const ir = `${a.data}; ${randomBytes(1 << 20).toString("base64")}`;
  await open(page, "program=gcd");
  // Another transaction keeps the store busy, as a slow disk does.
  await page.evaluate(async () => {
    const opening = indexedDB.open("phasewalk");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const store = opening.result.transaction("records", "readwrite").objectStore("records");
    const spin = () => store.get("").addEventListener("success", spin);
    spin();
  });
  await paste(page, ir);
  await expect(instructionCount(page)).toHaveText("1");
  expect(page.url()).not.toContain("omitted");
  page.once("dialog", (leaving) => leaving.accept());
  await page.reload();
  await expectText(page, ir);
  await expect(page).toHaveURL(/omitted=1/);

  const second = await page.context().newPage();
  await second.goto(page.url());
  await expectText(second, ir);
});

test("the user's own program may run after a reload, and one from a link still waits", async ({ page, context }) => {
  const program = { name: "main.ll", data: 'target triple = "wasm32-wasip1"\ndefine i32 @main() { ret i32 0 }\n' };
  await openWith(page, program);
  await openView(page, "run");
  await page.reload();
  await expect(instructionCount(page)).toHaveText("1");
  await expect(view(page)).toContainText("Nothing has run yet");
  await expect(view(page)).not.toContainText("came in a link");

  const theirs = { ...program, data: program.data.replace("0 }", "7 }") };
  await page.goto(`./${writeLink({ program: theirs, passes: "", extras: { view: "source" } })}`);
  await expectText(page, theirs.data);
  await typeAtEnd(page, "; looked at");
  await page.reload();
  await expectText(page, `${theirs.data}; looked at`);
  await openView(page, "run");
  await expect(view(page)).toContainText("came in a link");
  const later = await context.newPage();
  await open(later, "view=kept");
  await programNames(later).first().click();
  await expectText(later, `${theirs.data}; looked at`);
  await openView(later, "run");
  await expect(view(later)).toContainText("came in a link");
});

test("when storage is full the page says so at once, offers the file, and stores it once there is room", async ({
  page,
}) => {
  await open(page, "program=gcd&passes=sroa");
  const put = await page.evaluateHandle(() => IDBObjectStore.prototype.put);
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("Full.", "QuotaExceededError");
    };
  });
  await drop(page, a);
  await expect(page.locator(".notices")).toContainText("storage is full or switched off");
  await expectAccessible(page);
  const { name, data } = await saved(page.locator(".notices").getByRole("button", { name: "Save as a file" }));
  const link = readLink(String(data));
  expect([name, link.passes, Buffer.from(link.program.data).toString()]).toEqual(["a.phasewalk", "sroa", a.data]);

  await put.evaluate((working) => (IDBObjectStore.prototype.put = working));
  await button(page, "Try again").click();
  await expect(page.locator(".notices")).toBeEmpty();
  await page.reload();
  await openList(page);
  await expect(programNames(page)).toHaveText(["a.ll"]);
});

test("where storage is denied the page works, and says that the program will not last", async ({ page }) => {
  await page.addInitScript(() => {
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Denied.", "SecurityError");
        },
      });
    }
  });
  await open(page, "program=gcd");
  await expect(page.locator(".notices")).toBeEmpty();
  await drop(page, a, b);
  await expect(page.locator(".notices")).toContainText("storage is full or switched off");
  await expect(page).toHaveURL(/file=b.ll/);
  await page.reload();
  await expect(instructionCount(page)).toHaveText("2");
});
