// What searches save against native `clang -Oz`, by llvm-size of the object that the user would get.
// Each search runs on two workers, in a newly started process.
import { announce } from "../../wasm/toolchain/shell.ts";
import { greedyScript, openSubject, type Subject } from "./bytes-subject.ts";
import { heldOutFiles, judgedTargets } from "./held-out.ts";
import { geometricMean, printTable } from "./report.ts";

const anyRecipe = (seconds: number) => async (subject: Subject) =>
  subject.emittedBytes(subject.search(`--seconds=${seconds}`).best);

const contenders: Record<string, [title: string, (subject: Subject) => Promise<number>]> = {
  short: ["3 s, any recipe", anyRecipe(3)],
  long: ["30 s, any recipe", anyRecipe(30)],
  flags: [
    "30 s, flags only",
    (subject) => subject.bytesWith(subject.search("--seconds=30", "--form=flags").best.flags),
  ],
  peer: ["The greedy script", greedyScript],
};

/** The whole takes over an hour, so `parts` can name rows to measure, and `half` for every second file. */
export async function measure(parts = Object.keys(contenders)): Promise<void> {
  const names = parts.filter((part) => part !== "half");
  const files = (await heldOutFiles()).filter((_, index) => !parts.includes("half") || index % 2 === 0);
  const saved = (ratio: number) => `${(100 * (1 - ratio)).toFixed(2)}%`;
  const rows = [];
  for (const [title, bytesOf] of names.map((name) => contenders[name])) {
    const byTarget: number[][] = [];
    for (const target of judgedTargets) {
      const ratios = [];
      for (const file of files) {
        const subject = await openSubject(file, target);
        ratios.push((await bytesOf(subject)) / (await subject.bytesWith([])));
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
  printTable("Bytes saved against clang -Oz", [["search", "all", ...judgedTargets, "least", "most"], ...rows]);
}
