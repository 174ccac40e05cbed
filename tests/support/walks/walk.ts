// A seeded random walk through the page. After each action, the page must show what the model expects, and the browser
// must hold all that the user has made. At the end, undo must lead back through all of it.
import { type Browser, expect, type Page } from "@playwright/test";
import { editor, fileTabs, stored } from "../page.ts";
import { actions, type Scene } from "./actions.ts";
import { Model, marksIn, Tab, workInLink } from "./model.ts";

const actionsInWalk = 200;
/** It only catches hangs. */
const patience = { timeout: 60_000, intervals: [20, 50, 100, 250] };

function seededNumbers(seed: number): Scene["below"] {
  let state = Math.imul(seed, 0x9e3779b9) >>> 0;
  return (bound) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

async function chooseAction(scene: Scene): Promise<string> {
  const tickets = Object.entries(actions).flatMap(([name, { weight }]) => Array(weight).fill(name));
  for (;;) {
    const name = tickets[scene.below(tickets.length)];
    if ((await actions[name].isPossible?.(scene)) ?? true) return name;
  }
}

/** The steps, and whether undo and redo are on offer. */
function sequenceCard(page: Page) {
  return page.evaluate(() => ({
    steps: [...document.querySelectorAll(".timeline .step-name")].map(
      (name) => (name.closest(".disabled") ? "#" : "") + name.textContent,
    ),
    canUndo: !!document.querySelector(".sequence [aria-label=Undo]:enabled"),
    canRedo: !!document.querySelector(".sequence [aria-label=Redo]:enabled"),
    isLoaded: !!document.querySelector("[data-testid=instruction-count]")?.textContent,
  }));
}

async function expectShown({ page, work, past, future }: Tab) {
  await expect.poll(() => workInLink(page.url()), patience).toEqual(work);
  const card = { steps: work.steps, canUndo: past.length > 0, canRedo: future.length > 0, isLoaded: true };
  await expect.poll(() => sequenceCard(page), patience).toEqual(card);
  if (work.files.length === 0 || !(await editor(page).isVisible())) return;
  await expect(fileTabs(page)).toHaveText(work.files.map(({ name }) => name));
  const name = await fileTabs(page).and(page.locator("[aria-pressed=true]")).textContent();
  const lines = work.files.find((file) => file.name === name).data.split("\n");
  await expect(editor(page).locator(".cm-line")).toHaveText(lines);
}

async function missingFromStorage({ tabs: [{ page }], owed, setAside, seeds }: Model): Promise<string[]> {
  const [listings, sources] = [await stored(page, "programs"), await stored(page, "sources")];
  const [results, runs] = [await stored(page, "results"), await stored(page, "runs")];
  const marksOf = (keys: string[]) => marksIn(keys.map((key) => sources[key]));
  const listed = marksOf(Object.keys(listings).filter((key) => !listings[key].isEarlier));
  const anywhere = marksOf(Object.keys(listings));
  const keptSeeds = Object.keys(results).map((key) => runs[key]?.options.seed);
  return [
    ...[...owed].filter((mark) => !listed.includes(mark)),
    ...setAside.filter((mark) => !anywhere.includes(mark)),
    ...seeds.filter((seed) => !keptSeeds.includes(seed)).map((seed) => `the search with seed ${seed}`),
  ];
}

/** It rejects at the first thing that is lost or wrong, and names the actions that led there. */
export async function takeWalk(browser: Browser, site: string, seed: number): Promise<void> {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    serviceWorkers: "block",
    permissions: ["clipboard-read", "clipboard-write"],
  });
  context.setDefaultTimeout(patience.timeout);
  const errors: string[] = [];
  context.on("weberror", (error) => errors.push(error.error().message));
  const [model, below] = [new Model(), seededNumbers(seed)];
  const taken: string[] = [];
  const sceneOf = (): Scene => ({ model, tab: model.tabs[0], page: model.tabs[0].page, site, below });
  async function take(name: string) {
    taken.push(name);
    model.setAside = [];
    await actions[name].take(sceneOf());
    await expectShown(model.tabs[0]);
    await expect.poll(() => missingFromStorage(model), patience).toEqual([]);
    expect(errors).toEqual([]);
  }
  try {
    model.tabs = [new Tab(await context.newPage(), workInLink("#program=gcd"))];
    await model.tabs[0].page.goto(`${site}#v=1&program=gcd`);
    await expectShown(model.tabs[0]);
    while (taken.length < actionsInWalk) await take(await chooseAction(sceneOf()));
    while (model.tabs[0].past.length > 0) await take("undo");
  } catch (error) {
    error.message = `Action ${taken.length} of walk ${seed}, the last of: ${taken.slice(-12).join("; ")}.\n${error.message}`;
    throw error;
  } finally {
    await context.close();
  }
}
