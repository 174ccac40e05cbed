import { defineConfig } from "vitest/config";

// Apart from the engine's tests, since packing may build dist/ again. The timeouts only catch hangs.
export default defineConfig({
  test: { include: ["tests/package/*.test.ts"], testTimeout: 600_000, hookTimeout: 3_600_000 },
});
