import { defineConfig } from "@playwright/test";
import { findChromium } from "../support/chromium.ts";
import { shortRunsFlag } from "../support/short-runs.ts";

// The tests drive the built site. The timeouts only catch hangs.
export default defineConfig({
  testDir: ".",
  outputDir: "../../test-results",
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    actionTimeout: 60_000,
    viewport: { width: 1440, height: 900 },
    // It would store the whole site for every test. offline.spec.ts allows it.
    serviceWorkers: "block",
    launchOptions: { executablePath: findChromium(), args: [`--js-flags=${shortRunsFlag}`] },
  },
});
