import { explore } from "phasewalk";
import { expect, expectAccessible, instructionCount, open, test } from "../support.ts";

const options = { benchmark: "dijkstra", actions: "sroa,instcombine,simplifycfg,gvn", episodeLength: 4 };
const link = `program=dijkstra&view=states&explore.actions=${options.actions}`;

test("the state graph has the engine's states, and opens them", async ({ page }) => {
  const { graph, best, depths } = await explore({ ...options, graph: true });
  await open(page, `${link}&explore.episodelength=4`);
  await page.getByRole("button", { name: "Explore", exact: true }).click();
  const title = `${graph.nodes.length} states and ${graph.edges.length} edges`;
  await expect(page.getByRole("heading", { name: title, exact: true })).toBeVisible();
  await expect(page.locator(".depth-label span")).toHaveText(depths.map(({ unpruned }) => String(unpruned)));

  const paths = [[]];
  for (const { source, action, target, kind } of graph.edges) {
    if (kind === "unpruned") paths[target] = [...paths[source], action];
  }
  const labelOf = (id: number) => `${graph.nodes[id].cost}: ${paths[id].join(", ") || "the start"}`;
  const states = page.getByRole("group", { name: "States by depth" });
  const drawn = await states
    .locator(".state:not(.others)")
    .evaluateAll((all) => all.map(({ title }) => title.split(";")[0]));
  expect(paths.map((_, id) => labelOf(id))).toEqual(expect.arrayContaining(drawn));
  const others = (await states.locator(".others").allTextContents()).map(Number);
  expect(others.reduce((sum, count) => sum + count)).toBe(graph.nodes.length - drawn.length);
  await expect(states.locator(".edge-labels text")).toHaveText(best.actions.map((name) => new RegExp(`^${name}`)));
  await expect(states.locator(".best").last()).toHaveText(String(best.cost));
  await expectAccessible(page);

  await states.getByRole("button").first().press("ArrowDown");
  const cost = await page.locator(":focus").textContent();
  await page.keyboard.press("Enter");
  await expect(instructionCount(page)).toHaveText(cost);
  await expect(page.locator(":focus")).toHaveAttribute("aria-current", "true");

  await states.locator(".others").last().click();
  const deepest = graph.nodes.filter((_, id) => paths[id].length === 4).map((node) => node.cost);
  const listed = page.getByRole("table", { name: "States at depth 4" }).locator("td:nth-child(2)");
  await expect(listed).toHaveText(deepest.sort((a, b) => a - b).map(String));
});
