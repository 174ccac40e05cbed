// All that a browser fetches up to the first step's diff, and its size under Brotli 11.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants } from "node:zlib";
import type { Page } from "@playwright/test";
import { siteFolder } from "./site.ts";

export const firstLoadLimit = 5_000_000;
export const firstScreenLimit = 400_000;

/** The window of the `brotli` command, and the largest that browsers take. */
const params = { [constants.BROTLI_PARAM_QUALITY]: 11, [constants.BROTLI_PARAM_LGWIN]: 24 };

export const restOfLlvm = /-rest-.*\.wasm$/;

/**
 * It closes the page, which must be new. LLVM's first part is held back until the first screen is there, and its rest
 * for good. That shows what the first screen and the first step need.
 */
export async function measureFirstLoad(page: Page, site: string) {
  const files = new Set<string>();
  page.context().on("request", (request) => {
    files.add(new URL(request.url()).pathname.replace(new URL(site).pathname, "") || "index.html");
  });
  const firstScreen = page
    .locator(".welcome ~ .code")
    .waitFor()
    .then(() => [...files].filter((file) => !file.endsWith(".wasm")));
  await page.route("**/*.wasm", (route) => firstScreen.then(() => route.continue()));
  await page.route(restOfLlvm, () => {});
  await page.goto(site);
  const early = await firstScreen;
  await page.getByLabel("Find a pass").fill("sroa");
  await page.keyboard.press("Enter");
  await page.locator(".diff-row").first().waitFor();
  await page.close();
  return Promise.all(
    [...files]
      .filter((file) => !restOfLlvm.test(file))
      .map(async (file) => {
        const data = readFileSync(join(siteFolder, file));
        const { length: compressed } = await promisify(brotliCompress)(data, { params });
        return { file, bytes: data.length, compressed, isForFirstScreen: early.includes(file) };
      }),
  );
}
