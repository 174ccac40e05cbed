// Builds the core's WebAssembly modules, one for each back end, and writes them into the engine's folder.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildTargets } from "../../wasm/toolchain/core-build.ts";
import { checkout } from "../../wasm/toolchain/shell.ts";
import type { BackEndInfo } from "../engine/protocol/catalog-types.ts";
import { type Instance, instantiate } from "../engine/protocol/instance.ts";
import { writeMessageTypes } from "./message-types.ts";

/** Some static hosts refuse a file of more than 25 MiB, so a module is shipped in equal parts of at most this size. */
const largestPart = 24 << 20;

export interface BuiltModule extends BackEndInfo {
  /** Emscripten's script. It is the same for every module, so the workers have only one. */
  gluePath: string;
  core: Instance;
}

export function listBackEnds(): string[] {
  const table = readFileSync(join(checkout, "core/codegen/targets.def"), "utf8");
  return [...new Set([...table.matchAll(/^TARGET\("[^"]*", (\w+)/gm)].map(([, name = ""]) => name))];
}

function writeParts(name: string, wasm: Uint8Array, folder: string): string[] {
  const count = Math.ceil(wasm.length / largestPart);
  const size = Math.ceil(wasm.length / count);
  return Array.from({ length: count }, (_, part) => {
    const file = `${name}-${part + 1}.wasm`;
    writeFileSync(join(folder, file), wasm.subarray(part * size, (part + 1) * size));
    return file;
  });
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
export async function writeModules(
  names: string[],
  built: string,
  folder: string,
): Promise<[BuiltModule, ...BuiltModule[]]> {
  mkdirSync(folder, { recursive: true });
  const modules: BuiltModule[] = [];
  const glues = new Set<string>();
  for (const name of names) {
    const gluePath = join(built, `core-${name}.mjs`);
    glues.add(readFileSync(gluePath, "utf8").replaceAll(`core-${name}`, ""));
    const { default: glue } = await import(pathToFileURL(gluePath).href);
    const wasm = readFileSync(join(built, `core-${name}.wasm`));
    const core = await instantiate(glue, await WebAssembly.compile(wasm));
    modules.push({ name, files: writeParts(name, wasm, folder), bytes: wasm.length, gluePath, core });
  }
  if (glues.size > 1) throw new Error("The back ends' modules need different scripts from Emscripten.");
  return modules as [BuiltModule, ...BuiltModule[]];
}
