// The address bar, the Share dialog, and what a hostile link can and cannot do.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { catalog, loadProgram, pack, writeLink } from "phasewalk";
import { installEnvironment } from "../../../wasm/toolchain/tools.ts";
import { panels } from "../../../web/app/panels/table.ts";
import {
  expect,
  expectSteps,
  instructionCount,
  observe,
  open,
  openView,
  palette,
  saved,
  settledAddress,
  test,
  timeline,
  view,
} from "../support.ts";

const parametersOf = (link) => writeLink(link).replace("#v=1&", "");

test("Back and Forward walk through the edits", async ({ page }) => {
  await open(page, "program=gcd&passes=sroa");
  await palette(page).getByRole("searchbox").fill("instcombine");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/passes=sroa,instcombine/);
  await page.getByRole("combobox", { name: "Program" }).selectOption("crc32");
  await expectSteps(page, "crc32", ["sroa", "instcombine"]);
  await page.goBack();
  await expectSteps(page, "gcd", ["sroa", "instcombine"]);
  await page.goBack();
  await expectSteps(page, "gcd", ["sroa"]);
  await page.goForward();
  await expectSteps(page, "gcd", ["sroa", "instcombine"]);
  await open(page, "program=Sieve&passes=MEM2REG");
  await expectSteps(page, "sieve", ["mem2reg"]);
});

test("a link restores the selected step, disabled steps, the view and the search settings", async ({ page }) => {
  await open(page, "program=gcd&passes=sroa,gvn,instcombine,simplifycfg");
  await timeline(page)
    .getByRole("button", { name: /^2 gvn/ })
    .click();
  await page.keyboard.press("d");
  await page.keyboard.press("ArrowDown");
  await openView(page, "explore");
  await view(page).getByLabel("Beam width").fill("7");
  await expect(page).toHaveURL(/&off=2%3Agvn&step=3&/);
  await expect(page).toHaveURL(/&explore.topn=7&/);
  await page.reload();
  await expectSteps(page, "gcd", ["sroa", "gvn", "instcombine", "simplifycfg"], ["sroa", "instcombine"]);
  await expect(view(page).getByLabel("Beam width")).toHaveValue("7");
});

test("a bad link says what is wrong, and keeps what it can", async ({ page }) => {
  await open(page, "program=gcd&passes=sroa,instcombin");
  await expect(page.getByRole("alert")).toContainText("instcombin");
  await expect(page.getByLabel("Steps as text")).toHaveValue("sroa,instcombin");
  await open(page, `program=gcd&passes=sroa&engine=${catalog.version}&fp=00000000`);
  await expect(page.getByText("gives different code than its maker saw")).toBeVisible();
  await page.goto("./#v=1&program=nonesuch");
  await expect(page.getByRole("alert")).toContainText("Unknown bundled program 'nonesuch'");
  await expect(instructionCount(page)).toBeEmpty();
  await page.goto("./#v=2");
  await expect(page.getByText("This link is of version 2")).toBeVisible();
});

test("a link opens after a chat has trimmed its end, or stuck a bracket on it", async ({ page }) => {
  const functions = Array.from({ length: 300 }, (_, n) => `define i32 @f${n}() { ret i32 ${n ** 3} }\n`);
  const packed = functions.map((_, count) => pack(functions.slice(0, count).join("")));
  const count = packed.findIndex((text) => text.endsWith("_"));
  const data = packed[count];
  for (const link of [`file=a.ll&data=${data.slice(0, -1)}`, `passes=dce&file=a.ll&data=${data}).`]) {
    await page.goto("about:blank");
    await open(page, link);
    await expect(instructionCount(page)).toHaveText(String(count));
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
});

test("a download of LLVM that fails can be tried again", async ({ page }) => {
  await page.route("**/core/WebAssembly-1.wasm", (route) => route.fulfill({ status: 503 }));
  await page.goto("./#v=1&program=gcd&passes=sroa");
  await expect(view(page).getByRole("alert")).toContainText("503");
  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expectSteps(page, "gcd", ["sroa"]);
});

test("Share copies a link, Markdown, and a command that native opt runs", async ({ page, context }, info) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, "program=gcd&passes=sroa,instcombine");
  await page.getByRole("button", { name: "Share" }).click();
  const copy = async (label: string) => {
    await page.getByRole("button", { name: `Copy ${label}` }).click();
    return page.evaluate(() => navigator.clipboard.readText());
  };
  const count = await observe("gcd", ["sroa", "instcombine"], "IrInstructionCount");
  const address = await settledAddress(page);
  expect(await copy("Link")).toBe(address);
  expect(await copy("Markdown")).toMatch(new RegExp(`^\\[gcd: ${count} instructions after 2 steps.*\\]\\(http.*\\)$`));

  const input = await saved(page.getByRole("button", { name: /^Download gcd/ }));
  writeFileSync(info.outputPath(input.name), input.data);
  const env = { PATH: join(await installEnvironment("native"), "bin") };
  const data = execFileSync("/bin/sh", ["-c", `${await copy("opt command")} && opt -S output.bc`], {
    cwd: info.outputDir,
    env,
  });
  expect((await loadProgram({ program: { name: "output.ll", data } })).instructions).toBe(count);
});

test("a link too long to paste becomes a file, which opens again", async ({ page }) => {
  const program = { name: "mine.ll", data: String(await observe("json", [], "Ir")) };
  await open(page, parametersOf({ program, passes: "sroa" }));
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("button", { name: "Copy Link" })).toHaveCount(0);
  const { name, data } = await saved(page.getByRole("button", { name: "Save as a file" }));
  expect(name).toBe("mine.phasewalk");

  await open(page);
  await page.getByRole("button", { name: "Share" }).click();
  const buffer = Buffer.from(`\ufeff${String(data).replace(/.{76}/g, "$&\r\n")}`);
  await page.getByRole("dialog").locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer });
  await expectSteps(page, "json", ["sroa"]);
});

test("where -Oz gains nothing, the page says that the ratio means little", async ({ page }) => {
  await open(
    page,
    parametersOf({ program: { name: "least.ll", data: "define void @f() {\n ret void\n}" }, passes: "" }),
  );
  await expect(page.getByRole("region", { name: "Score" })).toContainText("means little");
});

test("markup in a function's name, a string, a file's name or a link stays text", async ({ page }) => {
  const markup = "<img src=x id=injected onerror=alert(1)>";
  const data = `@s = global [${markup.length} x i8] c"${markup}"
define i32 @"${markup}"(i32 %x) {
"${markup}":
  %p = alloca i32
  store i32 %x, ptr %p
  %y = load i32, ptr %p
  ret i32 %y
}`;
  await open(page, parametersOf({ program: { name: `${markup}.ll`, data }, passes: "sroa", extras: { part: markup } }));
  await expect(view(page).getByRole("heading", { name: markup })).toBeVisible();
  await expect(page.getByRole("combobox", { name: "Program" })).toContainText(markup);
  for (const { id } of panels) {
    await openView(page, id);
    await expect(view(page).locator(".loading")).toHaveCount(0);
    await expect(page.locator("#injected")).toHaveCount(0);
  }
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("textbox", { name: "Markdown" })).toHaveValue(/^\[\\<img src\\=x/);
  await page.goto(`./#v=1&program=${markup}&reward=${markup}`);
  await expect(page.locator(".notices")).toContainText(markup);
  await expect(page.locator("#injected")).toHaveCount(0);
});

test("the content security policy refuses inline scripts and styles", async ({ context, site }) => {
  const page = await context.newPage();
  await page.goto(site);
  await expect(page.addScriptTag({ content: "window.ran = true" })).rejects.toThrow(/Content.Security.Policy/i);
  await expect(page.addStyleTag({ content: "body { display: none }" })).rejects.toThrow();
  expect(await page.evaluate("window.ran")).toBeUndefined();
});
