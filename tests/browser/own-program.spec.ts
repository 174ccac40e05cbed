// Bringing one's own program to the page: editing, running, validating, sharing and downloading it.
import type { Page } from "@playwright/test";
import { emitFile, writeLink } from "phasewalk";
import { chooseReward } from "../support/page.ts";
import { c, echo, endless, overflow, sorting, squares } from "../support/programs.ts";
import {
  editorText,
  expect,
  expectAccessible,
  expectSteps,
  instructionCount,
  observe,
  open,
  openView,
  saved,
  test,
} from "./support.ts";

const editor = (page: Page) => page.getByRole("textbox", { name: "Source code" });
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const output = (page: Page) => page.getByRole("region", { name: "Standard output" }).locator("pre");
const verdict = (page: Page) => page.getByTestId("validation");
const passesOf = (page: Page) => new URLSearchParams(new URL(page.url()).hash).get("passes")?.split(",") ?? [];

async function pasteOverAll(page: Page, text: string) {
  await editor(page).press("ControlOrMeta+a");
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await editor(page).press("ControlOrMeta+v");
}

async function expectCount(page: Page, program: { name: string; data: string }[], steps: string[]) {
  await expect(instructionCount(page)).toHaveText(String(await observe({ program }, steps, "IrInstructionCount")));
}

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

async function searchBriefly(page: Page) {
  await page.getByRole("button", { name: "Beat -Oz" }).click();
  await expect(page.getByText("A fresh replay from the start gave the same code.")).toBeVisible();
}

for (const [language, program, printed] of [
  ["C", squares, "385"],
  ["C++", sorting, "2 3"],
] as const) {
  test(`pasted ${language} is searched, validated, shared, and opened again elsewhere`, async ({ page, browser }) => {
    await open(page, "program=gcd&auto.evaluations=8");
    await page.evaluate((text) => navigator.clipboard.writeText(text), program.data);
    await page.keyboard.press("ControlOrMeta+v");
    await expectCount(page, [program], []);
    await searchBriefly(page);
    await expect(verdict(page)).toHaveAttribute("data-status", "passed");
    await expect.poll(() => passesOf(page)).not.toEqual([]);
    const count = String(await observe({ program }, passesOf(page), "IrInstructionCount"));
    await expect(instructionCount(page)).toHaveText(count);
    await button(page, "Share").click();
    await button(page, "Copy Link").click();

    const elsewhere = await browser.newPage();
    await elsewhere.goto(await page.evaluate(() => navigator.clipboard.readText()));
    await expect(instructionCount(elsewhere)).toHaveText(count);
    await searchBriefly(elsewhere);
    await expect(verdict(elsewhere)).toHaveAttribute("data-status", "passed");
    await expect(verdict(elsewhere)).not.toContainText("Linked and run");
    await openView(elsewhere, "run");
    await button(elsewhere, "Run").click();
    await expect(output(elsewhere)).toHaveText(printed);
    await elsewhere.close();
  });
}

test("a search is checked with no linker, and also runs main once the linker is there", async ({ page }) => {
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  await open(page, "program=gcd&auto.evaluations=8");
  await searchBriefly(page);
  await expect(verdict(page)).toHaveAttribute("data-status", "passed");
  expect(requested.filter((url) => url.includes("clang"))).toEqual([]);

  await page.evaluate((text) => navigator.clipboard.writeText(text), overflow.data);
  await page.keyboard.press("ControlOrMeta+v");
  await expectCount(page, [overflow], passesOf(page));
  await searchBriefly(page);
  await expect(verdict(page)).toContainText("Linked and run, it printed the same");
  await expect(page.locator(".rejected").first()).toContainText("Line 2 of standard output");
  await expectAccessible(page);
});

test("a compile error is shown at its line, and loses neither the text nor the sequence", async ({ page }) => {
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  await open(page, "program=gcd&passes=sroa,instcombine");
  await button(page, "Your code").click();
  await expect(editor(page)).toContainText("#include");
  expect(requested.filter((url) => url.includes("clang"))).toEqual([]);

  const broken = squares.data.replace("square(i)", "squar(i)");
  await pasteOverAll(page, broken);
  await expect(page.getByRole("alert")).toContainText("main.c:5:42 error: call to undeclared function 'squar'");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("squar");
  await expectAccessible(page);

  await page.reload();
  await button(page, "main.c:5:42").first().click();
  expect(await editorText(editor(page))).toBe(broken);
  await page.keyboard.press("ControlOrMeta+ArrowRight");
  await page.keyboard.type("e");
  await expectCount(page, [squares], ["sroa", "instcombine"]);
  await expect(page.getByRole("alert")).toHaveCount(0);

  // Before the pause after which it would reach the address.
  await page.keyboard.type("/* unsent */");
  await page.reload();
  await expect(editor(page)).toContainText("square/* unsent */(i)");
});

test("an endless loop is stopped, is not checked, and leaves the page working", async ({ page }) => {
  await page.goto(`./${writeLink({ program: endless, passes: "sroa", extras: { view: "run" } })}`);
  await expect(page.getByText("it waits for your click")).toBeVisible();
  await page.getByLabel("Time limit in seconds").fill("1");
  await button(page, "Run").click();
  await expect(page.getByRole("alert")).toHaveText("The program was stopped at the time limit of 1 s.");
  await expect(output(page)).toHaveText("begun");
  await expectAccessible(page);
  await button(page, "Validate").click();
  await expect(verdict(page)).toHaveAttribute("data-status", "not-checked");
  await expectCount(page, [endless], ["sroa"]);
});

test("a choice that is made while LLVM loads keeps the link's sequence", async ({ page }) => {
  let resolve = () => {};
  const chosen = new Promise<void>((done) => {
    resolve = done;
  });
  await page.route("**/*.wasm*", (route) => chosen.then(() => route.continue()));
  await page.goto("./#v=1&program=gcd&passes=sroa,gvn", { waitUntil: "domcontentloaded" });
  await chooseReward(page, "IrInstructionCountNorm");
  resolve();
  await expectSteps(page, "gcd", ["sroa", "gvn"]);
});

test("a link whose reward runs the program waits for a click, and validation finds the step", async ({ page }) => {
  await page.goto(`./${writeLink({ program: echo, passes: "sroa", reward: "ExecutedInstructionCount" })}`);
  await expect(page.getByRole("alert")).toContainText("came in a link");
  await button(page, "Allow it to run").click();
  await expectCount(page, [echo], ["sroa"]);

  await page.goto(`./${writeLink({ program: overflow, passes: "sroa,instcombine,gvn", extras: { view: "run" } })}`);
  await expectCount(page, [overflow], ["sroa", "instcombine", "gvn"]);
  await button(page, "Validate").click();
  await expect(verdict(page)).toContainText("first goes wrong at step 2, instcombine");
  await button(page, "Select that step").click();
  await expect(page).toHaveURL(/step=2/);
  await expect(verdict(page)).toContainText("first goes wrong at step 2, instcombine");
});

test("dropped files are linked, take options and input, and can be downloaded", async ({ page }) => {
  const program = [
    c('#include "f.h"\n#include <stdio.h>\nint main(int n, char **v) { printf("%s %c %d", v[1], getchar(), f()); }'),
    c("int f(void) { return N; }", "f.c"),
    c("int f(void);\n#define UNUSED", "f.h"),
  ];
  await open(page, "program=gcd&passes=sroa");
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const { name, data } of files) transfer.items.add(new File([data], name));
    return transfer;
  }, program);
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await button(page, "f.c:1:22").click();
  await expect(editor(page)).toHaveText(program[1].data);
  await button(page, "Options").click();
  await page.getByLabel("Macros (-D)").fill("-DN=7");
  await expect(instructionCount(page)).toHaveText(/^\d+$/);

  await openView(page, "run");
  await page.getByLabel("Arguments").fill("'a b' c");
  await page.getByLabel("Standard input").fill("x");
  await button(page, "Run").click();
  await expect(output(page)).toHaveText("a b x 7");

  await openView(page, "export");
  const { name, data } = await emitFile({ program, D: "N=7", actions: "sroa", format: "wasm" });
  expect(await saved(page.getByRole("button", { name: "(.wasm)" }))).toEqual({ name, data: Buffer.from(data) });
  await expect(page.getByLabel("clang command", { exact: true })).toHaveValue(/-DN=7 .*llvm-link/);
  await expectAccessible(page);
});

test("IR pasted on the page is opened, and one too large for the address survives a reload", async ({ page }) => {
  await open(page, "program=gcd&passes=instcombine");
  const noise = Buffer.from(
    Array.from({ length: 16 }, () => [...crypto.getRandomValues(new Uint8Array(65_536))]).flat(),
  );
  const ir = `define i32 @f(ptr captures(none) %p) {\n  %a = add i32 1, 2\n  ret i32 %a\n}\n; ${noise.toString("base64")}`;
  await page.evaluate((text) => navigator.clipboard.writeText(text), ir);
  await page.keyboard.press("ControlOrMeta+v");
  await expect(page.getByText("Rewrote IR that is newer than LLVM 19: captures.").first()).toBeVisible();
  await expect(page).toHaveURL(/omitted=1/);
  await page.reload();
  await expect(instructionCount(page)).toHaveText("1");
  expect(await editorText(editor(page))).toBe(ir);
});

test("a link that was cut off says so, and keeps the sequence and the start of the source", async ({ page }) => {
  const data = Array.from({ length: 99 }, (_, n) => `define i32 @f${n}() { ret i32 ${n ** 3} }\n`).join("");
  await page.goto(
    `./${writeLink({ program: c(data, "a.ll"), passes: "gvn", extras: { view: "source" } }).slice(0, -40)}`,
  );
  await expect(page.getByRole("alert").first()).toContainText("cut off or damaged");
  await expect(editor(page)).toContainText("@f9()");
  expect(passesOf(page)).toEqual(["gvn"]);
});

test("saved work of version 1 still reads", async ({ page }) => {
  const address = "#v=1&program=gcd&view=source";
  const kept = { version: 1, address, program: "#v=1&file=a.c&data=y8wrUUi0BgA" };
  await page.addInitScript((text) => sessionStorage.setItem("phasewalk-unsent", text), JSON.stringify(kept));
  await page.goto(`./${address}`);
  await expect(editor(page)).toHaveText("int a;");
});
