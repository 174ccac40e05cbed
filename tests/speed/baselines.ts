// How near the baselines are to native clang's own levels, on the held-out files.
import { corpusFiles } from "../../web/training/corpus.ts";
import { openSubject, sizesAfter } from "../support/oracles/clang-levels.ts";
import { judgedTargets } from "./held-out.ts";
import { geometricMean, printTable } from "./report.ts";

const percent = (ratio: number): string => `${ratio < 1 ? "" : "+"}${(100 * (ratio - 1)).toFixed(2)}%`;

export async function measure(): Promise<void> {
  const files = await corpusFiles("held-out");
  for (const target of judgedTargets) {
    const ratios = new Map<string, { name: string; ratio: number }[]>();
    for (const { name, source, flags } of files) {
      const subject = await openSubject(source, target, flags);
      for (const level of ["O3", "Oz"]) {
        const expected = await subject.sizesByClang(level);
        for (const form of ["bitcode", "source"] as const) {
          const found = await sizesAfter(subject[form], `clang<${level}>`);
          for (const unit of ["instructions", "bytes"] as const) {
            const row = `-${level} from ${form}, in ${unit}`;
            ratios.set(row, [...(ratios.get(row) ?? []), { name, ratio: found[unit] / expected[unit] }]);
          }
        }
      }
    }
    printTable(`${target}: the baseline against native clang`, [
      ["", "geometric mean", "least", "most"],
      ...[...ratios].map(([row, each]) => {
        const sorted = each.toSorted((a, b) => a.ratio - b.ratio);
        const ends = [sorted[0], sorted[sorted.length - 1]].map(({ name, ratio }) => `${percent(ratio)} ${name}`);
        return [row, percent(geometricMean(each.map(({ ratio }) => ratio))), ...ends];
      }),
    ]);
  }
}
