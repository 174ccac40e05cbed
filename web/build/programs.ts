// Compiles benchmarks-small into the prepared modules that the engine ships.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { cached, sha256 } from "../../wasm/toolchain/cache.ts";
import { announce, checkout } from "../../wasm/toolchain/shell.ts";
import { resultOf } from "../engine/protocol/calls.ts";
import type { BenchmarkInfo } from "../engine/protocol/catalog-types.ts";
import type { Target } from "../engine/protocol/documents.ts";
import type { Instance } from "../engine/protocol/instance.ts";
import { clangCommand, type Language, languageOf, muslFolder, triples } from "../engine/source/clang-command.ts";
import { treeOf } from "../engine/toolchain/file-tree.ts";
import { manifest } from "./manifest.ts";
import { readMuslHeaders } from "./toolchain.ts";

const sources = join(checkout, "benchmarks-small");

const targets = Object.keys(triples) as Target[];

async function compile(file: string, source: string, target: Target): Promise<Uint8Array> {
  const command = clangCommand(file, languageOf(file) as Language, { target });
  const key = sha256([manifest.devDependencies["@yowasp/clang"], ...command, source].join("\0")).slice(0, 12);
  const folder = await cached(`programs/${file}-${key}`, async (folder) => {
    announce(`compiling ${file} for ${target}`);
    const { commands, runLLVM } = await import("@yowasp/clang");
    await runLLVM(undefined, {}, { fetchProgress: () => {} });
    const files = { [file]: source, [muslFolder]: treeOf(await readMuslHeaders()) };
    const chunks: Uint8Array[] = [];
    await commands.clang(command, files, { stdout: (chunk) => chunk && chunks.push(chunk.slice()) });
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
    let instructions = 0;
    for (const target of targets) {
      const files = [{ name: file, data: await compile(file, source, target), isCompiled: true }];
      const request = { files, minsize: false, exports: [], features: [], context: "" };
      const prepared = resultOf(core({ method: "prepare", request }));
      writeFileSync(join(folder, `${name}.${target}.bc`), prepared.bitcode);
      if (target === "wasm32") instructions = prepared.instructions;
    }
    writeFileSync(join(folder, `${file}.txt`), source);
    const description = source.slice("// ".length, source.indexOf("\n"));
    benchmarks.push({ name, file, description, instructions, targets });
  }
  return benchmarks.sort((a, b) => a.instructions - b.instructions);
}
