import { defineConfig } from "vitest/config";
import { shortRunsFlag } from "../support/short-runs.ts";

// The tests import the built package, as a user would. The timeouts only catch hangs.
export default defineConfig({
  test: {
    include: ["tests/engine/**/*.test.ts"],
    execArgv: [shortRunsFlag],
    testTimeout: 600_000,
    hookTimeout: 600_000,
    server: { deps: { external: [/\/dist\//] } },
  },
});
