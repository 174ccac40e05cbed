// `npm run build`: everything from the tools to the static site. `--engine` leaves out the page.
import { join } from "node:path";
import { checkout, runScript } from "../../wasm/toolchain/shell.ts";
import { buildEngine } from "./engine.ts";

runScript(async () => {
  await buildEngine();
  if (process.argv.includes("--engine")) return;
  const vite = await import("vite");
  await vite.build({ configFile: join(checkout, "web/build/vite.config.ts"), logLevel: "warn" });
});
