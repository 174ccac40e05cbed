// Two workers against one on the very same work, each in a newly started process.
// Two processes of one worker each, side by side, share nothing. They show how much the machine's second core can give.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { cliPath } from "../support/cli.ts";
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
    const rows = [];
    for (const { name, path } of files) {
      const secondsOn = async (workers: number, amount: number): Promise<number> => {
        const command = [cliPath, ...commandFor(amount), path, `--workers=${workers}`, "--json"];
        return JSON.parse((await promisify(execFile)(process.execPath, command, { maxBuffer: 1 << 30 })).stdout)
          .seconds;
      };
      let [amount, one] = [first, await secondsOn(1, first)];
      while (one < shortestSeconds) {
        amount = Math.ceil((amount * 1.6 * shortestSeconds) / one);
        one = await secondsOn(1, amount);
      }
      const two = await secondsOn(2, amount);
      const sideBySide = await Promise.all([secondsOn(1, amount), secondsOn(1, amount)]);
      rows.push([name, amount, one, two, one / two, one / sideBySide[0] + one / sideBySide[1]]);
    }
    printTable(`${search}, in seconds`, [
      ["program", "states or evaluations", "1 worker", "2 workers", "times as fast", "two processes"],
      ...withMeans(rows, [4, 5]),
    ]);
  }
}
