import { defineConfig } from "vitest/config";

// The tests import the built package, as a user would. The timeouts only catch hangs.
export default defineConfig({
  test: {
    include: ["tests/engine/**/*.test.ts"],
    testTimeout: 600_000,
    hookTimeout: 600_000,
    server: { deps: { external: [/\/dist\//] } },
  },
});
