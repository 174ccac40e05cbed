// What a walk can do. Each action does it in the page, and tells the model what should come of it.
import { expect, type Page } from "@playwright/test";
import { writeLink } from "phasewalk";
import {
  addStep,
  button,
  drop,
  editor,
  fileTabs,
  irFile,
  openView,
  paste,
  programNames,
  stored,
  typeAtEnd,
} from "../page.ts";
import { type Model, Tab, workInLink } from "./model.ts";

export interface Scene {
  model: Model;
  /** The tab in front. */
  tab: Tab;
  page: Page;
  site: string;
  /** A seeded whole number below `bound`. */
  below(bound: number): number;
}

interface Action {
  weight: number;
  /** It is always possible unless told. */
  isPossible?(scene: Scene): boolean | Promise<boolean>;
  take(scene: Scene): Promise<void>;
}

const passes = ["sroa", "gvn", "dce", "instcombine", "simplifycfg"];
const fileNames = ["main.ll", "a.ll", "b.ll", "c.ll"];

const oneOf = <Item>({ below }: Scene, items: Item[]): Item => items[below(items.length)];
const hasFiles = ({ tab }: Scene) => tab.work.files.length > 0;

async function showSomeFile(scene: Scene): Promise<number> {
  const index = scene.below(scene.tab.work.files.length);
  await button(scene.page, "Your code").click();
  await fileTabs(scene.page).nth(index).click();
  await expect(editor(scene.page)).toBeFocused();
  return index;
}

async function append(scene: Scene, enter: (text: string) => Promise<void>) {
  const { model, tab } = scene;
  const index = await showSomeFile(scene);
  const text = `; ${model.newMark()}\n`;
  await enter(text);
  const file = tab.work.files[index];
  model.revise(tab, tab.work.files.with(index, { ...file, data: file.data + text }));
}

/** In the order of the list, which is by time. */
async function listedPrograms(page: Page) {
  await openView(page, "kept");
  let programs = [];
  // Another tab may still be storing its last edit, so both are read again until they agree.
  await expect(async () => {
    const [listings, sources] = [await stored(page, "programs"), await stored(page, "sources")];
    const keys = Object.keys(listings).filter((key) => !listings[key].isEarlier);
    expect(await programNames(page).count()).toBe(Math.min(keys.length, 50));
    programs = keys.map((key) => ({ ...listings[key], files: [sources[key].program].flat() }));
  }).toPass({ timeout: 60_000 });
  return programs.sort((a, b) => b.time - a.time).slice(0, 50);
}

/**
 * Where Back leads, if that is within the site. The browser is asked, since the page's own `navigation.entries()` is wrong
 * once an edit has taken effect between the start of a reload and the moment when the page hears of it.
 */
async function previousAddress({ page, site }: Scene): Promise<string | undefined> {
  const session = await page.context().newCDPSession(page);
  const { entries, currentIndex } = await session.send("Page.getNavigationHistory");
  await session.detach();
  const address = entries[currentIndex - 1]?.url;
  return address?.startsWith(site) ? address : undefined;
}

const type = (scene: Scene) => append(scene, (text) => typeAtEnd(scene.page, text));

export const actions: Record<string, Action> = {
  type: { weight: 5, isPossible: hasFiles, take: type },
  "type, and go on before it takes effect": {
    weight: 4,
    isPossible: hasFiles,
    async take(scene) {
      await type(scene);
      await actions[
        oneOf(scene, ["reload", "undo", "drop", "open a link", "add a step", "choose a bundled program"])
      ].take(scene);
    },
  },
  "paste in a file": {
    weight: 2,
    isPossible: hasFiles,
    take: (scene) =>
      append(scene, async (text) => {
        await scene.page.keyboard.press("ControlOrMeta+End");
        await paste(scene.page, text);
      }),
  },
  "paste on the page": {
    weight: 2,
    async take({ model, tab, page }) {
      const file = irFile("main.ll", model.newMark());
      await page.getByRole("heading", { name: "Phasewalk" }).click();
      await paste(page, file.data);
      model.start(tab, [file]);
    },
  },
  drop: {
    weight: 5,
    async take(scene) {
      const { model, tab, page } = scene;
      const file = irFile(oneOf(scene, fileNames), model.newMark());
      const { files } = tab.work;
      const index = files.findIndex(({ name }) => name === file.name);
      await drop(page, file);
      if (files.length === 0) model.start(tab, [file]);
      else model.revise(tab, index < 0 ? [...files, file] : files.with(index, file));
    },
  },
  remove: {
    weight: 3,
    isPossible: ({ tab }) => tab.work.files.length > 1,
    async take(scene) {
      const { model, tab, page } = scene;
      const index = await showSomeFile(scene);
      await button(page, `Remove ${tab.work.files[index].name}`).click();
      model.revise(tab, tab.work.files.toSpliced(index, 1));
    },
  },
  "add a step": {
    weight: 2,
    async take(scene) {
      const name = oneOf(scene, passes);
      await addStep(scene.page, name);
      scene.model.go(scene.tab, { steps: [...scene.tab.work.steps, name] });
    },
  },
  "disable or enable a step": {
    weight: 1,
    isPossible: ({ tab }) => tab.work.steps.length > 0,
    async take({ model, tab, page }) {
      await page.locator(".step-main").last().press("d");
      const last = tab.work.steps.at(-1);
      model.go(tab, { steps: tab.work.steps.with(-1, last.startsWith("#") ? last.slice(1) : `#${last}`) });
    },
  },
  search: {
    weight: 2,
    async take({ model, page }) {
      const seed = model.seeds.length + 1;
      await openView(page, "search");
      await page.getByRole("radio", { name: seed % 2 ? "random" : "greedy" }).check();
      await page.locator(".view details").evaluate((options: HTMLDetailsElement) => (options.open = true));
      await page.getByLabel("Seed", { exact: true }).fill(String(seed));
      await page.getByLabel("Evaluations", { exact: true }).fill("2");
      await button(page, "Search").click();
      model.seeds.push(seed);
    },
  },
  undo: {
    weight: 5,
    isPossible: ({ tab }) => tab.past.length > 0,
    async take({ model, tab, page }) {
      await page.getByRole("region", { name: "Sequence" }).getByRole("button", { name: "Undo" }).click();
      model.travel(tab, tab.past, tab.future);
    },
  },
  redo: {
    weight: 4,
    isPossible: ({ tab }) => tab.future.length > 0,
    async take({ model, tab, page }) {
      await button(page, "Redo").click();
      model.travel(tab, tab.future, tab.past);
    },
  },
  Back: {
    weight: 3,
    isPossible: async (scene) => (await previousAddress(scene)) !== undefined,
    async take(scene) {
      const address = await previousAddress(scene);
      await scene.page.goBack();
      scene.model.go(scene.tab, workInLink(address));
    },
  },
  reload: {
    weight: 2,
    async take({ page }) {
      await page.reload();
    },
  },
  "choose a bundled program": {
    weight: 1,
    isPossible: hasFiles,
    async take({ model, tab, page }) {
      await page.getByLabel("Program", { exact: true }).selectOption("gcd");
      model.go(tab, { files: [], benchmark: "gcd" });
    },
  },
  "open a link": {
    weight: 2,
    async take(scene) {
      const program = irFile("theirs.ll", `theirs${scene.below(1e6)}`);
      const link = writeLink({ program, passes: oneOf(scene, passes) });
      await scene.page.goto(scene.site + link);
      scene.model.go(scene.tab, workInLink(link));
    },
  },
  import: {
    weight: 2,
    async take(scene) {
      const { model, tab, page, site } = scene;
      const [file, step] = [irFile("main.ll", model.newMark()), oneOf(scene, passes)];
      await drop(page, { name: "saved.phasewalk", data: `${site}${writeLink({ program: file, passes: step })}\n` });
      model.start(tab, [file], [step]);
    },
  },
  "open a stored program": {
    weight: 3,
    isPossible: ({ model }) => model.owed.size > 0,
    async take({ model, tab, page, below }) {
      const programs = await listedPrograms(page);
      // Most often one of the latest, which the other tab may have open too.
      const index = below(Math.min(programs.length, 3));
      const { files, steps } = programs[index];
      await programNames(page).nth(index).click();
      if (JSON.stringify(files) === JSON.stringify(tab.work.files)) return;
      model.go(tab, { files, benchmark: undefined, steps: steps.map(([name, isOff]) => (isOff ? `#${name}` : name)) });
    },
  },
  "delete a stored program, and undo that": {
    weight: 1,
    isPossible: ({ model }) => model.owed.size > 0,
    async take({ page, below }) {
      const { length } = await listedPrograms(page);
      const rows = page.getByRole("list", { name: "Your programs" }).getByRole("listitem");
      await rows
        .nth(below(length))
        .getByRole("button", { name: /^Delete/ })
        .click();
      await page.locator(".notices").getByRole("button", { name: "Undo" }).click();
    },
  },
  "go to a second tab": {
    weight: 3,
    async take({ model, tab, page }) {
      if (model.tabs.length === 1) {
        const second = new Tab(await page.context().newPage(), tab.work);
        await second.page.goto(page.url());
        model.tabs.push(second);
      }
      model.tabs.reverse();
      await model.tabs[0].page.bringToFront();
    },
  },
  "close the tab": {
    weight: 1,
    isPossible: ({ model }) => model.tabs.length > 1,
    async take({ model }) {
      await model.tabs.shift().page.close();
      await model.tabs[0].page.bringToFront();
    },
  },
};
