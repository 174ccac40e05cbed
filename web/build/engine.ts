// Builds the engine and the command line.
//
// The engine goes inside the site, and the package exports that same copy, so LLVM ships once.
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build } from "esbuild";
import { checkout, npmTool, run } from "../../wasm/toolchain/shell.ts";
import { resultOf } from "../engine/protocol/calls.ts";
import type { Catalog } from "../engine/protocol/catalog-types.ts";
import { buildEncoder } from "./encoder.ts";
import { manifest } from "./manifest.ts";
import { linkModules, openModules, writeModule } from "./modules.ts";
import { writeNotices } from "./notices.ts";
import { renderPassTypes } from "./pass-types.ts";
import { buildPrograms } from "./programs.ts";
import { joinPythonModules } from "./python.ts";
import { buildToolchain } from "./toolchain.ts";

const engineFolder = join(checkout, "dist/site/engine");
const common: BuildOptions = { absWorkingDir: checkout, bundle: true, format: "esm", target: "es2022" };

/** Only the page gains by having the first module split, which takes a minute. */
export async function buildEngine(backEnds: string[], isForPage: boolean): Promise<void> {
  const built = await linkModules(backEnds);

  rmSync(engineFolder, { recursive: true, force: true });
  mkdirSync(join(engineFolder, "data"), { recursive: true });
  const modules = await openModules(backEnds, built);
  const [{ core, gluePath }] = modules;
  copyFileSync(join(checkout, "core/observations/inst2vec/inst2vec-1.bin"), join(engineFolder, "data/inst2vec-1.bin"));
  copyFileSync(join(checkout, "core/mlgo/policies/regalloc-2.policy"), join(engineFolder, "data/regalloc-2.policy"));
  copyFileSync(join(checkout, "web/engine/datasets/debian-v1.tsv"), join(engineFolder, "data/debian-v1.tsv"));
  copyFileSync(
    fileURLToPath(import.meta.resolve("@jitl/quickjs-wasmfile-release-sync/wasm")),
    join(engineFolder, "data/quickjs.wasm"),
  );
  const tables = resultOf(core({ method: "catalog", request: {} }));
  const targets = tables.targets.filter(({ backEnd }) => backEnds.includes(backEnd));
  const benchmarks = await buildPrograms(targets, modules, join(engineFolder, "data"));
  const programs = benchmarks.map(({ name, file }) => ({
    name,
    bitcode: join(engineFolder, `data/${name}.${targets[0]?.name}.bc`),
    source: join(engineFolder, `data/${file}.txt`),
  }));
  const written = await Promise.all(
    modules.map((module, index) =>
      writeModule(module, join(engineFolder, "core"), isForPage && index === 0 ? programs : []),
    ),
  );
  const catalog: Catalog = { ...tables, targets, version: manifest.version, benchmarks, backEnds: written };

  const guest = await build({
    ...common,
    entryPoints: ["web/engine/user-passes/guest.ts"],
    format: "iife",
    write: false,
  });
  await build({
    ...common,
    entryPoints: [
      "web/engine/index.ts",
      "web/engine/mlgo/npz.ts",
      "web/engine/workers/worker.ts",
      "web/engine/toolchain/toolchain-worker.ts",
      "web/engine/execution/runner-worker.ts",
    ],
    outdir: engineFolder,
    entryNames: "[name]",
    external: ["./npz.js"],
    alias: { "phasewalk-glue": gluePath },
    define: {
      BUILT_CATALOG: JSON.stringify(catalog),
      BUILT_GUEST: JSON.stringify(guest.outputFiles[0]?.text),
      BUILT_TOOLCHAIN: JSON.stringify(await buildToolchain(tables.targets, engineFolder)),
    },
  });
  await buildEncoder(common, engineFolder);
  await build({
    ...common,
    entryPoints: { cli: "web/cli/main.ts", agent: "web/cli/agent.ts" },
    outdir: "dist",
    platform: "node",
    external: ["phasewalk"],
    // Some of its dependencies are CommonJS.
    banner: {
      js: '#!/usr/bin/env node\nconst require = process.getBuiltinModule("node:module").createRequire(import.meta.url);',
    },
  });
  writeFileSync(join(checkout, "dist/phasewalk_gym.py"), joinPythonModules());
  copyFileSync(join(checkout, "web/agent/api.d.ts"), join(checkout, "dist/agent.d.ts"));
  writeFileSync(join(checkout, "dist/pass.d.ts"), renderPassTypes(resultOf(core({ method: "passApi", request: {} }))));
  await writeNotices(join(checkout, "dist/site"));
  await run(npmTool("tsc"), ["-p", "web/engine/tsconfig.json"]);
}
