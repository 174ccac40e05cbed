// The main flow in a stock Firefox, which Puppeteer drives over WebDriver BiDi.
import { join } from "node:path";
import { explore } from "phasewalk";
import puppeteer, { type Page } from "puppeteer-core";
import { installEnvironment } from "../../wasm/toolchain/tools.ts";
import { expect, observe, test, textOfEditor } from "./support.ts";

const textOf = (page: Page, selector: string) => page.evaluate((s) => document.querySelector(s)?.textContent, selector);
const click = (page: Page, text: string, among = "button") => page.locator(`${among}::-p-text(${text})`).click();

async function expectCount(page: Page, steps: string[]) {
  const count = String(await observe("dijkstra", steps, "IrInstructionCount"));
  await expect.poll(() => textOf(page, '[data-testid="instruction-count"]')).toBe(count);
}

test("Firefox steps, explores on two workers, opens a link afresh, and runs an agent", async ({ site }) => {
  const executablePath = process.env.PHASEWALK_FIREFOX ?? join(await installEnvironment("firefox"), "bin/firefox");
  const defaultViewport = { width: 1440, height: 900 };
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, defaultViewport, timeout: 120_000 });
  try {
    const errors: unknown[] = [];
    const openAfresh = async (url: string) => {
      const page = await (await browser.createBrowserContext()).newPage();
      page.setDefaultTimeout(120_000);
      page.on("pageerror", (error) => errors.push(error));
      await page.goto(url);
      return page;
    };

    const page = await openAfresh(
      `${site}#v=1&explore.actions=simplifycfg,instcombine,mem2reg&explore.episodelength=3&explore.workers=2`,
    );
    await expectCount(page, []);
    await page.type("#pass-filter", "sroa\n");
    await expectCount(page, ["sroa"]);
    await expect.poll(() => textOf(page, ".diff-cell.removed")).toContain("alloca");

    const { best, states } = await explore({
      benchmark: "dijkstra",
      actions: "simplifycfg,instcombine,mem2reg",
      episodeLength: 3,
    });
    await click(page, "Improve", '[role="tab"]');
    await click(page, "Explore", ".panel-bar label");
    await click(page, "Explore", '[type="submit"]');
    await expect.poll(() => textOf(page, "#view")).toContain("Finished.");
    expect(await textOf(page, ".figures dd")).toBe(String(states));
    await click(page, "Load");
    await expectCount(page, best.actions);

    const other = await openAfresh(await page.evaluate(() => location.href));
    await page.close();
    await expectCount(other, best.actions);
    await click(other, "Code", '[role="tab"]');
    await click(other, "Whole module", ".panel-bar label");
    const editor = await other.waitForSelector('.code >>> [aria-label="IR"]');
    expect(await editor.evaluate(textOfEditor)).toBe(await observe("dijkstra", best.actions, "NamedIr"));

    const withAgent = await openAfresh(`${site}#v=1&program=gcd&view=agent&agent.seconds=0.1`);
    await click(withAgent, "Run", "#view button");
    const status = () => textOf(withAgent, '[data-testid="agent-status"]');
    await expect.poll(status).toMatch(/^(Finished|Failed)/);
    expect(await status(), await textOf(withAgent, "#view")).toBe("Finished.");
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
