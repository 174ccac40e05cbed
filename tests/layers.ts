// Imports go one way: which folder may import or include which. docs/architecture.md has the picture.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { checkout } from "../wasm/toolchain/shell.ts";

/** From the bottom up. A folder of the core may include only those before it. */
const coreLayers = [
  "support",
  "llvm_compat",
  "spaces",
  "module",
  "codegen",
  "user_passes",
  "passes",
  "ir",
  "state",
  "check",
  "inspect",
  "execution",
  "rewards",
  "observations",
  "env",
  "search",
  "mlgo",
  "service",
].map((name) => `core/${name}/`);

/** From the bottom up. A folder of the engine may import only from those before it. */
const engineLayers = [
  "base",
  "protocol",
  "source",
  "formats",
  "toolchain",
  "execution",
  "user-passes",
  "workers",
  "datasets",
  "program",
  "check",
  "inspect",
  "search",
  "mlgo",
  "encoder",
  "env",
].map((name) => `web/engine/${name}/`);

/** What the files under each path may name, besides that path and npm's packages. The first row that fits counts. */
const allowed: [path: string, targets: string[]][] = [
  ...coreLayers.map((folder, index): [string, string[]] => [folder, coreLayers.slice(0, index)]),
  ["wasm/toolchain/", ["node:", "chrono", "web/engine/datasets/system.ts"]],
  ["wasm/", ["core/", "emscripten"]],
  ...engineLayers.map((folder, index): [string, string[]] => [folder, engineLayers.slice(0, index)]),
  ["web/engine/index.ts", engineLayers],
  ["web/agent/", ["phasewalk"]],
  ["web/classroom/", ["phasewalk"]],
  ["web/cli/", ["phasewalk", "web/agent/", "web/classroom/", "node:"]],
  ["web/app/", ["phasewalk", "web/agent/", "web/classroom/", "docs/examples/agents/"]],
  // It runs the engine that has just been built.
  ["web/build/first-screens.ts", ["phasewalk", "web/", "wasm/", "node:"]],
  ["web/build/", ["web/", "wasm/", "node:"]],
  // It is not shipped, and trains on the native core that the tests build.
  ["web/training/", ["phasewalk", "core/", "web/", "wasm/", "node:", "tests/support/native.ts"]],
];

/** The core has no clock, files or threads. */
const hostHeaders = /^(chrono|ctime|time\.h|filesystem|fstream|thread|llvm\/Support\/(Chrono|FileSystem)\.h)$/;

/** LLVM installs its public headers under llvm/. These are from its source tree. */
const llvmPrivateHeaders = /^[A-Z]\w+\//;

/** Files by their paths in the checkout, and those modules and headers that only some may have. */
function targetsOf(file: string): string[] {
  const text = readFileSync(join(checkout, file), "utf8");
  const named = text.matchAll(/^#include [<"]([^>"]+)|(?:\bfrom |^import |\bimport\()"([^"]+)"/gm);
  return [...named].flatMap(([, header, module = ""]) => {
    if (header)
      return /^(core|wasm|web|tests|emscripten)\b/.test(header) ||
        hostHeaders.test(header) ||
        llvmPrivateHeaders.test(header)
        ? header
        : [];
    if (module.startsWith(".")) return posix.join(posix.dirname(file), module);
    return /^(node:|phasewalk(\/|$))/.test(module) ? module : [];
  });
}

function mayName(file: string, target: string): boolean {
  if (llvmPrivateHeaders.test(target)) return file.startsWith("core/llvm_compat/");
  // A view is one folder, which only its row in the table names.
  const [view] = /^web\/app\/panels\/[^/]+\//.exec(target) ?? [];
  if (view) return file.startsWith(view) || file === "web/app/panels/table.ts";
  const row = allowed.find(([path]) => file.startsWith(path));
  return row?.flat().some((start) => target.startsWith(start)) ?? false;
}

/** Returns a chain of imports that leads from a folder back to itself, if there is one. Biome and clang-tidy find cycles of files. */
function findFolderCycle(files: string[]): string[] | undefined {
  // For each folder, the folders that it imports from, each with one import as an example.
  const imports = new Map<string, Map<string, string>>();
  for (const file of files) {
    const folder = posix.dirname(file);
    const examples = imports.get(folder) ?? new Map<string, string>();
    imports.set(folder, examples);
    for (const target of targetsOf(file)) examples.set(posix.dirname(target), `${file}: ${target}`);
    examples.delete(folder);
  }

  const cleared = new Set<string>();
  function visit(folder: string, path: string[], chain: string[]): string[] | undefined {
    if (path.includes(folder)) return chain.slice(path.indexOf(folder));
    if (cleared.has(folder)) return undefined;
    for (const [next, example] of imports.get(folder) ?? []) {
      const cycle = visit(next, [...path, folder], [...chain, example]);
      if (cycle) return cycle;
    }
    cleared.add(folder);
    return undefined;
  }
  return [...imports.keys()].map((folder) => visit(folder, [], [])).find(Boolean);
}

export function checkLayers(files: string[]): void {
  const sources = files.filter((file) => /^(core|wasm|web)\/.*\.(cpp|h|def|tsx?)$/.test(file));
  const faults = sources.flatMap((file) =>
    targetsOf(file).flatMap((target) => (mayName(file, target) ? [] : `${file}: ${target}`)),
  );
  if (faults.length > 0) throw new Error(`tests/layers.ts does not allow these imports:\n${faults.join("\n")}`);
  const cycle = findFolderCycle(sources);
  if (cycle) throw new Error(`These imports make a cycle of folders:\n${cycle.join("\n")}`);
}
