import { join } from "node:path";
import { firefox } from "@playwright/test";
import { installEnvironment } from "../../wasm/toolchain/tools.ts";
import { walkMainFlow } from "./main-flow.ts";
import { test } from "./support.ts";

test("Chromium steps, explores, and opens the best sequence's link afresh", async ({ page, browser }) => {
  const context = await browser.newContext();
  await walkMainFlow(page, () => context.newPage());
  await context.close();
});

test("so does Firefox", async ({ site }) => {
  // This channel drives a stock Firefox, over WebDriver BiDi.
  const executablePath = process.env.PHASEWALK_FIREFOX ?? join(await installEnvironment("firefox"), "bin/firefox");
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath });
  try {
    // Firefox has no command to emulate these.
    const media = { colorScheme: null, reducedMotion: null, forcedColors: null, contrast: null };
    const newPage = () => browser.newPage({ baseURL: site, ...media });
    await walkMainFlow(await newPage(), newPage);
  } finally {
    await browser.close();
  }
});
