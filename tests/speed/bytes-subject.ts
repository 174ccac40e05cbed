// One held-out file for one target, as the benchmarks of bytes search it and as native clang compiles it.
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { catalog, requireByName } from "phasewalk";
import { installEnvironment } from "../../wasm/toolchain/tools.ts";
import { type CorpusFile, flagsForTarget } from "../../web/training/corpus.ts";
import { phasewalkJson } from "../support/cli.ts";
import { textAndData } from "../support/oracles/object-size.ts";
import { settingsFor } from "../support/sweeps/options.ts";

export const cores = 2;
const clangPath = join(await installEnvironment("native"), "bin/clang");
const folder = mkdtempSync(join(tmpdir(), "phasewalk-bytes-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** Searches start from what native clang gives its own passes. Only the latest subject can be used. */
export async function openSubject({ source, flags }: CorpusFile, target: string) {
  const row = requireByName(catalog.targets, "target", target);
  const command = [...(await flagsForTarget(row)), ...flags, "-Oz", "-c", source, "-o", "-"];
  const clang = async (more: string[]) =>
    (await promisify(execFile)(clangPath, [...command, ...more], { encoding: "buffer", maxBuffer: 1 << 28 })).stdout;
  const bitcode = join(folder, "start.bc");
  writeFileSync(bitcode, await clang(["-Xclang", "-disable-llvm-passes", "-emit-llvm"]));
  return {
    row,
    bytesWith: async (more: string[]) => textAndData(await clang(more)),
    search(...options: string[]) {
      const result = phasewalkJson("search", bitcode, "--reward=CodeSizeOz", `--workers=${cores}`, ...options);
      if (result.validation.status === "failed") throw new Error(`The answer for ${source} is wrong.`);
      return result;
    },
    emittedBytes({ actions }) {
      const object = join(folder, "answer.o");
      phasewalkJson("emit", bitcode, "--minsize", `--actions=${actions.join()}`, "-o", object);
      return textAndData(readFileSync(object));
    },
  };
}
export type Subject = Awaited<ReturnType<typeof openSubject>>;

/** The peer: tries each option alone with native clang, then adds those that helped, best first, if they still help. */
export async function greedyScript({ row, bytesWith }: Subject): Promise<number> {
  const flagsOf = (setting: string) => ["-mllvm", `-${setting}`];
  let best = { flags: [], bytes: await bytesWith([]) };
  const alone = settingsFor(row).map((setting) => ({ setting, bytes: 0 }));
  const untried = alone.values();
  const tryEach = async () => {
    for (const each of untried) each.bytes = await bytesWith(flagsOf(each.setting));
  };
  await Promise.all(Array.from({ length: cores }, tryEach));
  for (const { setting } of alone.filter(({ bytes }) => bytes < best.bytes).sort((a, b) => a.bytes - b.bytes)) {
    const flags = [...best.flags, ...flagsOf(setting)];
    const bytes = await bytesWith(flags);
    if (bytes < best.bytes) best = { flags, bytes };
  }
  return best.bytes;
}
