// Puts clang, the linker and the C libraries' headers beside the engine, for web/engine/toolchain/toolchain-worker.ts.

import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { transform } from "esbuild";
import { zipSync } from "fflate";
import { cached, sha256 } from "../../wasm/toolchain/cache.ts";
import { fetchMuslHeaders } from "../../wasm/toolchain/musl.ts";
import { fetchNewlibHeaders } from "../../wasm/toolchain/newlib.ts";
import { announce, checkout } from "../../wasm/toolchain/shell.ts";
import { filesUnder } from "../cli/io/files-under.ts";
import type { TargetInfo } from "../engine/protocol/catalog-types.ts";
import { headersArchive } from "../engine/source/clang-command.ts";
import { manifest } from "./manifest.ts";

const generated = join(checkout, "node_modules/@yowasp/clang/gen");

/** The fetchers by the first part of a target's `library`. The second part is the library's name for the architecture. */
const fetchers: Record<string, (architecture: string) => Promise<string>> = {
  musl: fetchMuslHeaders,
  newlib: fetchNewlibHeaders,
};

export interface Headers {
  /** By their paths within the folder of headers. */
  files: Record<string, Uint8Array>;
  /** A hash of them all. */
  key: string;
}

/** The folder of the target's C headers, unless they come with clang. */
export async function fetchHeaders(row: TargetInfo): Promise<string | undefined> {
  if (!headersArchive(row)) return undefined;
  const [library = "", architecture = ""] = row.library.split("/");
  const folder = await fetchers[library]?.(architecture);
  if (!folder) throw new Error(`Nothing fetches ${row.library}, the C library of ${row.name}.`);
  return folder;
}

/** The headers that clang lacks for a target, if it lacks any. */
export async function readHeaders(row: TargetInfo): Promise<Headers | undefined> {
  const folder = await fetchHeaders(row);
  if (!folder) return undefined;
  const files = filesUnder(folder)
    .sort()
    .map((path) => [path, readFileSync(join(folder, path))] as const);
  return { files: Object.fromEntries(files), key: sha256(files.map(([path, data]) => path + sha256(data)).join()) };
}

/** Returns the name of the folder that it made in `engineFolder`, and the size of the first download. */
export async function buildToolchain(
  targets: TargetInfo[],
  engineFolder: string,
): Promise<{ folder: string; bytes: number }> {
  const version = manifest.devDependencies["@yowasp/clang"];
  const archives = new Map<string | undefined, Headers | undefined>();
  for (const row of targets) archives.set(headersArchive(row), await readHeaders(row));
  const key = sha256([...archives].map(([archive, headers]) => `${archive} ${headers?.key}`).join()).slice(0, 6);
  const name = `clang-${version}-${key}`;
  const binaries = readdirSync(generated).filter((file) => file !== "bundle.js");
  const packed = await cached(name, async (folder) => {
    announce("compressing the C and C++ front end");
    const pack = (file: string, data: Uint8Array): void => writeFileSync(join(folder, `${file}.gzip`), gzipSync(data));
    for (const file of binaries) pack(file, readFileSync(join(generated, file)));
    for (const [archive, headers] of archives) {
      if (archive && headers) pack(archive, zipSync(headers.files, { level: 0, mtime: "2000-01-01" }));
    }
    // It then fetches its files in Node too, through the worker's own `fetch`.
    const script = await transform(readFileSync(join(generated, "bundle.js")), { define: { process: "undefined" } });
    writeFileSync(join(folder, "bundle.js"), script.code);
  });
  cpSync(packed, join(engineFolder, name), { recursive: true, filter: (path) => !path.endsWith(".complete") });
  return { folder: name, bytes: binaries.reduce((sum, file) => sum + statSync(join(packed, `${file}.gzip`)).size, 0) };
}
