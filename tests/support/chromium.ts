// Finding, installing and starting Chromium.
import { existsSync } from "node:fs";
import { type Browser, chromium } from "@playwright/test";
import { announce, findOnPath, npmTool, run } from "../../wasm/toolchain/shell.ts";
import { serveSite } from "./site.ts";

export function findChromium(): string | undefined {
  const candidates = [
    process.env.PHASEWALK_CHROMIUM,
    findOnPath("chromium", "chromium-browser", "google-chrome", "google-chrome-stable"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    chromium.executablePath(),
  ];
  return candidates.find((path) => path && existsSync(path));
}

export async function installChromium(): Promise<void> {
  if (findChromium()) return;
  announce("installing Chromium");
  if (process.getuid?.() === 0 && findOnPath("apt-get")) {
    // It may warn of sources that have nothing to do with Chromium.
    await run("apt-get", ["-qq", "update"]).catch(() => {});
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    await run("apt-get", ["-qq", "install", "--yes", "chromium"], { env });
  } else {
    await run(npmTool("playwright"), ["install", "chromium"]);
  }
}

/** With the built site served at `site`, for as long as `use` takes. */
export async function withBrowser<Result>(use: (browser: Browser, site: string) => Promise<Result>): Promise<Result> {
  await installChromium();
  const site = await serveSite();
  const browser = await chromium.launch({ executablePath: findChromium() });
  try {
    return await use(browser, site.url);
  } finally {
    await browser.close();
    site.close();
  }
}
