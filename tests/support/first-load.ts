// All that a browser fetches up to the first step's diff, and its size under Brotli 11.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";
import type { Page } from "@playwright/test";
import { siteFolder } from "./site.ts";

export const firstLoadLimit = 8_000_000;

/** The window of the `brotli` command, and the largest that browsers take. */
const params = { [constants.BROTLI_PARAM_QUALITY]: 11, [constants.BROTLI_PARAM_LGWIN]: 24 };

/** It closes the page, which must be new. */
export async function measureFirstLoad(page: Page, site: string) {
  const files = new Set<string>();
  page.context().on("request", (request) => {
    files.add(new URL(request.url()).pathname.replace(new URL(site).pathname, "") || "index.html");
  });
  await page.goto(site);
  await page.locator(".welcome ~ .code").waitFor();
  await page.getByLabel("Find a pass").fill("sroa");
  await page.keyboard.press("Enter");
  await page.locator(".diff-row").first().waitFor();
  await page.close();
  return Promise.all(
    [...files].map(async (file) => {
      const data = readFileSync(join(siteFolder, file));
      return { file, bytes: data.length, compressed: (await promisify(brotliCompress)(data, { params })).length };
    }),
  );
}
