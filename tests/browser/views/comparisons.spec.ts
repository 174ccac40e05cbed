// The views that score many sequences: two sequences, all programs, and pass pairs.
import Papa from "papaparse";
import { catalog, evaluateAll } from "phasewalk";
import { expect, expectAccessible, instructionCount, open, saved, test } from "../support.ts";

const benchmark = "gcd";
const score = (sequences: string[][], name = benchmark) => evaluateAll({ benchmark: name, sequences });
const costs = async (sequences: string[][], name = benchmark) => (await score(sequences, name)).map(({ cost }) => cost);
const signed = (change: number) => `${change < 0 ? "−" : change > 0 ? "+" : ""}${Math.abs(change)}`;

async function savedRows(page) {
  const { data } = await saved(page.getByRole("button", { name: "CSV" }));
  return Papa.parse(data.toString().trim(), { header: true, dynamicTyping: true }).data;
}

test("two sequences are compared step by step", async ({ page }) => {
  await open(page, `program=${benchmark}&passes=sroa,simplifycfg&view=compare`);
  const [start, one, two, Oz, other] = await costs([[], ["sroa"], ["sroa", "simplifycfg"], ["default<Oz>"], ["gvn"]]);
  const figures = page.getByRole("tabpanel").getByRole("definition");
  await expect(figures).toContainText([String(two), String(Oz), "than -Oz"]);
  await expectAccessible(page);

  const field = page.getByLabel("The other sequence");
  await field.fill("no-such-pass");
  await field.press("Enter");
  await expect(page.getByRole("alert")).toContainText("no-such-pass");
  await field.fill("opt -GVN");
  await field.press("Enter");
  await expect(figures.nth(1)).toHaveText(String(other));
  expect((await savedRows(page)).map(Object.values)).toEqual([
    [0, null, start, null, start],
    [1, "sroa", one, "gvn", other],
    [2, "simplifycfg", two, null, null],
  ]);
  await page.getByRole("radio", { name: "Code", exact: true }).check();
  await expect(page.locator(".diff-cell.removed").first()).toContainText("alloca");
});

test("a sequence is scored on every bundled program", async ({ page }) => {
  await open(page, `program=${benchmark}&passes=sroa,simplifycfg&view=suite&against=mem2reg`);
  const expected = [];
  for (const { name } of catalog.benchmarks) {
    expected.push([name, ...(await costs([[], ["sroa", "simplifycfg"], ["mem2reg"]], name))]);
  }
  const rows = await savedRows(page);
  expect(rows.map((row) => [row.program, row.start_cost, row.your_cost, row.other_cost])).toEqual(expected);
  const table = page.getByRole("table", { name: "Each bundled program" });
  await expect(table.locator("td:nth-child(3)")).toHaveText(expected.map((row) => row[2].toLocaleString("en")));
  const mean = expected.reduce((product, [, , own, other]) => product * (own / other), 1) ** (1 / expected.length);
  await expect(page.getByRole("tabpanel")).toContainText(`${(100 * (1 - mean)).toFixed(1)}% smaller than the other`);
  await expectAccessible(page);
});

test("the pair matrix says what the engine gives in each order", async ({ page }) => {
  await open(page, `program=${benchmark}&passes=early-cse&view=pairs`);
  await expect(page.getByRole("button", { name: "CSV" })).toBeVisible();
  const grid = page.getByRole("grid");
  const names = await grid.getByRole("rowheader").allTextContents();
  expect(names.length).toBeGreaterThan(5);
  const pairs = names.flatMap((first) => names.map((second) => [first, second]));
  const forward = await score(pairs.map((pair) => ["early-cse", ...pair]));
  const backward = await score(pairs.map((pair) => ["early-cse", ...pair.toReversed()]));
  const expected = pairs.map(([first, second], at) => {
    if (first === second) return "";
    if (forward[at].fingerprint === backward[at].fingerprint) return "=";
    return forward[at].cost === backward[at].cost ? "≠" : signed(forward[at].cost - backward[at].cost);
  });
  await expect(grid.getByRole("gridcell")).toHaveText(expected);

  await page.getByRole("radio", { name: "Enabling" }).check();
  const woken = grid.locator("td.outlined").first();
  const [, first, second] = /^After (\S+), (\S+) gives/.exec(await woken.getAttribute("title"));
  const [now, alone, afterFirst, afterBoth] = await score(
    [[], [second], [first], [first, second]].map((steps) => ["early-cse", ...steps]),
  );
  expect(alone.fingerprint).toBe(now.fingerprint);
  expect(afterBoth.fingerprint).not.toBe(afterFirst.fingerprint);
  await expect(woken).toHaveText(signed(afterBoth.cost - afterFirst.cost));

  await page.getByRole("radio", { name: "Order" }).check();
  await grid.getByRole("gridcell").first().press("ArrowRight");
  await page.keyboard.press("Enter");
  const orders = page.getByRole("table", { name: "Both orders" });
  await expect(orders.locator("td:nth-child(3)")).toHaveText([forward[1].cost, backward[1].cost].map(String));
  await expectAccessible(page);
  await orders.getByRole("button").last().click();
  await expect(instructionCount(page)).toHaveText(String(backward[1].cost));
});
