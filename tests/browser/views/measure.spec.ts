// The views of code and of numbers, each held against the engine.
import { catalog } from "phasewalk";
import { editorText, expect, numbersIn, observe, open, openView, saved, test, view } from "../support.ts";

const steps = ["sroa", "instcombine", "simplifycfg"];
const along = (name: string) =>
  Promise.all([0, 1, 2, 3].map((length) => observe("crc32", steps.slice(0, length), name)));

test("the diff's lines are those of the two states, in IR and in assembly", async ({ page }) => {
  await page.setViewportSize({ width: 1440, height: 6000 });
  await open(page, `program=crc32&passes=${steps}`);
  const squeeze = (text: string) => text.replace(/\s+/g, " ").trim();

  async function expectLines(kind: string, text: unknown) {
    const lines = String(text).split("\n");
    await expect(async () => {
      const cells = await view(page)
        .locator(`.diff-cell.${kind}`)
        .evaluateAll((all) => all.map((cell) => [cell.firstChild.textContent, cell.lastChild.textContent]));
      expect(cells.length).toBeGreaterThan(0);
      for (const [number, code] of cells) expect(squeeze(code)).toBe(squeeze(lines[Number(number) - 1]));
    }).toPass({ timeout: 60_000 });
  }

  const ir = await along("NamedIr");
  await expectLines("removed", ir[2]);
  await expectLines("added", ir[3]);
  await expect(view(page).getByText(/functions? changed/)).toBeVisible();
  const folds = view(page).getByRole("button", { name: /unchanged lines/ });
  const folded = await folds.count();
  await folds.first().click();
  await expect(folds).toHaveCount(folded - 1);

  await view(page).getByLabel("Against").selectOption("the start");
  await view(page).getByRole("radio", { name: "Inline" }).click();
  await expectLines("removed", ir[0]);
  await expect(view(page).locator(".diff-cell + .diff-cell")).toHaveCount(0);

  await view(page).getByRole("radio", { name: "Assembly" }).click();
  const assembly = await along("asm");
  await expectLines("removed", assembly[0]);
  await expectLines("added", assembly[3]);
  await openView(page, "ir");
  expect(await editorText(view(page).getByRole("textbox", { name: "Assembly" }))).toBe(assembly[3]);
});

test("a long diff goes on to its last line", async ({ page }) => {
  await open(page, "program=json&passes=sroa");
  const list = view(page).getByRole("region", { name: "Difference" });
  await expect(view(page).getByText(/functions changed/)).toBeVisible();
  await expect(async () => {
    await list.evaluate((element) => element.scrollTo(0, element.scrollHeight));
    await expect(list.locator("> div").last().locator("> div").last().locator("> *").last()).toBeInViewport({
      timeout: 500,
    });
  }).toPass({ timeout: 60_000 });
  await expect(list.locator("> div > div").first()).toBeEmpty();
});

test("costs, features and their heat map are the engine's", async ({ page }) => {
  await open(page, `program=crc32&passes=${steps}&view=cost`);
  const costs = view(page).getByRole("table", { name: "Cost and reward" });
  await expect(costs).toBeVisible();
  expect((await numbersIn(costs)).map(([cost]) => cost)).toEqual(await along("IrInstructionCount"));

  await openView(page, "features");
  for (const [set, features] of [
    ["Autophase", catalog.autophaseFeatures],
    ["InstCount", catalog.instCountFeatures],
  ] as const) {
    const vectors = await along(set);
    await view(page).getByRole("radio", { name: set }).click();
    await view(page).getByRole("radio", { name: "This step" }).click();
    const table = view(page).getByRole("table", { name: `${set} features` });
    await expect(table.locator("td:last-child")).toHaveText(features.map(({ description }) => description));
    expect((await numbersIn(table)).map(([value, change]) => [value, change])).toEqual(
      features.map((_, at) => [vectors[3][at], vectors[3][at] - vectors[2][at]]),
    );

    await view(page).getByRole("radio", { name: "Heat map" }).click();
    const map = view(page).getByRole("table", { name: `${set} over the steps` });
    await expect(map).toBeVisible();
    expect(await numbersIn(map)).toEqual(features.map((_, at) => vectors.map((vector) => vector[at])));

    const { data } = await saved(view(page).getByRole("button", { name: "CSV" }));
    expect(String(data).split("\r\n")[2]).toBe(`1,sroa,${vectors[1]}`);
  }
});

test("every observation is shown, and downloads are whole", async ({ page }) => {
  await open(page, "program=crc32&passes=sroa&view=observations");
  const choose = (name: string) => view(page).getByRole("combobox", { name: "Observation" }).selectOption(name);
  for (const { name } of catalog.observations) {
    await choose(name);
    if (name === "BitcodeFile") await expect(view(page).getByRole("alert")).toContainText("Node");
    else await expect(view(page).getByRole("textbox", { name, exact: true })).toHaveText(/\S/);
  }
  const download = async (name: string) => {
    await choose(name);
    return (await saved(view(page).getByRole("button", { name: "Download" }))).data;
  };
  expect(await download("Bitcode")).toEqual(Buffer.from(await observe("crc32", ["sroa"], "Bitcode")));
  expect(JSON.parse(await download("InstCountDict"))).toEqual(await observe("crc32", ["sroa"], "InstCountDict"));
});
