// The step policy's answers against -Oz, in instructions, on programs that it never saw.
import { evaluateAll, openDataset, search } from "phasewalk";
import { choiceOf } from "../../web/training/corpus.ts";
import { heldOutFiles } from "./held-out.ts";
import { geometricMean, median, printTable } from "./report.ts";

const sampled = 300;

/** `npm run bench -- suggest:validation` measures the split on which settings are chosen. */
export async function measure([split] = ["test"]): Promise<void> {
  const uris = (await openDataset(`debian-v1/${split}`)).sample(sampled);
  const files = split === "test" ? await heldOutFiles() : [];
  const subjects = [
    ...uris.map((benchmark) => ({
      groups: [`debian-v1/${split}`, `  ${benchmark.split("/")[3]}`],
      choice: { benchmark },
    })),
    ...files.map((file) => ({ groups: ["the held-out files"], choice: choiceOf(file) })),
  ];
  const rows = [];
  for (const form of ["any", "passes"] as const) {
    const byGroup = new Map<string, { share: number; evaluations: number; seconds: number }[]>();
    for (const { groups, choice } of subjects) {
      const { best, evaluations, seconds } = await search({ ...choice, algorithm: "suggest", form });
      // For IR the search's own baseline is default<Oz>, which unrolls loops and so would flatter it.
      const [{ cost: oz }] = (await evaluateAll({ ...choice, sequences: [["clang<Oz>"]] })) as { cost: number }[];
      for (const group of groups) {
        byGroup.set(group, [...(byGroup.get(group) ?? []), { share: best.cost / oz, evaluations, seconds }]);
      }
    }
    for (const [group, results] of byGroup) {
      const shares = results.map(({ share }) => share);
      rows.push([
        group,
        form,
        results.length,
        100 * (1 - geometricMean(shares)),
        100 * (1 - median(shares)),
        shares.filter((share) => share < 1).length,
        shares.filter((share) => share > 1).length,
        Math.max(...results.map(({ evaluations }) => evaluations)),
        median(results.map(({ seconds }) => seconds)),
      ]);
    }
  }
  printTable("suggest: IR instructions against clang -Oz", [
    [
      "programs",
      "form",
      "number",
      "fewer, %",
      "at the median, %",
      "better",
      "worse",
      "most evaluations",
      "median seconds",
    ],
    ...rows,
  ]);
}
