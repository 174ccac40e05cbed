// `npm run build`: everything from the tools to the static site.
// `--engine` leaves out the page, and `--back-ends=WebAssembly,X86` leaves out the targets of the other back ends.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { exclusively } from "../../wasm/toolchain/lock.ts";
import { checkout, runScript } from "../../wasm/toolchain/shell.ts";
import { buildEngine } from "./engine.ts";
import { listBackEnds } from "./modules.ts";

async function build(): Promise<void> {
  const { values } = parseArgs({ options: { engine: { type: "boolean" }, "back-ends": { type: "string" } } });
  await buildEngine(values["back-ends"]?.split(",") ?? listBackEnds(), !values.engine);
  if (values.engine) return;
  const vite = await import("vite");
  await vite.build({ configFile: join(checkout, "web/build/vite.config.ts"), logLevel: "warn" });
}

runScript(() => exclusively(join(checkout, "dist"), build));
