// What searches save against native `clang -Oz`, by llvm-size of the object that the user would get.
// Each search runs on two workers, in a newly started process.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { catalog, requireByName, type TargetInfo } from "phasewalk";
import { announce } from "../../wasm/toolchain/shell.ts";
import { type CorpusFile, flagsForTarget } from "../../web/training/corpus.ts";
import { phasewalkJson } from "../support/cli.ts";
import { nativeTool } from "../support/native.ts";
import { textAndData } from "../support/oracles/object-size.ts";
import { settingsFor } from "../support/sweeps/options.ts";
import { heldOutFiles, judgedTargets } from "./held-out.ts";
import { geometricMean, printTable } from "./report.ts";

/** One file for one target. Searches start from what native clang gives its own passes. */
async function openSubject({ source, flags }: CorpusFile, row: TargetInfo, folder: string) {
  const command = [...(await flagsForTarget(row)), ...flags, "-Oz", "-c", source, "-o", "-"];
  const bitcode = join(folder, "start.bc");
  writeFileSync(bitcode, nativeTool("clang", [...command, "-Xclang", "-disable-llvm-passes", "-emit-llvm"]));
  return {
    row,
    bytesWith: (more: string[]) => textAndData(nativeTool("clang", [...command, ...more])),
    search(...options: string[]) {
      const { best, validation } = phasewalkJson("search", bitcode, "--reward=CodeSizeOz", "--workers=2", ...options);
      if (validation.status === "failed") throw new Error(`The answer for ${source} is wrong.`);
      return best;
    },
    emittedBytes({ actions }) {
      const object = join(folder, "answer.o");
      phasewalkJson("emit", bitcode, "--minsize", `--actions=${actions.join()}`, "-o", object);
      return textAndData(readFileSync(object));
    },
  };
}
type Subject = Awaited<ReturnType<typeof openSubject>>;

/** The peer: tries each option alone with native clang, then adds those that helped, best first, if they still help. */
function greedyScript({ row, bytesWith }: Subject): number {
  const flagsOf = (setting: string) => ["-mllvm", `-${setting}`];
  let best = { flags: [], bytes: bytesWith([]) };
  const alone = settingsFor(row).map((setting) => ({ setting, bytes: bytesWith(flagsOf(setting)) }));
  for (const { setting } of alone.filter(({ bytes }) => bytes < best.bytes).sort((a, b) => a.bytes - b.bytes)) {
    const flags = [...best.flags, ...flagsOf(setting)];
    const bytes = bytesWith(flags);
    if (bytes < best.bytes) best = { flags, bytes };
  }
  return best.bytes;
}

const contenders: Record<string, [title: string, (subject: Subject) => number]> = {
  short: ["3 s, any recipe", (subject) => subject.emittedBytes(subject.search("--seconds=3"))],
  long: ["30 s, any recipe", (subject) => subject.emittedBytes(subject.search("--seconds=30"))],
  flags: ["30 s, flags only", (subject) => subject.bytesWith(subject.search("--seconds=30", "--form=flags").flags)],
  peer: ["The greedy script", greedyScript],
};

/** The whole takes over an hour, so `parts` can name rows to measure, and `half` for every second file. */
export async function measure(parts = Object.keys(contenders)): Promise<void> {
  const names = parts.filter((part) => part !== "half");
  const files = (await heldOutFiles()).filter((_, index) => !parts.includes("half") || index % 2 === 0);
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-bytes-"));
  const saved = (ratio: number) => `${(100 * (1 - ratio)).toFixed(2)}%`;
  const rows = [];
  for (const [title, bytesOf] of names.map((name) => contenders[name])) {
    const byTarget: number[][] = [];
    for (const target of judgedTargets) {
      const ratios = [];
      for (const file of files) {
        const subject = await openSubject(file, requireByName(catalog.targets, "target", target), folder);
        ratios.push(bytesOf(subject) / subject.bytesWith([]));
        announce(`${title}, ${target}, ${file.name}: ${saved(ratios.at(-1))}`);
      }
      byTarget.push(ratios);
    }
    const all = byTarget.flat();
    rows.push([
      title,
      ...[all, ...byTarget].map(geometricMean).map(saved),
      saved(Math.max(...all)),
      saved(Math.min(...all)),
    ]);
  }
  rmSync(folder, { recursive: true });
  printTable("Bytes saved against clang -Oz", [["search", "all", ...judgedTargets, "least", "most"], ...rows]);
}
