// Puts the live-range encoder beside the engine: its worker, TensorFlow.js's WebAssembly and the trained weights.
import { copyFileSync } from "node:fs";
import { basename, join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { checkout } from "../../wasm/toolchain/shell.ts";

export const encoderFile = "web/engine/encoder/lr-encoder-1.safetensors";
const backendFile = "node_modules/@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm";

export async function buildEncoder(common: BuildOptions, engineFolder: string): Promise<void> {
  for (const file of [encoderFile, backendFile]) {
    copyFileSync(join(checkout, file), join(engineFolder, "data", basename(file)));
  }
  await build({
    ...common,
    entryPoints: ["web/engine/encoder/encoder-worker.ts"],
    outdir: engineFolder,
    minify: true,
    // The library would look for Node's modules, which a bundle for the web does not have.
    define: { process: "undefined" },
  });
}
