// Beat -Oz, the other searches, and Minimise.
import type { Page } from "@playwright/test";
import { minimise, search } from "phasewalk";
import {
  expect,
  expectAccessible,
  expectSteps,
  instructionCount,
  observe,
  open,
  test,
  timeline,
  view,
} from "./support.ts";

const score = (page: Page) => page.getByRole("region", { name: "Score" });
const figures = (page: Page) => view(page).locator(".figures dd");
const bestSteps = (page: Page) => view(page).locator(".step-names code");

test("Beat -Oz makes the engine's best the sequence, and undo brings the user's back", async ({ page }) => {
  const { best, baselines, curve } = await search({
    benchmark: "gcd",
    evaluations: 60,
    start: "sroa",
    form: "any",
    validate: false,
  });
  await open(page, "program=gcd&passes=sroa&auto.evaluations=60");
  await page.getByRole("button", { name: "Beat -Oz" }).click();
  await expectSteps(page, "gcd", best.actions);
  expect(best.cost).toBeLessThanOrEqual(baselines.Oz);
  await expect(figures(page).first()).toHaveText(String(best.cost));
  await expect(view(page)).toContainText(`The dashed line is -Oz, at ${baselines.Oz}.`);
  const chart = view(page).getByRole("img", { name: `From ${curve[0].cost} to ${best.cost} instructions` });
  const { width } = await chart.locator(".u-over").boundingBox();
  await chart.locator(".u-over").hover({ position: { x: width - 1, y: 40 } });
  await expect(chart.locator(".u-value").last()).toHaveText(String(best.cost));
  await expect(page.getByTestId("validation")).toHaveAttribute("data-status", "passed");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Undo" }).click();
  await expectSteps(page, "gcd", ["sroa"]);
});

test("Suggest makes the policy's answer the sequence, and leaves a better one alone", async ({ page }) => {
  const { best } = await search({ benchmark: "qsort", algorithm: "suggest", form: "any", run: false });
  await open(page, "program=qsort&passes=sroa");
  const suggest = score(page).getByRole("button", { name: "Suggest" });
  await suggest.click();
  await expectSteps(page, "qsort", best.actions);
  await expect(figures(page).nth(2)).toHaveText("10");
  await page.reload();
  await expect(figures(page).first()).toHaveText(String(best.cost));

  await open(page, `program=qsort&passes=${best.actions},barrier`);
  await suggest.click();
  await expect(view(page).getByText("Finished.")).toBeVisible();
  await expectSteps(page, "qsort", [...best.actions, "barrier"]);
});

test("Stop keeps the best so far, and an edit made meanwhile is not overwritten", async ({ page }) => {
  const oz = Number(await observe("gcd", [], "IrInstructionCountOz"));
  await open(page, "program=gcd&auto.seconds=500");
  const startAndReachOz = async () => {
    await page.getByRole("button", { name: "Beat -Oz" }).click();
    await expect(score(page)).toContainText("best so far");
    await expect.poll(async () => Number(await figures(page).first().textContent())).toBeLessThanOrEqual(oz);
  };
  const stop = async () => {
    await score(page).getByRole("button", { name: "Stop" }).click();
    await expect(view(page).getByText("Stopped early.")).toBeVisible();
  };
  await startAndReachOz();
  await page.getByLabel("Find a pass").fill("sroa");
  await page.keyboard.press("Enter");
  await stop();
  await expectSteps(page, "gcd", ["sroa"]);

  await startAndReachOz();
  await stop();
  await expect(instructionCount(page)).toHaveText(await figures(page).first().textContent());
  expect(Number(await instructionCount(page).textContent())).toBeLessThanOrEqual(oz);
});

test("greedy, random and tabular Q give what the engine gives, and a link restores their settings", async ({
  page,
}) => {
  const actions = "sroa,gvn,instcombine,simplifycfg,inline";
  await open(page, "program=gcd&view=search");
  await view(page).getByText("Options", { exact: true }).click();
  for (const algorithm of ["greedy", "random", "tabular-q"]) {
    const { best, evaluations } = await search({
      benchmark: "gcd",
      algorithm,
      actions,
      evaluations: 80,
      seed: 7,
      validate: false,
    });
    await view(page).getByRole("radio", { name: algorithm }).check();
    for (const [label, text] of Object.entries({ Actions: actions, Evaluations: "80", Seed: "7" })) {
      await view(page).getByLabel(label, { exact: true }).fill(text);
    }
    await view(page).getByRole("button", { name: "Search" }).click();
    await expect(view(page).getByText("A fresh replay from the start gave the same code.")).toBeVisible();
    await expect(figures(page)).toHaveText([String(best.cost), /./, String(evaluations), /./]);
    await expect(bestSteps(page)).toHaveText(best.actions);
    await view(page).getByRole("button", { name: /^Load/ }).click();
    await expectSteps(page, "gcd", best.actions);
  }
  await view(page).getByRole("button", { name: "See the table" }).click();
  await expect(view(page).getByRole("grid")).toBeVisible();

  await open(page, "program=gcd&view=search&algorithm=Random&random.seed=many");
  await expect(view(page).getByRole("radio", { name: "random" })).toBeChecked();
  await view(page).getByRole("button", { name: "Search" }).click();
  await expect(view(page).getByRole("alert")).toContainText("many");
});

test("a search that cannot finish is warned of before it starts", async ({ page }) => {
  const warning = view(page).getByText("To finish, this would take");
  await open(page, "program=dijkstra&view=explore&explore.actions=all&explore.episodelength=10");
  await expect(warning).toContainText("limit of 20,000 states");
  await view(page).getByLabel("Beam width").fill("2");
  await expect(view(page).locator(".note")).toHaveCount(0);
  await open(page, "program=dijkstra&view=search&auto.evaluations=1000000000");
  await expect(warning).toBeVisible();
  await open(page, "program=dijkstra&view=search&auto.evaluations=1000000000&auto.seconds=5");
  await expect(warning).toHaveCount(0);
});

test("Minimise drops what the engine drops, and says so", async ({ page }) => {
  const sequence = ["mem2reg", "sroa", "lower-expect", "instcombine", "dce", "simplifycfg"];
  const { best } = await minimise({ benchmark: "crc32", sequence });
  expect(best.actions.length).toBeLessThan(sequence.length);
  await open(page, `program=crc32&passes=${sequence}`);
  await page.getByRole("button", { name: "Minimise" }).click();
  await expectSteps(page, "crc32", best.actions);
  await expect(page.getByText(`Dropped ${sequence.length - best.actions.length} of 6 steps.`)).toBeVisible();
  await page.getByRole("button", { name: "Minimise" }).click();
  await expect(page.getByText("Each of these steps is needed.")).toBeVisible();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(timeline(page).locator(".step-name")).toHaveText(sequence);
});
