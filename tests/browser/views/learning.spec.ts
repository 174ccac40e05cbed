import { search } from "phasewalk";
import { expect, expectAccessible, instructionCount, open, saved, test } from "../support.ts";

const options = {
  algorithm: "tabular-q",
  benchmark: "gcd",
  episodes: 200,
  logEvery: 50,
  validate: false,
  episodeLength: 3,
  actions: "gvn,sroa,instcombine,simplifycfg",
};
const link = "program=gcd&view=learning&tabular-q.episodes=200&tabular-q.logevery=50";

async function expectHeatMap(page, { table, greedyPath }) {
  const values = table.actions.flatMap((_, row) => greedyPath.map((step) => step.values[row]));
  const grid = page.getByRole("grid");
  await expect(grid.getByRole("gridcell")).toHaveText(
    values.map((value) => value?.toFixed(3).replace("-0.000", "0.000").replace("-", "−") ?? ""),
  );
  for (const [step, { action }] of greedyPath.entries()) {
    await expect(grid.locator(`td.outlined:nth-child(${step + 2})`)).toHaveAccessibleName(new RegExp(`^${action} `));
  }
}

test("a table is learnt as the engine learns it, and is saved, opened and continued", async ({ page }) => {
  const learnt = await search(options);
  await open(page, `${link}&tabular-q.episodelength=3&tabular-q.actions=${options.actions}`);
  await page.getByRole("button", { name: "Learn", exact: true }).click();
  await expectHeatMap(page, learnt);
  const figures = [
    "200",
    String(learnt.table.entries.length),
    learnt.best.reward.toFixed(3),
    learnt.bestSeen.reward.toFixed(3),
  ];
  await expect(page.getByRole("tabpanel").getByRole("definition")).toHaveText(figures);
  const chart = page.getByRole("img", { name: /over 200 episodes/ });
  await chart.locator(".u-over").hover({ position: { x: 2, y: 40 } });
  await expect(chart.locator(".u-value")).toHaveText(["50", learnt.learning[0].reward.toLocaleString("en")]);

  await page.getByLabel("Step", { exact: true }).selectOption("1");
  const firstStep = learnt.table.entries.filter(({ step }) => step === 0).sort((a, b) => b.value - a.value);
  const listed = page.getByRole("table", { name: "The table's entries" }).locator("td:last-child");
  await expect(listed).toHaveText(firstStep.map(({ value }) => value.toFixed(5)));
  await expectAccessible(page);
  await page.getByRole("button", { name: "Load", exact: true }).click();
  await expect(instructionCount(page)).toHaveText(String(learnt.best.cost));
  const { data } = await saved(page.getByRole("button", { name: "Save the table" }));
  expect(JSON.parse(data.toString())).toEqual(learnt.table);

  // The table brings its own actions and length.
  await page.goto("about:blank");
  await open(page, link);
  const upload = (text: string) =>
    page
      .getByLabel("Table to open")
      .setInputFiles({ name: "q.json", mimeType: "application/json", buffer: Buffer.from(text) });
  await upload(`\uFEFF${JSON.stringify(learnt.table, null, 2).replaceAll("\n", "\r\n")}`);
  await expectHeatMap(page, await search({ ...options, table: learnt.table, episodes: 0 }));
  await upload("<img src=x>");
  await expect(page.getByRole("alert")).toContainText("not JSON");
  await page.getByRole("button", { name: "Learn more" }).click();
  await expectHeatMap(page, await search({ ...options, table: learnt.table }));
});
