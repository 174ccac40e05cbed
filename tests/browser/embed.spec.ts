// The compact view, in a frame of another site's page.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, expectAccessible, observe, open, test } from "./support.ts";

test("the copied snippet shows the work in a blog, where a reader can change it", async ({ page, context, site }) => {
  await open(page, "program=gcd&passes=sroa,simplifycfg&step=1");
  await page.getByRole("button", { name: "Share" }).click();
  const snippet = await page.getByRole("textbox", { name: "Embed code" }).inputValue();
  await page.close();

  const html = `<!doctype html><html lang="en"><title>Notes</title><p>On passes</p>${snippet}`;
  const server = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(html));
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const blog = await context.newPage();
    await blog.setViewportSize({ width: 420, height: 700 });
    await blog.goto(`http://localhost:${(server.address() as AddressInfo).port}/`);
    const entries = await blog.evaluate("history.length");
    const frame = blog.frameLocator("iframe");
    const expectCount = async (steps: string[]) =>
      expect(frame.getByTestId("instruction-count")).toHaveText(
        String(await observe("gcd", steps, "IrInstructionCount")),
      );
    await expectCount(["sroa"]);
    await expect(frame.locator(".diff-row").first()).toBeVisible();
    await expect(frame.getByRole("tablist")).toHaveCount(0);
    await expectAccessible(blog);
    expect(await frame.locator("html").evaluate((root) => [root.scrollWidth, root.scrollHeight])).toEqual([404, 520]);

    await frame.getByLabel("Add a pass").selectOption("instcombine");
    await expectCount(["sroa", "instcombine"]);
    await frame.getByRole("button", { name: /^sroa/ }).click();
    await frame.getByRole("button", { name: "Remove this step" }).click();
    await frame.getByRole("button", { name: /^simplifycfg/ }).click();
    await expectCount(["instcombine", "simplifycfg"]);
    expect(await blog.evaluate("history.length")).toBe(entries);
    const link = await frame.getByRole("link", { name: "Open in Phasewalk" }).getAttribute("href");
    expect(link).toContain(`${site}#v=1&program=gcd&passes=instcombine,simplifycfg&`);
    expect(link).not.toContain("embed");
  } finally {
    server.close();
    server.closeAllConnections();
  }
});
