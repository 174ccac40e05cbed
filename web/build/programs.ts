// Compiles benchmarks-small into the prepared modules that the engine ships.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { cached, sha256 } from "../../wasm/toolchain/cache.ts";
import { announce, checkout } from "../../wasm/toolchain/shell.ts";
import { resultOf } from "../engine/protocol/calls.ts";
import type { BenchmarkInfo, TargetInfo } from "../engine/protocol/catalog-types.ts";
import { clangCommand, headersFolder, type Language, languageOf } from "../engine/source/clang-command.ts";
import { treeOf } from "../engine/toolchain/file-tree.ts";
import { manifest } from "./manifest.ts";
import type { BuiltModule } from "./modules.ts";
import { type Headers, readHeaders } from "./toolchain.ts";

const sources = join(checkout, "benchmarks-small");

/** Returns nothing if the program does not compile for the target, as when its C library lacks a function. */
async function compile(
  file: string,
  source: string,
  row: TargetInfo,
  headers?: Headers,
): Promise<Uint8Array | undefined> {
  const command = clangCommand(file, languageOf(file) as Language, {
    row,
    triple: row.triple,
    isBundled: true,
    keepsLines: true,
  });
  const inputs = [manifest.devDependencies["@yowasp/clang"], ...(headers ? [headers.key] : []), ...command, source];
  const folder = await cached(`programs/${file}-${sha256(inputs.join("\0")).slice(0, 12)}`, async (folder) => {
    announce(`compiling ${file} for ${row.name}`);
    const { commands, runLLVM } = await import("@yowasp/clang");
    await runLLVM(undefined, {}, { fetchProgress: () => {} });
    const files = { [file]: source, [headersFolder]: treeOf(headers?.files ?? {}) };
    const chunks: Uint8Array[] = [];
    try {
      await commands.clang(command, files, { stdout: (chunk) => chunk && chunks.push(chunk.slice()) });
    } catch (error) {
      // Only clang's own verdict has an exit code. Any other failure must not be remembered.
      if ((error as { code?: number }).code === 1) return;
      throw error;
    }
    writeFileSync(join(folder, "program.ll"), Buffer.concat(chunks));
  });
  const path = join(folder, "program.ll");
  return existsSync(path) ? readFileSync(path) : undefined;
}

/** Writes each program's source, and its module with and without line tables, into `folder`, and describes them, smallest first. */
export async function buildPrograms(
  table: TargetInfo[],
  modules: BuiltModule[],
  folder: string,
): Promise<BenchmarkInfo[]> {
  const benchmarks: BenchmarkInfo[] = [];
  const headers = new Map<TargetInfo, Headers | undefined>();
  for (const row of table) headers.set(row, await readHeaders(row));
  for (const file of readdirSync(sources).filter((name) => /\.(c|cpp)$/.test(name))) {
    const { name } = parse(file);
    const source = readFileSync(join(sources, file), "utf8");
    let instructions = 0;
    const targets: BenchmarkInfo["targets"] = [];
    for (const row of table) {
      const data = await compile(file, source, row, headers.get(row));
      const isDefault = row === table[0];
      if (!data && isDefault) throw new Error(`${file} does not compile for ${row.name}.`);
      if (!data) {
        announce(`${file} does not compile for ${row.name}, so it is left out there`);
        continue;
      }
      const files = [{ name: file, data, isCompiled: true }];
      const request = { files, minsize: false, exports: [], features: [], context: "" };
      const { core } = modules.find(({ name }) => name === row.backEnd) as BuiltModule;
      const prepared = resultOf(core({ method: "prepare", request }));
      const lined = resultOf(core({ method: "prepare", request: { ...request, keepsLines: true } }));
      writeFileSync(join(folder, `${name}.${row.name}.bc`), prepared.bitcode);
      writeFileSync(join(folder, `${name}.${row.name}.lines.bc`), lined.bitcode);
      targets.push(row.name);
      if (isDefault) instructions = prepared.instructions;
    }
    writeFileSync(join(folder, `${file}.txt`), source);
    const description = source.slice("// ".length, source.indexOf("\n"));
    benchmarks.push({ name, file, description, instructions, targets });
  }
  return benchmarks.sort((a, b) => a.instructions - b.instructions);
}
