// Builds the core's WebAssembly modules, one for each back end, and writes them into the engine's folder.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { keyOfFiles } from "../../wasm/toolchain/cache.ts";
import { buildTargets } from "../../wasm/toolchain/core-build.ts";
import { checkout } from "../../wasm/toolchain/shell.ts";
import type { BackEndInfo, ModuleFiles } from "../engine/protocol/catalog-types.ts";
import { type Glue, type Instance, instantiate } from "../engine/protocol/instance.ts";
import { writeMessageTypes } from "./message-types.ts";
import { type Rehearsed, splitModule } from "./split-module.ts";

/** Some static hosts refuse a file of more than 25 MiB, so a module is shipped in equal parts of at most this size. */
const largestPart = 24 << 20;

export interface BuiltModule {
  name: string;
  wasmPath: string;
  /** Emscripten's script. It is the same for every module, so the workers have only one. */
  gluePath: string;
  glue: Glue;
  core: Instance;
}

export function listBackEnds(): string[] {
  const table = readFileSync(join(checkout, "core/codegen/targets.def"), "utf8");
  return [...new Set([...table.matchAll(/^TARGET\("[^"]*", (\w+)/gm)].map(([, name = ""]) => name))];
}

function writeParts(name: string, path: string, folder: string): ModuleFiles {
  const wasm = readFileSync(path);
  const count = Math.ceil(wasm.length / largestPart);
  const size = Math.ceil(wasm.length / count);
  mkdirSync(folder, { recursive: true });
  const files = Array.from({ length: count }, (_, part) => {
    const file = `${name}-${part + 1}.wasm`;
    writeFileSync(join(folder, file), wasm.subarray(part * size, (part + 1) * size));
    return file;
  });
  return { files, bytes: wasm.length };
}

/** Compiles and links them all, and returns the folder that they are in. */
export async function linkModules(names: string[]): Promise<string> {
  const built = await buildTargets(
    "wasm",
    names.map((name) => `core-${name}`),
    names,
  );
  writeMessageTypes(readFileSync(join(built, "core.d.ts"), "utf8"));
  return built;
}

/** The first is the module that is always loaded. */
export async function openModules(names: string[], built: string): Promise<[BuiltModule, ...BuiltModule[]]> {
  const modules: BuiltModule[] = [];
  const glues = new Set<string>();
  for (const name of names) {
    const gluePath = join(built, `core-${name}.mjs`);
    glues.add(readFileSync(gluePath, "utf8").replaceAll(`core-${name}`, ""));
    const { default: glue } = await import(pathToFileURL(gluePath).href);
    const wasmPath = join(built, `core-${name}.wasm`);
    const core = await instantiate(glue, await WebAssembly.compile(readFileSync(wasmPath)));
    modules.push({ name, wasmPath, gluePath, glue, core });
  }
  if (glues.size > 1) throw new Error("The back ends' modules need different scripts from Emscripten.");
  return modules as [BuiltModule, ...BuiltModule[]];
}

/** With programs to rehearse a first visit on, the module is split in two. */
export async function writeModule(module: BuiltModule, folder: string, programs: Rehearsed[]): Promise<BackEndInfo> {
  const { name, wasmPath, glue } = module;
  if (programs.length === 0) return { name, ...writeParts(name, wasmPath, folder) };
  const [first, rest] = await splitModule(wasmPath, glue, programs);
  // The rest is fetched later. If the site has been updated by then, it must be missing and not another build's.
  const restName = `${name}-rest-${keyOfFiles([first, rest])}`;
  return { name, ...writeParts(name, first, folder), rest: writeParts(restName, rest, folder) };
}
