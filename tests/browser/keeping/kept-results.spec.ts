// Results outlast a change of view, a change of program and a reload.
import type { Page } from "@playwright/test";
import { explore, replayDecisions, search } from "phasewalk";
import { agentEditor, writeAgent } from "../../support/agents.ts";
import { button, drop, irFile, programNames, stored } from "../../support/page.ts";
import {
  editorText,
  expect,
  expectAccessible,
  instructionCount,
  numbersIn,
  observe,
  open,
  openView,
  saved,
  test,
  view,
} from "../support.ts";

// Playwright blocks service workers with a script that throws in an agent's sandbox. So this site just has none.
test.use({ serviceWorkers: "allow" });
test.beforeEach(({ context }) => context.addInitScript("ServiceWorkerContainer.prototype.register = async () => {}"));

const chooseProgram = (page: Page, name: string) => page.getByLabel("Program", { exact: true }).selectOption(name);
const undoNotice = (page: Page) => page.locator(".notices").getByRole("button", { name: "Undo" }).click();
const firstFigure = (page: Page) => view(page).getByRole("definition").first();
const countStored = (page: Page, collection: string) =>
  expect.poll(async () => Object.keys(await stored(page, collection)).length);

const actions = "gvn,sroa,instcombine,simplifycfg";
const learning = { algorithm: "tabular-q", benchmark: "gcd", actions, episodeLength: 3, validate: false };
const learningLink = `program=gcd&view=learning&tabular-q.actions=${actions}&tabular-q.episodelength=3`;

test("undo takes back a decision, and brings back those that another program left behind", async ({ page }) => {
  await open(page, "program=gcd&view=inlining");
  await chooseProgram(page, "hash-table");
  const decided = () => new URLSearchParams(new URL(page.url()).hash).get("inlining.decisions");
  for (const decisions of [[0], [0, 0]]) {
    await expect(view(page).locator(".game[aria-busy=false]")).toContainText(`Decision ${decisions.length} of`);
    await view(page)
      .getByRole("button", { name: /^Keep the call/ })
      .click();
    await expect.poll(decided).toBe(decisions.join());
  }
  await page.keyboard.press("ControlOrMeta+z");
  await expect.poll(decided).toBe("0");
  await expect(page).toHaveURL(/program=hash-table/);
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await chooseProgram(page, "crc32");
  await expect.poll(decided).toBeNull();
  await page.reload();
  await button(page, "Undo").click();
  const { cost } = await replayDecisions({ benchmark: "hash-table", problem: "inlining", decisions: [0, 0] });
  await expect(view(page).locator("output")).toHaveText(`${cost.toLocaleString("en")} bytes`);
});

test("each algorithm keeps its result, with its program and settings", async ({ page, context }) => {
  const settings = { greedy: { actions: "sroa" }, random: { evaluations: 3, seed: 5 } };
  await open(page, "program=gcd&view=search&greedy.actions=sroa&random.evaluations=3&random.seed=5");
  const costs = {};
  for (const [algorithm, options] of Object.entries(settings)) {
    costs[algorithm] = String((await search({ benchmark: "gcd", algorithm, validate: false, ...options })).best.cost);
    await page.getByRole("radio", { name: algorithm }).check();
    await button(page, "Search").click();
    await expect(view(page)).toContainText("Finished.");
  }
  expect(costs.greedy).not.toBe(costs.random);
  await chooseProgram(page, "crc32");
  await expect(view(page)).toContainText("No search yet");
  await countStored(page, "runs").toBe(2);
  await page.reload();
  await chooseProgram(page, "gcd");
  for (const algorithm of Object.keys(settings)) {
    await page.getByRole("radio", { name: algorithm }).check();
    await expect(firstFigure(page)).toHaveText(costs[algorithm]);
  }

  const later = await context.newPage();
  await open(later, "view=kept");
  await expect(programNames(later, "Your results")).toHaveText(["random on gcd", "greedy on gcd"]);
  await expectAccessible(later);
  expect(JSON.parse(String((await saved(button(later, "Export greedy on gcd"))).data)).best.actions).toEqual(["sroa"]);
  await button(later, "Delete random on gcd").click();
  await expect(view(page)).toContainText("No search yet");
  await undoNotice(later);
  await button(later, "random on gcd").click();
  await expect(firstFigure(later)).toHaveText(costs.random);
  await expect(later).toHaveURL(/program=gcd.*random.seed=5/);
});

test("a result brings back the version of the program that it was made on", async ({ page }) => {
  await open(page, "program=gcd&greedy.actions=sroa&algorithm=greedy");
  await drop(page, irFile("a.ll"));
  await expect(instructionCount(page)).toHaveText("1");
  await openView(page, "search");
  await button(page, "Search").click();
  await expect(view(page)).toContainText("Finished.");
  await drop(page, irFile("b.ll"));
  await expect(instructionCount(page)).toHaveText("2");
  await openView(page, "kept");
  await button(page, "greedy on a.ll").click();
  await expect(instructionCount(page)).toHaveText("1");
  await expect(firstFigure(page)).toHaveText("1");
});

test("a Q table outlasts another program, a reload, a later table and another tab's", async ({ page, context }) => {
  const tableOf = async (tab: Page) => JSON.parse(String((await saved(button(tab, "Save the table"))).data));
  const tabs = [page, await context.newPage()];
  const tables = [];
  for (const [index, tab] of tabs.entries()) {
    const episodes = 20 * (index + 1);
    tables.push((await search({ ...learning, episodes })).table);
    await open(tab, `${learningLink}&tabular-q.episodes=${episodes}`);
    await button(tab, "Learn").click();
    await countStored(page, "runs").toBe(index + 1);
  }
  await chooseProgram(page, "crc32");
  await expect(button(page, "Save the table")).toHaveCount(0);
  await chooseProgram(page, "gcd");
  expect([await tableOf(tabs[0]), await tableOf(tabs[1])]).toEqual(tables);
  await tabs[1].reload();
  expect(await tableOf(tabs[1])).toEqual(tables[1]);
  await openView(tabs[1], "kept");
  await programNames(tabs[1], "Your results").last().click();
  expect(await tableOf(tabs[1])).toEqual(tables[0]);
});

test("the best that Q-learning saw can be loaded, a longer episode is learnt, and no guess is shown as a path", async ({
  page,
}) => {
  const { best, bestSeen, table } = await search({ ...learning, episodes: 2, epsilon: 1, seed: 2 });
  expect(bestSeen.cost).toBeLessThan(best.cost);
  await open(page, `${learningLink}&tabular-q.episodes=2&tabular-q.epsilon=1&tabular-q.seed=2`);
  await button(page, "Learn").click();
  await button(page, "Load the best seen").click();
  await expect(instructionCount(page)).toHaveText(String(bestSeen.cost));

  await page.getByLabel("Episode length").fill("4");
  await button(page, "Learn more").click();
  await expect(page.getByLabel("Step", { exact: true }).locator("option")).toHaveText(["All", "1", "2", "3", "4"]);

  await chooseProgram(page, "crc32");
  const buffer = Buffer.from(JSON.stringify(table));
  await page.getByLabel("Table to open").setInputFiles({ name: "q.json", mimeType: "application/json", buffer });
  await expect(view(page)).toContainText("never met the state in which this program starts");
  await expect(page.getByRole("grid")).toHaveCount(0);
  await expect(view(page).getByRole("definition").nth(2)).toHaveText("–");
});

test("the state graph is drawn under any limit of states, and outlasts a reload", async ({ page }) => {
  const { graph } = await explore({ benchmark: "dijkstra", actions, episodeLength: 4, graph: true });
  const title = page.getByRole("heading", { name: `${graph.nodes.length} states and ${graph.edges.length} edges` });
  await open(page, `view=explore&explore.actions=${actions}&explore.episodelength=4&explore.maxstates=50000`);
  await button(page, "Explore").click();
  await expect(view(page)).toContainText("Finished.");
  await openView(page, "states");
  await expect(title).toBeVisible();
  const states = page.getByRole("group", { name: "States by depth" });
  const drawn = await states.innerHTML();
  await countStored(page, "runs").toBe(1);
  await page.reload();
  await expect(title).toBeVisible();
  await expect.poll(() => states.innerHTML()).toBe(drawn);
});

test("two of one's own agents are ranked together, and the scoreboard outlasts a reload", async ({ page }) => {
  await open(page, "program=gcd&view=agent&scoreboard.seconds=0.05&scoreboard.programs=2");
  const agents = { "random.mjs": ["sroa"], "greedy.mjs": ["sroa", "simplifycfg"] };
  for (const [name, steps] of Object.entries(agents)) {
    await openView(page, "agent");
    await page.getByLabel("Agent", { exact: true }).selectOption(name);
    await writeAgent(page, `import { runAgent } from "phasewalk/agent";\nrunAgent(() => ${JSON.stringify(steps)});`);
    await openView(page, "scoreboard");
    await button(page, "Run").click();
    await expect(page.getByTestId("agent-status")).toHaveText("Finished.");
  }
  await page.reload();
  const own = page.getByRole("table", { name: "Standings" }).getByText("(yours)");
  await expect(own).toHaveText(["greedy.mjs (yours)", "random.mjs (yours)"]);
  const table = page.getByRole("table", { name: "Each program" });
  const [name] = await table.getByRole("rowheader").allTextContents();
  const costs = [agents["greedy.mjs"], agents["random.mjs"]].map((steps) => observe(name, steps, "IrInstructionCount"));
  expect((await numbersIn(table))[0].slice(1, 3)).toEqual(await Promise.all(costs));
  await expectAccessible(page, ".views");

  await button(page, "Delete the scores of greedy.mjs").click();
  await expect(own).toHaveText(["random.mjs (yours)"]);
  await undoNotice(page);
  await expect(own).toHaveCount(2);
});

test("an agent's failure stays with its file, and deleting its code can be undone", async ({ page }) => {
  await open(page, "program=gcd&view=agent");
  await writeAgent(page, "null.x;");
  await button(page, "Run").click();
  await expect(page.getByRole("alert")).toContainText("TypeError");
  await page.getByLabel("Agent", { exact: true }).selectOption("greedy.mjs");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(page.getByTestId("agent-status")).toBeEmpty();

  await page.getByLabel("Agent", { exact: true }).selectOption("random.mjs");
  await button(page, "Go back to the template").click();
  await expect(agentEditor(page)).toContainText("runAgent");
  await undoNotice(page);
  await expect.poll(() => editorText(agentEditor(page))).toBe("null.x;");
});

test("a new policy leaves the old one, and the chosen one still advises after a reload", async ({ page }) => {
  await open(page, "program=hash-table&view=policies&train-on=open");
  const policies = page.getByLabel("Your policies").locator("option");
  for (const [index, name] of ["Train", "Train a new one"].entries()) {
    await button(page, name).click();
    await countStored(page, "policies").toBe(index + 1);
    await button(page, "Stop").dblclick();
    await expect(policies).toHaveCount(index + 1);
  }
  await button(page, "Delete this policy").click();
  await expect(policies).toHaveCount(1);
  await undoNotice(page);
  await expect(policies).toHaveCount(2);
  await page.getByLabel("Your policies").selectOption({ index: 1 });
  const { data } = await saved(button(page, "Save policy"));

  await button(page, "Play with it").click();
  await page.reload();
  await expect(page.getByLabel("Policy", { exact: true })).toHaveValue("own");
  await openView(page, "policies");
  await expect(view(page).getByRole("heading", { name: "Behavioural cloning" })).toBeVisible();
  expect((await saved(button(page, "Save policy"))).data).toEqual(data);
});
