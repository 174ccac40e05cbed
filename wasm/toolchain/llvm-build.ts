// Builds LLVM's libraries for WebAssembly, once per recipe.
import { cpSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { cached, isCached, keyOfFiles } from "./cache.ts";
import { fetchLlvmSource } from "./llvm-source.ts";
import { announce, checkout, run } from "./shell.ts";
import { environmentFile, type Tools } from "./tools.ts";

/** Configures and builds a recipe in a folder of the cache. An interrupted build resumes. */
async function buildRecipe(recipe: string, folder: string, tools: Tools, inputs: string[] = []): Promise<void> {
  const { native, toolchainFile, env } = tools;
  if (!readdirSync(folder).includes("build.ninja")) {
    // Ninja rebuilds when a path or a date changes, so it builds from a copy of the recipe and not the checkout.
    const copy = join(folder, "recipe");
    cpSync(recipe, copy, { recursive: true });
    const variables = [`-DLLVM_SOURCE=${await fetchLlvmSource()}`, `-DNATIVE_PREFIX=${native}`, ...inputs];
    await run("cmake", ["-G", "Ninja", "-S", copy, "-B", folder, "--toolchain", toolchainFile, ...variables], { env });
  }
  await run("ninja", ["-C", folder, "-j", String(availableParallelism())], {
    env: { ...env, NINJA_STATUS: "[%f/%t, %w so far, about %W left] " },
  });
}

const filesIn = (recipe: string): string[] =>
  readdirSync(recipe)
    .sort()
    .map((file) => join(recipe, file));

const llvmRecipe = join(checkout, "wasm/toolchain/llvm");
const backEndRecipe = join(checkout, "wasm/toolchain/back-end");
const llvmInputs = (): string[] => [...filesIn(llvmRecipe), environmentFile("emscripten"), environmentFile("native")];

/** Returns a folder with LLVM's `include` and `lib`. */
export function buildLlvm(tools: Tools): Promise<string> {
  return cached(`llvm-wasm-${keyOfFiles(llvmInputs())}`, async (folder) => {
    announce("building LLVM for WebAssembly. This happens once, and resumes if you interrupt it.");
    await buildRecipe(llvmRecipe, folder, tools);
  });
}

/** The recipe of LLVM itself builds these. */
export const backEndsInLlvm = ["WebAssembly", "X86"];

const backEndFolder = (name: string): string =>
  `back-end-${name}-${keyOfFiles([...llvmInputs(), ...filesIn(backEndRecipe)])}`;

/** Whether the back end needs no build of its own, or has had it. */
export const isBackEndBuilt = (name: string): boolean => backEndsInLlvm.includes(name) || isCached(backEndFolder(name));

/** Returns the archive of one back end, which is named as in LLVM's lib/Target. */
export async function buildBackEnd(tools: Tools, name: string): Promise<string> {
  const llvm = await buildLlvm(tools);
  if (backEndsInLlvm.includes(name)) return join(llvm, "lib/libLLVMBackEnds.a");
  const folder = await cached(backEndFolder(name), async (folder) => {
    announce(`building LLVM's ${name} back end for WebAssembly. This happens once, and resumes if you interrupt it.`);
    await buildRecipe(backEndRecipe, folder, tools, [`-DBACK_END=${name}`, `-DLLVM_WASM=${llvm}`]);
  });
  return join(folder, "libBackEnd.a");
}
