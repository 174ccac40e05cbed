// Computes what the page shows of each bundled program before LLVM has arrived.
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Plugin } from "vite";
import { cached, keyOfFiles } from "../../wasm/toolchain/cache.ts";
import { checkout } from "../../wasm/toolchain/shell.ts";
import { examples, type FirstScreen, firstScreenPath } from "../app/state/base/first-screen.ts";

type Engine = typeof import("phasewalk");

async function compute({ make }: Engine, benchmark: string): Promise<FirstScreen> {
  const env = await make("llvm-v0", { benchmark, observationSpace: "IrInstructionCount" });
  await env.reset();
  const levels = ["O0", "O3", "Oz"].map((level) => `IrInstructionCount${level}`);
  const [ir, O0, O3, Oz] = (await env.observe(["NamedIr", ...levels])) as [string, number, number, number];
  const costs: number[] = [];
  for (const steps of examples) {
    await env.reset();
    costs.push(Number((await env.multistep(steps)).observation));
  }
  return { ir, baselines: { O0, O3, Oz }, examples: costs };
}

async function writeFirstScreens(site: string): Promise<void> {
  const engine: Engine = await import(pathToFileURL(join(site, "engine/index.js")).href);
  const { backEnds, benchmarks, targets } = engine.catalog;
  const inputs = [
    join(checkout, `build/wasm/core-${backEnds[0]?.name}.wasm`),
    ...benchmarks.map(({ name }) => join(site, `engine/data/${name}.${targets[0]?.name}.bc`)),
    ...["web/build/first-screens.ts", "web/app/state/base/first-screen.ts"].map((file) => join(checkout, file)),
  ];
  const made = await cached(`first-screens/${keyOfFiles(inputs)}`, async (folder) => {
    const write = async ({ name }: { name: string }): Promise<void> => {
      const path = join(folder, firstScreenPath(name));
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, JSON.stringify(await compute(engine, name)));
    };
    await Promise.all(benchmarks.map(write));
  });
  cpSync(made, site, { recursive: true, filter: (path) => !path.endsWith(".complete") });
}

export function firstScreensPlugin(site: string): Plugin {
  return { name: "first-screens", buildStart: () => writeFirstScreens(site) };
}
