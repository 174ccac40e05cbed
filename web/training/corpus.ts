// The programs that everything mined or trained learns from, and those held out to judge it. They are fetched
// and compiled on first use, against the C and C++ headers that come with the native clang.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import type { TargetInfo } from "phasewalk";
import { cached, sha256 } from "../../wasm/toolchain/cache.ts";
import { checkout, run } from "../../wasm/toolchain/shell.ts";
import { installEnvironment, installTools } from "../../wasm/toolchain/tools.ts";
import { fetchHeaders } from "../build/toolchain.ts";
import { csmithPrograms } from "./csmith.ts";
import { type Part, packageSources, type Source } from "./packages.ts";

export { csmithPrograms };

/** `clang FLAGS -Oz -c SOURCE` compiles the same file again, from any folder. */
export interface CorpusFile extends Source {
  /** The source's file name without its extension: unique within the package. */
  name: string;
  /** Unoptimised bitcode, for x86-64 unless another target was asked for. */
  path: string;
  instructions: number;
}

const csmithSeeds = 12;
export const unoptimised = ["-O2", "-Xclang", "-disable-llvm-passes"];

function bundledSources(): Source[] {
  const folder = join(checkout, "benchmarks-small");
  return readdirSync(folder)
    .filter((file) => /\.(c|cpp)$/.test(file))
    .sort()
    .map((file) => ({
      package: "benchmarks-small",
      source: join(folder, file),
      flags: file.endsWith(".c") ? ["-std=c17"] : ["-std=c++20", "-fno-exceptions"],
    }));
}

async function csmithSources(): Promise<Source[]> {
  const { files, include } = await csmithPrograms(csmithSeeds);
  return files.map((source) => ({ package: "csmith", source, flags: [`-I${include}`] }));
}

async function compile(native: string, file: Source): Promise<CorpusFile> {
  const { name, base } = parse(file.source);
  const flags = ["-w", ...file.flags];
  const key = sha256([basename(native), ...flags, ...unoptimised, readFileSync(file.source)].join("\0")).slice(0, 12);
  const folder = await cached(`corpus/${file.package}/${name}-${key}`, async (folder) => {
    const path = join(folder, `${name}.bc`);
    // By its bare name, so that the module does not depend on where the source lies.
    const command = [...flags, ...unoptimised, "-c", "-emit-llvm", base, "-o", path];
    await run(join(native, "bin/clang"), command, { cwd: dirname(file.source) });
    const ir = execFileSync(join(native, "bin/llvm-dis"), [path, "-o", "-"], { encoding: "utf8", maxBuffer: 1 << 30 });
    writeFileSync(join(folder, "instructions"), String(ir.match(/^ {2}[%a-z]/gm)?.length ?? 0));
  });
  const instructions = Number(readFileSync(join(folder, "instructions"), "utf8"));
  return { ...file, flags, name, path: join(folder, `${name}.bc`), instructions };
}

/** The files of one part, in a fixed order. Those that hold only data are left out. */
export async function corpusFiles(part: Part): Promise<CorpusFile[]> {
  const native = await installEnvironment("native");
  const sources = await packageSources(part);
  if (part === "training") sources.push(...bundledSources(), ...(await csmithSources()));
  const files: CorpusFile[] = [];
  for (const source of sources) files.push(await compile(native, source));
  return files.filter(({ instructions }) => instructions > 0);
}

/** What makes native clang compile for the target as Phasewalk does, with the same C headers. */
export async function flagsForTarget(row: TargetInfo): Promise<string[]> {
  return [`--target=${row.triple}`, ...row.flags, "-nostdlibinc", "-isystem", String(await fetchHeaders(row))];
}

/** The packages' files of one part for a target. Those that need more than its C library has are left out. */
export async function targetCorpusFiles(part: Part, row: TargetInfo): Promise<CorpusFile[]> {
  if (row.library === "wasi") return wasmCorpusFiles(part);
  const [native, target] = [await installEnvironment("native"), await flagsForTarget(row)];
  const files: CorpusFile[] = [];
  for (const source of await packageSources(part)) {
    files.push(
      ...(await compile(native, { ...source, flags: [...source.flags, ...target] }).then(
        (file) => [file],
        () => [],
      )),
    );
  }
  return files.filter(({ instructions }) => instructions > 0);
}

/** The packages' files of one part for wasm32, against the C library that Emscripten's source holds. */
export async function wasmCorpusFiles(part: Part): Promise<CorpusFile[]> {
  const { native, emscripten } = await installTools();
  const headers = ["include", "lib/libc/musl/arch/emscripten", "lib/libc/musl/arch/generic", "lib/libc/musl/include"];
  const target = ["--target=wasm32-emscripten", ...headers.map((folder) => `-isystem${emscripten}/system/${folder}`)];
  const files: CorpusFile[] = [];
  for (const source of await packageSources(part)) {
    files.push(await compile(native, { ...source, flags: [...source.flags, ...target] }));
  }
  return files.filter(({ instructions }) => instructions > 0);
}
