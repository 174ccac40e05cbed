// What every spec starts from. A test fails if its page throws, breaks the content security policy, or
// asks for anything outside the site.
import { readFile } from "node:fs/promises";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { make, type ProgramChoice } from "phasewalk";
import { serveSite } from "../support/site.ts";

export { openView } from "../support/page.ts";
export { expect };

export const test = base.extend<object, { site: string }>({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const site = await serveSite();
      await use(site.url);
      site.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ site }, use) => use(site),
  page: async ({ page, site }, use) => {
    const problems: string[] = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && problems.push(line.text()));
    page.on("request", (request) => {
      if (!request.url().startsWith(site) && !request.url().startsWith("blob:")) problems.push(request.url());
    });
    await use(page);
    expect(problems).toEqual([]);
  },
});

export const instructionCount = (page: Page) => page.getByTestId("instruction-count");

/** Opens a link, such as "program=gcd&passes=sroa&view=ir", and waits until its state is shown. */
export async function open(page: Page, parameters = "") {
  await page.goto(parameters ? `./#v=1&${parameters}` : "./");
  await expect(instructionCount(page)).toHaveText(/^\d+$/);
}

/** The address once the last step has run. It gets its fingerprint only then, so an earlier one would still change. */
export async function settledAddress(page: Page) {
  await expect(page).toHaveURL(/&fp=/);
  return page.url();
}

export const targetButton = (page: Page) => page.getByRole("button", { name: /^Target: / });

export async function chooseTarget(page: Page, name: string) {
  await targetButton(page).click();
  await page.getByRole("dialog", { name: "Target" }).getByRole("button", { name }).click();
}

/** What the engine observes in Node, to hold the page against. A string names a bundled program. */
export async function observe(program: string | ProgramChoice, steps: string[], observation: string) {
  const env = await make("llvm-v0", typeof program === "string" ? { benchmark: program } : program);
  await env.reset();
  await env.multistep(steps);
  const value = await env.observe(observation);
  await env.close();
  return value;
}

/** All the text of an editor, which draws only the lines in sight. EditorView.findFromDOM goes this way too. */
export const textOfEditor = (content): string => content.cmTile.root.view.state.doc.toString();
export const editorText = (editor: Locator) => editor.evaluate(textOfEditor);

/** The file that clicking `button` saves. */
export async function saved(button: Locator) {
  const [download] = await Promise.all([button.page().waitForEvent("download"), button.click()]);
  return { name: download.suggestedFilename(), data: await readFile(await download.path()) };
}

export async function expectAccessible(page: Page, within = "html") {
  const { violations } = await new AxeBuilder({ page }).include(within).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual(
    [],
  );
}

export const timeline = (page: Page) => page.getByRole("list", { name: "Steps" });
export const palette = (page: Page) => page.getByRole("region", { name: "Passes", exact: true });
export const view = (page: Page) => page.getByRole("tabpanel");

/** Waits until the page has these steps, and shows what the engine gets from the `shown` ones. */
export async function expectSteps(page: Page, program: string, steps: string[], shown = steps) {
  await expect(timeline(page).locator(".step-name")).toHaveText(steps);
  await expect(instructionCount(page)).toHaveText(String(await observe(program, shown, "IrInstructionCount")));
}

/** The numbers in each row of a table's body, as a reader takes them. */
export async function numbersIn(table: Locator): Promise<number[][]> {
  const rows = await table
    .locator("tbody tr")
    .evaluateAll((all) => all.map((row) => [...row.querySelectorAll("td")].map((cell) => cell.textContent)));
  return rows.map((cells) => cells.map((text) => Number(text.replace("−", "-").replace(/[,±]/g, ""))));
}
