// Compiles benchmarks-small into the prepared modules that the engine ships.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { cached, sha256 } from "../../wasm/toolchain/cache.ts";
import { announce, checkout } from "../../wasm/toolchain/shell.ts";
import type { BenchmarkInfo } from "../engine/catalog-types.ts";
import type { Prepared } from "../engine/core.ts";
import type { Instance } from "../engine/instance.ts";
import { readReply } from "../engine/values.ts";
import { manifest } from "./manifest.ts";

const sources = join(checkout, "benchmarks-small");

/** Unoptimised IR that is free of optnone and noinline, and has readable names. */
const flags = ["-O1", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-S", "-emit-llvm"];

async function compile(file: string, source: string): Promise<Uint8Array> {
  const isC = file.endsWith(".c");
  const language = isC ? ["-std=c17"] : ["-std=c++20", "-fno-exceptions"];
  // Writing to a file copies it again on every write, so the IR comes by standard output.
  const command = [...language, ...flags, file, "-o", "-"];
  const key = sha256([manifest.devDependencies["@yowasp/clang"], ...command, source].join("\0")).slice(0, 12);
  const folder = await cached(`programs/${file}-${key}`, async (folder) => {
    announce(`compiling ${file}`);
    const { commands } = await import("@yowasp/clang");
    const chunks: Uint8Array[] = [];
    await commands[isC ? "clang" : "clang++"](
      command,
      { [file]: source },
      { stdout: (chunk) => chunk && chunks.push(chunk.slice()) },
    );
    writeFileSync(join(folder, "program.ll"), Buffer.concat(chunks));
  });
  return readFileSync(join(folder, "program.ll"));
}

/** Writes each program's module and source into `folder`, and describes them, smallest first. */
export async function buildPrograms(core: Instance, folder: string): Promise<BenchmarkInfo[]> {
  const benchmarks: BenchmarkInfo[] = [];
  for (const file of readdirSync(sources).filter((name) => /\.(c|cpp)$/.test(name))) {
    const { name } = parse(file);
    const source = readFileSync(join(sources, file), "utf8");
    const call = { method: "prepare", request: JSON.stringify({ name: file }), blobs: [await compile(file, source)] };
    const { bitcode, instructions } = readReply<Prepared>(core(call));
    writeFileSync(join(folder, `${name}.wasm32.bc`), bitcode);
    writeFileSync(join(folder, `${file}.txt`), source);
    const description = source.slice("// ".length, source.indexOf("\n"));
    benchmarks.push({ name, file, description, instructions, targets: ["wasm32"] });
  }
  return benchmarks.sort((a, b) => a.instructions - b.instructions);
}
