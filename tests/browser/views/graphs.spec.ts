// The views that look inside a step: control flow, ProGraML, remarks and pipelines.
import { collectRemarks, compareControlFlow, tracePasses, writeLink } from "phasewalk";
import { expect, expectAccessible, observe, open, openView, saved, test } from "../support.ts";

const benchmark = "dijkstra";

/** The texts of a saved picture, as an XML parser reads them. */
function textsOf(page, picture: Buffer, selector = "text"): Promise<string[]> {
  return page.evaluate(
    ([xml, selector]) => {
      const parsed = new DOMParser().parseFromString(xml, "image/svg+xml");
      if (parsed.querySelector("parsererror, script, img")) throw new Error("The picture is not clean SVG.");
      return [...parsed.querySelectorAll(selector)].map((text) => text.firstChild.textContent);
    },
    [picture.toString(), selector],
  );
}

test("the control-flow graph shows the engine's blocks and marks, and is saved whole", async ({ page }) => {
  const fetched = [];
  page.on("worker", (worker) => fetched.push(worker.url()));
  await open(page, `program=${benchmark}&passes=sroa,simplifycfg&view=ir`);
  expect(fetched.join()).not.toContain("graphviz");
  await openView(page, "flow");
  await page.getByLabel("Function", { exact: true }).selectOption("main");
  const flow = await compareControlFlow({
    benchmark,
    before: ["sroa"],
    after: ["sroa", "simplifycfg"],
    function: "main",
  });

  for (const [title, blocks, sign] of [
    ["Before", flow.before, "−"],
    ["After", flow.after, "+"],
  ] as const) {
    const side = page.getByRole("region", { name: title, exact: true });
    await expect(side).toContainText(`${blocks.length} blocks`);
    const { data } = await saved(side.getByRole("button", { name: "Save as SVG" }));
    const headings = blocks.flatMap(({ name, change }) => (change === "same" ? [name] : [name, change]));
    expect(await textsOf(page, data, ".box text")).toEqual(headings);
    const marked = (await textsOf(page, data)).filter((text) => text.startsWith(`${sign} `));
    const changed = blocks.flatMap(({ lines }) => lines.filter((line) => line.changed));
    expect(marked.map((text) => text.slice(2, 60))).toEqual(changed.map(({ text }) => text.slice(0, 58)));
    await side.getByRole("button", { name: "Fit" }).click();
    await expect(side.locator(".box text")).toHaveText(headings);
    const heads = (
      await side.locator(".arrows path:last-child").evaluateAll((all) => all.map((path) => path.getAttribute("d")))
    ).join();
    expect(heads.match(/M/g)).toHaveLength(blocks.flatMap(({ edges }) => edges).length);
  }
  expect(fetched.join()).toContain("graphviz");
  await expectAccessible(page);
});

test("a graph pans and zooms by keyboard and mouse", async ({ page }) => {
  await open(page, `program=${benchmark}&view=flow`);
  const stage = page.getByRole("application");
  const place = () =>
    stage.locator("svg > g").evaluate((group: SVGGElement) => {
      const { a: scale, e: x } = group.transform.baseVal.consolidate().matrix;
      return { scale, x };
    });
  const start = await place();
  await stage.press("ArrowLeft");
  await expect.poll(async () => (await place()).x).toBeCloseTo(start.x + 80, 1);
  const { x, y } = await stage.boundingBox();
  await page.mouse.move(x + 100, y + 100);
  await page.mouse.down();
  await page.mouse.move(x + 130, y + 100);
  await page.mouse.up();
  await expect.poll(async () => (await place()).x).toBeCloseTo(start.x + 110, 1);
  await stage.press("+");
  await expect.poll(async () => (await place()).scale).toBeCloseTo(start.scale * 1.4);
  await page.setViewportSize({ width: 1400, height: 860 });
  await expectAccessible(page);
  expect((await place()).scale).toBeCloseTo(start.scale * 1.4);
  await page.mouse.wheel(0, 400);
  await expect.poll(async () => (await place()).scale).toBeLessThan(start.scale);
});

test("the ProGraML graph has every node that touches the function", async ({ page }) => {
  const ir = "define i32 @f(i32 %n) {\n  %a = add i32 %n, 7\n  %b = mul i32 %a, %a\n  ret i32 %b\n}";
  const choice = { program: { name: "f.ll", data: ir } };
  const { nodes, links } = JSON.parse(String(await observe(choice, [], "Programl")));
  await page.goto(`./${writeLink({ ...choice, extras: { view: "programl" } })}`);
  await expect(page.getByRole("region", { name: "ProGraML" })).toContainText(
    `${links.length} of ${links.length} edges`,
  );
  await expect(page.locator(".box")).toHaveCount(nodes.length);
  expect((await page.locator(".box text").allTextContents()).sort()).toEqual(nodes.map(({ text }) => text).sort());
  await page.getByLabel("Full text").check();
  await expect(page.locator(".box text", { hasText: "i32 7" })).toBeVisible();
  await expectAccessible(page);
});

test("the remarks are the engine's, and can be filtered and saved", async ({ page }) => {
  await open(page, `program=${benchmark}&passes=sroa,inline&view=remarks`);
  const remarks = await collectRemarks({ benchmark, before: ["sroa"], step: "inline", lines: true });
  const messages = page.locator(".remark-message");
  await expect(messages).toHaveText(remarks.map(({ message }) => message));
  await expectAccessible(page);
  await page.getByRole("radio", { name: /Declined/ }).check();
  await page.getByLabel("Filter the remarks").fill("PRINTF");
  const left = remarks.filter(({ kind, message }) => kind === "missed" && message.includes("printf"));
  expect(left.length).toBeGreaterThan(0);
  await expect(messages).toHaveText(left.map(({ message }) => message));
  const { data } = await saved(page.getByRole("button", { name: "CSV" }));
  expect(data.toString().trim().split("\r\n")).toHaveLength(left.length + 1);
});

test("-Oz and -O3 are walked pass by pass, beside the user's steps", async ({ page }) => {
  await open(page, `program=${benchmark}&passes=mem2reg,gvn&view=pipelines`);
  for (const level of ["O3", "Oz"]) {
    const trace = await tracePasses({ benchmark, step: `clang<${level}>` });
    const changes = trace.runs.filter((run) => run.changed);
    await page.getByRole("radio", { name: `-${level}` }).check();
    const list = page.getByRole("listbox", { name: `Passes of -${level}` });
    const chosen = list.getByRole("option", { selected: true });
    await list.press("End");
    await expect(chosen).toHaveAttribute("aria-posinset", String(changes.length));
    await expect(chosen.locator(".mono")).toHaveText(changes.at(-1).pass);
    await expect(chosen.locator(".run-total")).toHaveText(String(changes.at(-1).instructions));

    const sroa = changes.find(({ pass }) => pass === "sroa");
    await list.press("Home");
    for (let row = 0; row < changes.indexOf(sroa); row++) await list.press("ArrowDown");
    const [gone] = /%\S+ = alloca/.exec(trace.code(trace.runs.indexOf(sroa)).before);
    const diff = page.getByRole("region", { name: `sroa on ${sroa.functions}` });
    await expect(diff.locator(".removed").first()).toContainText(gone);
  }
  await expectAccessible(page);
  const first = page.getByRole("listbox", { name: "Your steps" }).getByRole("option").first();
  await expect(first.locator(".run-total")).toHaveText(
    String(await observe(benchmark, ["mem2reg"], "IrInstructionCount")),
  );
  await first.click();
  await expect(page.getByRole("region", { name: "Your step 1, mem2reg" })).toContainText("alloca");
});

test("markup in names stays text, on the page and in saved files", async ({ page }) => {
  const name = "=<img src=x onerror=alert(1)>&amp;";
  const data = `define i32 @"${name}"(i32 %n) {\n"</text><script>":\n  %a = call i32 @g(i32 %n)\n  ret i32 %a\n}
    define i32 @g(i32 %n) {\n  ret i32 %n\n}`;
  await page.goto(`./${writeLink({ program: { name: "<b>.ll", data }, passes: "inline", extras: { view: "flow" } })}`);
  const view = page.getByRole("tabpanel");
  await expect(view.locator(".box text").first()).toHaveText('"</text><script>"');
  await expect(view.getByLabel("Function")).toContainText(name);
  const picture = await saved(view.getByRole("button", { name: "Save as SVG" }).first());
  expect(await textsOf(page, picture.data)).toContain('"</text><script>"');

  for (const id of ["programl", "pipelines", "lines", "walk", "remarks"]) {
    await openView(page, id);
    await expect(view).toContainText(name);
    await expect(view.locator("img:not(.cm-widgetBuffer), script")).toHaveCount(0);
  }
  expect((await saved(view.getByRole("button", { name: "CSV" }))).data.toString()).toContain(`"'${name}"`);
});
