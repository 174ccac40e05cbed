// The job that the page is for, from the first step to a link that brings the result back.
import type { Page } from "@playwright/test";
import { explore } from "phasewalk";
import {
  editorText,
  expect,
  expectSteps,
  numbersIn,
  observe,
  open,
  openView,
  palette,
  settledAddress,
  test,
  view,
} from "./support.ts";

async function shownIr(page: Page) {
  await openView(page, "ir");
  return editorText(view(page).getByRole("textbox", { name: "IR" }));
}

test("a step, an exploration on two workers, and the best sequence's link in a new context", async ({
  page,
  browser,
}) => {
  await open(page);
  await expectSteps(page, "dijkstra", []);
  await palette(page).getByRole("searchbox").fill("sroa");
  await palette(page)
    .getByRole("button", { name: /^sroa / })
    .click();
  await expectSteps(page, "dijkstra", ["sroa"]);
  await expect(view(page).locator(".removed").first()).toContainText("alloca");

  const actions = "simplifycfg,instcombine,mem2reg";
  const expected = await explore({ benchmark: "dijkstra", actions, episodeLength: 3, workers: 1 });
  await openView(page, "explore");
  await view(page).getByLabel("Actions").fill(actions);
  await view(page).getByLabel("Episode length").fill("3");
  await view(page).getByText("More options").click();
  await view(page).getByLabel("Workers").fill("2");
  await view(page).getByRole("button", { name: "Explore" }).click();
  await expect(view(page).getByText("Finished.")).toBeVisible();
  await expect(view(page).locator(".figures dd").first()).toHaveText(String(expected.states));
  expect(await numbersIn(view(page).getByRole("table", { name: "Edges by depth" }))).toEqual(
    expected.depths.map((d) => [d.unpruned, d.self_pruned, d.cross_pruned, d.back_pruned, d.dropped]),
  );

  await view(page).getByRole("button", { name: "Load" }).first().click();
  await expectSteps(page, "dijkstra", expected.best.actions);
  const ir = await shownIr(page);
  expect(ir).toBe(await observe("dijkstra", expected.best.actions, "NamedIr"));

  const link = await settledAddress(page);
  expect(link).toMatch(/\/some\/where\/#v=1&program=dijkstra&passes=.*&fp=/);
  const other = await browser.newPage();
  await other.goto(link);
  expect(await shownIr(other)).toBe(ir);
  await expect(other.locator(".notices .note")).toHaveCount(0);
  await other.close();
});
