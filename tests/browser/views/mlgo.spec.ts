// Playing the MLGO problems, training their policies and the encoder's view, each held against the engine.
import type { Page } from "@playwright/test";
import { evaluateEncoder, evaluatePolicy, type ProblemName, replayDecisions, traceDecisions } from "phasewalk";
import { editorText, expect, expectAccessible, numbersIn, open, openView, saved, test, view } from "../support.ts";

const replay = (benchmark: string, problem: ProblemName, decisions: number[]) =>
  replayDecisions({ benchmark, problem, decisions, scene: true, assembly: true });
const button = (page: Page, name: string | RegExp) => view(page).getByRole("button", { name, exact: true });
const listed = (page: Page) => view(page).getByRole("listbox", { name: "Decisions" }).getByRole("option");

async function expectCost(page: Page, cost: number) {
  await expect(view(page).locator(".game[aria-busy=false]")).toBeVisible();
  const shown = async () => Number((await view(page).locator("output").innerText()).replace(/[^\d.]/g, ""));
  await expect.poll(shown).toBeCloseTo(cost, 1);
}

test("inlining is played, undone and shared by link", async ({ page }) => {
  const [before, after] = [await replay("hash-table", "inlining", [1]), await replay("hash-table", "inlining", [1, 1])];
  await open(page, "program=hash-table&view=inlining");
  await expect(listed(page)).toHaveCount(before.path.length);
  await listed(page).nth(1).click();
  await expect(view(page).getByRole("heading", { name: /Inline allocate_slots into grow/ })).toBeVisible();
  await expect(button(page, /^Keep the call/)).toContainText("heuristic");
  await expect(button(page, /^Inline/)).toContainText(`${after.cost} bytes`);
  await expect(view(page).locator(".box")).toHaveCount(before.scene.graph.functions.length);
  await expect(view(page).locator(".marked-warning")).toContainText("@allocate_slots");
  await view(page).getByRole("radio", { name: "Features" }).check();
  const features = view(page).getByRole("table", { name: "Features" });
  expect((await numbersIn(features)).flat()).toEqual(Object.values(before.next.features));
  await expectAccessible(page, ".views");

  await button(page, /^Inline/).click();
  await expectCost(page, after.cost);
  await expect(page).toHaveURL(/&inlining.decisions=1,1&/);
  await expect(page).toHaveURL(new RegExp(`&inlining.fp=${after.fingerprint.slice(0, 8)}&`));
  const link = page.url();
  await button(page, "Undo").click();
  await expectCost(page, before.cost);

  await page.goto("about:blank");
  await page.goto(link);
  await expectCost(page, after.cost);
  await expect(view(page)).not.toContainText("different code");
  await page.getByLabel("Program", { exact: true }).selectOption("crc32");
  await expectCost(page, (await replay("crc32", "inlining", [])).cost);
  await button(page, "Let the policy play on").click();
  const { decisions, cost } = await traceDecisions({ benchmark: "crc32", problem: "inlining", policy: "bundled" });
  await expect(page).toHaveURL(new RegExp(`inlining.decisions=${decisions.map(({ action }) => action)}&`));
  await expectCost(page, cost);

  await page.goto("about:blank");
  await page.goto(link.replace("decisions=1,1", "decisions=1,0"));
  await expect(view(page)).toContainText("different code than its maker saw");
});

test("a link's bad decisions are named, and can be left behind", async ({ page }) => {
  await open(page, "program=gcd&view=inlining&inlining.decisions=yes");
  await expect(view(page).getByRole("alert")).toContainText("cannot be read");
  await open(page, "program=json&view=eviction&regalloc.decisions=31");
  const refusal = await replay("json", "regalloc", [31]).catch((error) => error.message);
  await expect(view(page).getByRole("alert")).toHaveText(refusal);
  await button(page, "Start again").click();
  await expectCost(page, (await replay("json", "regalloc", [])).cost);
});

test("an eviction shows its ranges and spills, and solves its lesson", async ({ page }) => {
  const taken = [32, 11, 32];
  const [asked, after] = [await replay("json", "regalloc", taken), await replay("json", "regalloc", [...taken, 32])];
  const { range, candidates } = asked.scene;
  await open(page, "lesson=be-the-allocator");
  await listed(page).nth(taken.length).click();
  await expect(view(page).getByRole("heading", { name: `shall ${range.name} take` })).toBeVisible();
  const table = view(page).getByRole("table", { name: "Candidates" });
  await expect(table.getByRole("button")).toHaveText(["Nothing", ...candidates.map(({ register }) => register)]);
  const ranges = [range, ...candidates.flatMap(({ evicts }) => evicts)];
  await expect(table.locator(".segment")).toHaveCount(ranges.flatMap(({ segments }) => segments).length);
  await expect(table.locator("data")).toHaveCount(asked.next.legal.length);
  await expect(table.locator("data").first()).toHaveAttribute("value", String(after.cost));
  await expectAccessible(page, ".views");

  const classroom = page.getByRole("region", { name: "Classroom" });
  await expect(classroom).not.toContainText("Solved!");
  await button(page, "Evict nothing").click();
  await expectCost(page, after.cost);
  await expect(classroom).toContainText("Solved!");
  const lines = after.assembly[after.next.key];
  const count = (text: string, word: RegExp) => text.match(word)?.length;
  const assembly = await editorText(view(page).getByRole("textbox", { name: "Assembly" }));
  expect(count(assembly, /Spill$/gm)).toBe(lines.filter(({ mark }) => mark === "spill").length);
  await expect(view(page).locator(".marked-bad").first()).toContainText("Spill");
});

test("every decision of Eviction's suggested example matters, and a tie elsewhere is called one", async ({ page }) => {
  await open(page, "program=hash-table&view=eviction");
  await expect(view(page)).toContainText("Every answer to this question ends in the same score.");

  await open(page, "program=gcd&view=eviction");
  await view(page)
    .getByRole("button", { name: /^Open / })
    .click();
  await expect(listed(page).first()).toBeVisible();
  const example = await page.getByLabel("Program", { exact: true }).inputValue();
  const { path, cost } = await replay(example, "regalloc", []);
  await expect(listed(page)).toHaveCount(path.length);
  for (const index of path.keys()) {
    const before = path.slice(0, index).map(({ action }) => action);
    const { legal } = (await replay(example, "regalloc", before)).next;
    const ends = await Promise.all(legal.map((action) => replay(example, "regalloc", [...before, action])));
    expect(Math.max(...ends.map((end) => Math.abs(end.cost - cost)))).toBeGreaterThan(0.05);
  }
  await expect(view(page).locator("data")).toHaveCount((await replay(example, "regalloc", [])).next.legal.length);
  await expect(view(page)).not.toContainText("Every answer");
});

test("a policy is trained, stopped, resumed, saved and opened", async ({ page }) => {
  await open(page, "program=hash-table&view=policies&train-on=open");
  const figure = (name: string) => view(page).locator(".figures div", { hasText: name }).locator("dd");
  const compilations = async () => Number((await figure("Compilations").innerText()).replace(",", ""));
  await button(page, "Train").click();
  await expect(figure("Best policy")).toContainText("smaller");
  await button(page, "Stop").click();
  await expect(button(page, "Resume")).toBeEnabled();
  const before = await compilations();
  await button(page, "Resume").click();
  await expect.poll(compilations).toBeGreaterThan(before + 3);
  await button(page, "Stop").click();
  await expect(button(page, "Resume")).toBeEnabled();
  await expectAccessible(page, ".views");

  const { name, data: buffer } = await saved(button(page, "Save policy"));
  const policy = buffer.toString();
  const { cost, default_cost } = await evaluatePolicy({ benchmark: "hash-table", problem: "inlining", policy });
  expect(cost).toBeLessThan(default_cost);
  await expect(view(page).getByRole("table", { name: "Each program" })).toContainText(`${cost} bytes`);

  await view(page).getByRole("radio", { name: "Eviction" }).check();
  await view(page).getByLabel("Policy file").setInputFiles({ name, mimeType: "text/plain", buffer });
  await expect(view(page).getByRole("alert")).toContainText("inlining");
  await expect(button(page, "Resume")).toBeDisabled();
  await view(page).getByRole("radio", { name: "Inlining" }).check();
  await view(page).getByLabel("Policy file").setInputFiles({ name, mimeType: "text/plain", buffer });
  await expect(view(page)).toContainText("Your policy is loaded");

  await page.reload();
  await button(page, "Play with it").click();
  await button(page, "Let the policy play on").click();
  await expectCost(page, cost);
});

test("the encoder's library loads only for its view, which scores and maps the program", async ({ page, context }) => {
  const requests: string[] = [];
  context.on("request", (request) => requests.push(request.url()));
  const library = () => requests.filter((url) => /encoder-worker|tfjs|safetensors/.test(url));
  await open(page, "program=qsort&view=eviction");
  await expect(listed(page).first()).toBeVisible();
  expect(library()).toEqual([]);

  await openView(page, "encoder");
  const scores = await evaluateEncoder([
    await traceDecisions({ benchmark: "qsort", problem: "regalloc", useDefs: true }),
  ]);
  const heads = view(page).getByRole("table", { name: "Heads" });
  await expect(heads).toBeVisible();
  expect(library()).toHaveLength(3);
  const { total: _, ...losses } = scores.losses;
  const shown = (await numbersIn(heads)).map(([, loss]) => loss);
  expect(shown).toEqual(Object.values(losses).map((loss) => expect.closeTo(loss, 2)));
  await expectAccessible(page, ".views");

  const dot = view(page).locator(".encoding-map path").last();
  const [decision] = /Decision \d+/.exec(await dot.textContent());
  await dot.click();
  await expect(view(page).getByRole("heading", { name: `${decision} of` })).toBeVisible();
});
