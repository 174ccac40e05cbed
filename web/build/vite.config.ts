// Builds the page.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vite";
import { firstScreensPlugin } from "./first-screens.ts";
import { offlinePlugin } from "./offline.ts";
import { sandboxPlugin } from "./sandbox.ts";

const site = join(import.meta.dirname, "../../dist/site");

export default defineConfig({
  root: join(import.meta.dirname, "../app"),
  base: "./",
  worker: { format: "es" },
  plugins: [
    { name: "clear-assets", buildStart: () => rmSync(join(site, "assets"), { recursive: true, force: true }) },
    {
      // The page runs the very file that the package exports, which is in the site already.
      name: "built-engine",
      enforce: "pre",
      resolveId: (id) => (id === "phasewalk" ? { id, external: true } : undefined),
    },
    firstScreensPlugin(site),
    sandboxPlugin(site),
    offlinePlugin(site),
  ],
  build: {
    outDir: site,
    // The oldest in docs/limits.md. Vite's own choice moves with its releases.
    target: ["chrome111", "firefox121", "safari16.4"],
    emptyOutDir: false,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    modulePreload: { polyfill: false },
    rolldownOptions: {
      // Computing the first screens takes seconds by design.
      checks: { bundlerTimings: false },
      output: { paths: { phasewalk: "../engine/index.js" } },
    },
  },
});
