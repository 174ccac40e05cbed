// Builds LLVM's libraries for WebAssembly, once per recipe.
import { cpSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { cached, keyOfFiles } from "./cache.ts";
import { fetchLlvmSource } from "./llvm-source.ts";
import { announce, checkout, run } from "./shell.ts";
import { environmentFile, type Tools } from "./tools.ts";

const recipe = join(checkout, "wasm/toolchain/llvm");

/** Returns a folder with LLVM's `include` and `lib`. */
export function buildLlvm({ native, toolchainFile, env }: Tools): Promise<string> {
  const recipeFiles = readdirSync(recipe).sort();
  const key = keyOfFiles([
    ...recipeFiles.map((file) => join(recipe, file)),
    environmentFile("emscripten"),
    environmentFile("native"),
  ]);
  return cached(`llvm-wasm-${key}`, async (folder) => {
    const source = await fetchLlvmSource();
    announce("building LLVM for WebAssembly. This happens once, and resumes if you interrupt it.");
    if (!readdirSync(folder).includes("build.ninja")) {
      // Ninja rebuilds when a path or a date changes, so it builds from a copy of the recipe and not the checkout.
      const copy = join(folder, "recipe");
      cpSync(recipe, copy, { recursive: true });
      const inputs = [`-DLLVM_SOURCE=${source}`, `-DNATIVE_PREFIX=${native}`];
      await run("cmake", ["-G", "Ninja", "-S", copy, "-B", folder, "--toolchain", toolchainFile, ...inputs], { env });
    }
    await run("ninja", ["-C", folder, "-j", String(availableParallelism())], {
      env: { ...env, NINJA_STATUS: "[%f/%t, %w so far, about %W left] " },
    });
  });
}
