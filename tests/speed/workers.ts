// Two workers against one on the very same work, each in a newly started process.
import { phasewalkJson } from "../support/cli.ts";
import { heldOutFiles, tabularQActions } from "./held-out.ts";
import { printTable, withMeans } from "./report.ts";

const shortestSeconds = 10;

/** Each takes the amount of work, and begins with this much. */
const searches: Record<string, [first: number, (amount: number) => string[]]> = {
  explore: [
    2500,
    (states) => ["explore", `--actions=${tabularQActions}`, "--episode-length=8", `--max-states=${states}`],
  ],
  auto: [600, (evaluations) => ["search", `--evaluations=${evaluations}`]],
};

export async function measure(names = Object.keys(searches)): Promise<void> {
  const files = (await heldOutFiles()).filter((_, index) => index % 4 === 2);
  for (const search of names) {
    const [first, commandFor] = searches[search];
    const rows = files.map(({ name, path }) => {
      const secondsOn = (workers: number, amount: number): number =>
        phasewalkJson(...commandFor(amount), path, `--workers=${workers}`).seconds;
      let [amount, one] = [first, secondsOn(1, first)];
      while (one < shortestSeconds) {
        amount = Math.ceil((amount * 1.6 * shortestSeconds) / one);
        one = secondsOn(1, amount);
      }
      const two = secondsOn(2, amount);
      return [name, amount, one, two, one / two];
    });
    printTable(`${search}, in seconds`, [
      ["program", "states or evaluations", "1 worker", "2 workers", "times as fast"],
      ...withMeans(rows, [4]),
    ]);
  }
}
