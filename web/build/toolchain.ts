// Puts clang, the linker and musl's headers beside the engine, for web/engine/toolchain/toolchain-worker.ts.

import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { transform } from "esbuild";
import { zipSync } from "fflate";
import { cached, keyOfFiles } from "../../wasm/toolchain/cache.ts";
import { fetchMuslHeaders } from "../../wasm/toolchain/musl.ts";
import { announce, checkout } from "../../wasm/toolchain/shell.ts";
import { filesUnder } from "../cli/io/files-under.ts";
import { manifest } from "./manifest.ts";

const generated = join(checkout, "node_modules/@yowasp/clang/gen");

/** By their paths within the folder of headers. */
export async function readMuslHeaders(): Promise<Record<string, Uint8Array>> {
  const folder = await fetchMuslHeaders();
  return Object.fromEntries(filesUnder(folder).map((path) => [path, readFileSync(join(folder, path))]));
}

/** Returns the name of the folder that it made in `engineFolder`, and the size of the first download. */
export async function buildToolchain(engineFolder: string): Promise<{ folder: string; bytes: number }> {
  const version = manifest.devDependencies["@yowasp/clang"];
  const key = keyOfFiles([join(checkout, "wasm/toolchain/musl.ts")]).slice(0, 6);
  const name = `clang-${version}-${key}`;
  const binaries = readdirSync(generated).filter((file) => file !== "bundle.js");
  const packed = await cached(name, async (folder) => {
    announce("compressing the C and C++ front end");
    const pack = (file: string, data: Uint8Array): void => writeFileSync(join(folder, `${file}.gzip`), gzipSync(data));
    for (const file of binaries) pack(file, readFileSync(join(generated, file)));
    pack("musl.zip", zipSync(await readMuslHeaders(), { level: 0, mtime: "2000-01-01" }));
    // It then fetches its files in Node too, through the worker's own `fetch`.
    const script = await transform(readFileSync(join(generated, "bundle.js")), { define: { process: "undefined" } });
    writeFileSync(join(folder, "bundle.js"), script.code);
  });
  cpSync(packed, join(engineFolder, name), { recursive: true, filter: (path) => !path.endsWith(".complete") });
  return { folder: name, bytes: binaries.reduce((sum, file) => sum + statSync(join(packed, `${file}.gzip`)).size, 0) };
}
