// Whole files of a few of debian-v1's packages, compiled by native clang on first use. They serve what must run on any
// target or be compared with clang itself: mining options and endings, and the held-out files of the benchmark.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import type { ProgramChoice, TargetInfo } from "phasewalk";
import { cached, sha256 } from "../../wasm/toolchain/cache.ts";
import { checkout, run } from "../../wasm/toolchain/shell.ts";
import { installEnvironment, installTools } from "../../wasm/toolchain/tools.ts";
import { fetchHeaders } from "../build/toolchain.ts";
import { csmithProgram } from "../engine/datasets/csmith.ts";
import { listUnits, packageNamed, unpackPackage } from "../engine/datasets/package-sources.ts";

const parts = { training: ["lua5.4", "expat", "cjson", "sqlite3"], "held-out": ["zlib", "libpng1.6"] };
export type Part = keyof typeof parts;

/** A source file, and the flags that any compilation of it needs. */
export interface Source {
  package: string;
  source: string;
  flags: string[];
}

/** `clang FLAGS -Oz -c SOURCE` compiles the same file again, from any folder. */
export interface CorpusFile extends Source {
  /** The source's file name without its extension: unique within the package. */
  name: string;
  /** Unoptimised bitcode, for x86-64 unless another target was asked for. */
  path: string;
  instructions: number;
}

export const choiceOf = ({ name, path }: CorpusFile): ProgramChoice => ({
  program: { name: `${name}.bc`, data: readFileSync(path) },
});

const csmithSeeds = 12;
export const unoptimised = ["-O2", "-Xclang", "-disable-llvm-passes"];

async function packageSources(part: Part): Promise<Source[]> {
  const sources: Source[] = [];
  for (const row of parts[part].map(packageNamed)) {
    const folder = await unpackPackage(row);
    const { D = [], I = [] } = row;
    const flags = [...D.map((macro) => `-D${macro}`), ...I.map((name) => `-I${join(folder, name)}`)];
    for (const unit of await listUnits(row)) sources.push({ package: row.source, source: join(folder, unit), flags });
  }
  return sources;
}

/** The Csmith programs of seeds 1 to `count`. */
export async function csmithPrograms(count: number): Promise<{ files: string[]; include: string }> {
  const files: string[] = [];
  for (let seed = 1; seed <= count; seed++) files.push((await csmithProgram(seed)).file);
  return { files, include: (await csmithProgram(1)).include };
}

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
async function wasmCorpusFiles(part: Part): Promise<CorpusFile[]> {
  const { native, emscripten } = await installTools();
  const headers = ["include", "lib/libc/musl/arch/emscripten", "lib/libc/musl/arch/generic", "lib/libc/musl/include"];
  const target = ["--target=wasm32-emscripten", ...headers.map((folder) => `-isystem${emscripten}/system/${folder}`)];
  const files: CorpusFile[] = [];
  for (const source of await packageSources(part)) {
    files.push(await compile(native, { ...source, flags: [...source.flags, ...target] }));
  }
  return files.filter(({ instructions }) => instructions > 0);
}
