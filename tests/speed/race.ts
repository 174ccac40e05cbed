// How soon a search reaches the size that the greedy script ends with. Both have the same two cores.
import { greedyScript, openSubject } from "./bytes-subject.ts";
import { heldOutFiles, judgedTargets } from "./held-out.ts";
import { median, printTable } from "./report.ts";

export async function measure(): Promise<void> {
  const rows = [];
  const shares: number[] = [];
  // The targets take turns, which keeps this to a few minutes.
  for (const [index, file] of (await heldOutFiles()).entries()) {
    const target = judgedTargets[index % judgedTargets.length];
    const subject = await openSubject(file, target);
    const began = performance.now();
    const goal = await greedyScript(subject);
    const script = (performance.now() - began) / 1000;

    const { curve, seconds } = subject.search(`--seconds=${script}`);
    // Starting the process, loading the program and printing the result count against the search.
    const outside = (performance.now() - began) / 1000 - script - seconds;
    const reached = outside + (curve.find(({ cost }) => cost <= goal)?.seconds ?? Infinity);
    shares.push(reached / script);
    rows.push([file.name, target, goal, script, reached, reached / script]);
  }
  printTable("Seconds to reach the greedy script's size. A search gets as long as the script took.", [
    ["program", "target", "bytes", "the script", "the search", "search ÷ script"],
    ...rows,
    ["median", "", "", "", "", median(shares)],
  ]);
}
