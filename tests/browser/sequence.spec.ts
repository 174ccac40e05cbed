// The score, the timeline and the palette.
import { catalog, evaluateAll, make } from "phasewalk";
import { expect, expectSteps, observe, open, openView, palette, test, timeline, view } from "./support.ts";

const three = ["sroa", "instcombine", "simplifycfg"];
const count = async (steps: string[]) => Number(await observe("crc32", steps, "IrInstructionCount"));
const signed = (change: number) => (change < 0 ? `−${-change}` : change > 0 ? `+${change}` : "±0");

test("the score and each step's change are the engine's", async ({ page }) => {
  await open(page, "program=crc32&passes=sroa,lower-expect,instcombine");
  for (const level of ["O0", "O3", "Oz"]) {
    const cost = await observe("crc32", [], `IrInstructionCount${level}`);
    await expect(page.getByTestId(`cost-${level}`)).toHaveText(cost.toLocaleString("en"));
  }
  const [start, first, second] = [await count([]), await count(["sroa"]), await count(["sroa", "instcombine"])];
  await expect(timeline(page).locator(".step-effect")).toHaveText([
    String(start),
    signed(first - start),
    "no-op",
    signed(second - first),
  ]);
  const env = await make("llvm-ic-v0", { benchmark: "crc32" });
  await env.reset();
  const { reward } = await env.multistep(["sroa", "instcombine"]);
  expect(Number(await page.getByTestId("reward").textContent())).toBeCloseTo(reward, 2);

  await page.getByRole("radio", { name: "Smaller code" }).click();
  const bytes = await observe(
    { benchmark: "crc32", minsize: true },
    ["sroa", "instcombine"],
    catalog.rewards.find(({ name }) => name === "CodeSizeOz").cost,
  );
  await expect(page.locator(".score-cost")).toHaveText(String(bytes));
});

test("steps are selected, inserted, disabled, dragged and removed, and all of it is undone", async ({ page }) => {
  await open(page, `program=crc32&passes=${three}`);
  const step = (name: string) => timeline(page).getByRole("button", { name: new RegExp(`^\\d+ ${name} `) });
  await step("sroa").click();
  await expectSteps(page, "crc32", three, ["sroa"]);

  await palette(page).getByRole("searchbox").fill("-GVN");
  await page.keyboard.press("Enter");
  const four = ["sroa", "gvn", "instcombine", "simplifycfg"];
  await expectSteps(page, "crc32", four, ["sroa", "gvn"]);

  await step("sroa").hover();
  await page.getByRole("button", { name: "Disable step 1" }).click();
  await expectSteps(page, "crc32", four, ["gvn"]);

  await step("simplifycfg").dragTo(step("sroa"));
  await expectSteps(page, "crc32", ["simplifycfg", "sroa", "gvn", "instcombine"], ["simplifycfg"]);

  await step("simplifycfg").hover();
  await page.getByRole("button", { name: "Remove step 1" }).click();
  await expectSteps(page, "crc32", ["sroa", "gvn", "instcombine"], []);

  for (let edits = 0; edits < 4; edits++) await page.getByRole("button", { name: "Undo" }).click();
  await expectSteps(page, "crc32", three, ["sroa"]);
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
  await page.getByRole("button", { name: "Redo" }).click();
  await expectSteps(page, "crc32", four, ["sroa", "gvn"]);
});

test("the keyboard alone builds and edits a sequence, and moves among the views", async ({ page }) => {
  await open(page, "program=crc32");
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const tabTo = async (selector: string) => {
    for (let presses = 0; presses < 20 && !(await page.locator(`${selector}:focus`).count()); presses++)
      await press("Tab");
    await expect(page.locator(`${selector}:focus`)).toHaveCount(1);
  };
  await press("/");
  for (const name of three) await page.keyboard.type(`${name}\n`);
  await expectSteps(page, "crc32", three);

  await tabTo(".step-main");
  await press("Alt+ArrowUp", "Alt+ArrowUp");
  await expectSteps(page, "crc32", ["simplifycfg", "sroa", "instcombine"], ["simplifycfg"]);
  await press("ArrowDown", "d", "End");
  await expectSteps(page, "crc32", ["simplifycfg", "sroa", "instcombine"], ["simplifycfg", "instcombine"]);
  await press("Delete", "Delete");
  await expectSteps(page, "crc32", ["simplifycfg"]);
  await press("Control+z", "Control+z", "Control+Shift+z");
  await expectSteps(page, "crc32", ["simplifycfg", "sroa"], ["simplifycfg"]);

  await tabTo('[role="tab"]');
  await press("ArrowRight");
  await expect(view(page)).toHaveAccessibleName("Search: Best sequence");
});

test("the sequence is edited as text, and a mistake loses nothing", async ({ page }) => {
  await open(page, "program=crc32&passes=sroa");
  await page.getByRole("button", { name: "Edit as text" }).click();
  const text = page.getByLabel("Steps as text");
  await text.fill("sroa instcombin");
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(page.getByRole("alert")).toContainText("instcombine");
  await expect(text).toHaveValue("sroa instcombin");

  await text.fill("dce ".repeat(2001));
  await page.getByRole("button", { name: "Apply" }).click();
  await expect(page.getByRole("alert")).toContainText("at most 2000 steps");

  await text.fill("opt -passes='mem2reg,default<Oz>' in.bc -o out.bc\r\n");
  await page.keyboard.press("Control+Enter");
  await expectSteps(page, "crc32", ["mem2reg", "default<Oz>"]);
});

test("a pass that aborts is named and passed over", async ({ page }) => {
  await open(page, "program=crc32&passes=sroa,trigger-crash-module,instcombine");
  await expect(timeline(page).getByRole("alert")).toContainText("trigger-crash-module aborted");
  await expectSteps(page, "crc32", ["sroa", "trigger-crash-module", "instcombine"], ["sroa", "instcombine"]);
});

test("branches that were tried stay in reach", async ({ page }) => {
  await open(page, `program=crc32&passes=${three}&step=1`);
  await page.getByRole("button", { name: "Edit as text" }).click();
  await page.getByLabel("Steps as text").fill("sroa gvn");
  await page.getByRole("button", { name: "Apply" }).click();
  await openView(page, "branches");
  await expect(view(page).locator(".branch")).toHaveText([
    `sroa ${await count(["sroa"])}`,
    `instcombine → simplifycfg ${await count(three)}`,
    `gvn you are here ${await count(["sroa", "gvn"])}`,
  ]);
  await view(page)
    .getByRole("button", { name: /^instcombine/ })
    .click();
  await expectSteps(page, "crc32", three);
});

test("the palette shows what each pass would do now, best first, with no-ops folded", async ({ page }) => {
  await open(page, "program=crc32&passes=sroa");
  const sequences = [["sroa"], ...catalog.actions.map(({ name }) => ["sroa", name])];
  const [now, ...results] = await evaluateAll({ benchmark: "crc32", sequences });
  const acting = catalog.actions
    .map((action, index) => ({ ...action, ...results[index] }))
    .filter(({ fingerprint }) => fingerprint !== now.fingerprint)
    .sort((a, b) => a.changesMeaning - b.changesMeaning || (a.cost ?? 1e9) - (b.cost ?? 1e9));
  const rows = palette(page).locator(".pass");
  await expect(rows).toHaveCount(acting.length);
  await expect(rows).toContainText(
    acting.map(
      ({ name, cost, error, description }) => `${name} ${error ? "fails" : signed(cost - now.cost)} ${description}`,
    ),
  );
  await palette(page)
    .getByRole("button", { name: /No effect here/ })
    .click();
  await expect(rows).toHaveCount(catalog.actions.length);

  await palette(page).getByRole("radio", { name: "By kind" }).click();
  await expect(palette(page).getByRole("heading", { level: 3 })).toHaveText(
    [...new Set(acting.map((a) => a.group))].sort(),
  );
});
