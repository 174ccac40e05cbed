// What searches find in three seconds on two workers, each in a newly started process.
import { phasewalkJson } from "../support/cli.ts";
import { heldOutFiles } from "./held-out.ts";
import { geometricMean, printTable, withMeans } from "./report.ts";

const searchFor = (path: string, ...flags: string[]) =>
  phasewalkJson("search", path, "--seconds=3", "--workers=2", ...flags);
const rivals = ["auto", "greedy", "random"];

export async function measure(): Promise<void> {
  const counts = [];
  const sizes = [];
  const rewards = [];
  for (const file of await heldOutFiles()) {
    const small = searchFor(file.path);
    // For IR the search's own baseline is default<Oz>, which unrolls loops and so would flatter it.
    const Oz = phasewalkJson("run", file.path, "--actions=clang<Oz>", "--observe=IrInstructionCount").observations
      .IrInstructionCount;
    counts.push([
      file.name,
      file.instructions,
      Oz,
      small.best.cost,
      small.best.cost / Oz,
      small.evaluations,
      small.seconds,
    ]);

    const found = rivals.map((name) => searchFor(file.path, `--algorithm=${name}`, "--actions=compilergym").best);
    sizes.push([file.name, ...found.map(({ cost }) => cost / Oz)]);
    rewards.push(found.map(({ reward }) => reward));
  }

  printTable("auto: IR instructions", [
    ["program", "start", "clang -Oz", "auto", "auto ÷ clang", "evaluations", "seconds"],
    ...withMeans(counts, [4, 5, 6]),
  ]);
  const scores = rivals.map((_, column) => geometricMean(rewards.map((row) => Math.max(0, row[column]))));
  printTable("On CompilerGym's 124 actions: instructions ÷ those of clang -Oz", [
    ["program", ...rivals],
    ...withMeans(sizes, [1, 2, 3]),
    ["CompilerGym's score", ...scores],
  ]);
}
