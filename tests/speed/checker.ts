// The checker itself, on the held-out files. None of them has a main.
import { readFileSync } from "node:fs";
import { corpusFiles } from "../../web/training/corpus.ts";
import { phasewalkJson } from "../support/cli.ts";
import { NativeCore } from "../support/native.ts";
import { heldOutFiles } from "./held-out.ts";
import { median, printTable } from "./report.ts";

const faultsWanted = 500;
const levels = ["O1", "O2", "O3", "Os", "Oz"];

const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(1)}%`;
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** Coverage, false alarms and seeded faults do not depend on the build, so the native one measures them. */
async function measureReach(): Promise<void> {
  const core = new NativeCore();
  const files = [];
  for (const { name, path } of await corpusFiles("held-out")) {
    const bitcode = readFileSync(path);
    await core.call("open", { bitcode }, name);
    const verdicts = [];
    for (const step of ["sroa", ...levels.map((level) => `default<${level}>`)])
      verdicts.push(await core.call("check", { steps: [step] }, name));
    const { blocks, blocksWithRoom } = await core.call("seedFaultsPlainly", { bitcode });
    const alarms = verdicts.filter(({ status }) => status === "failed");
    for (const { errors } of alarms) console.log(`${name}: ${errors}`);
    files.push({
      name,
      bitcode,
      blocks,
      blocksWithRoom,
      ran: verdicts[0].coverage,
      outside: verdicts.at(-1).coverage,
      alarms,
    });
  }

  // Each file gets faults in proportion to its blocks, and more are drawn until enough lie in blocks that ran.
  const faults = [];
  const room = sum(files.map(({ blocksWithRoom }) => blocksWithRoom));
  for (let seed = 0, missing = faultsWanted; missing > 0; seed++) {
    for (const { bitcode, blocksWithRoom } of files) {
      const count = Math.round((Math.max(missing, 100) * blocksWithRoom) / room);
      faults.push(...(await core.call("seedFaultsPlainly", { count, seed, bitcode })).faults);
    }
    missing = faultsWanted - faults.filter(({ ran }) => ran).length;
  }
  core.close();

  const blocks = sum(files.map((file) => file.blocks));
  const share = (key: "ran" | "outside") => percent(sum(files.map((file) => file[key] * file.blocks)), blocks);
  printTable("The checker: blocks of the original that ran", [
    ["program", "blocks", "around sroa", "across -Oz", "false alarms on five levels"],
    ...files.map((file) => [
      file.name,
      file.blocks,
      percent(file.ran, 1),
      percent(file.outside, 1),
      file.alarms.length,
    ]),
    ["all blocks", blocks, share("ran"), share("outside"), sum(files.map(({ alarms }) => alarms.length))],
  ]);
  const rowOf = (kind: string, some: typeof faults) => {
    const caught = (among: typeof faults) => percent(among.filter((fault) => fault.caught).length, among.length);
    const reached = some.filter(({ ran }) => ran);
    return [kind, reached.length, caught(reached), some.length, caught(some)];
  };
  const kinds = [...new Set<string>(faults.map(({ kind }) => kind))].sort();
  printTable("The checker: seeded faults", [
    ["kind", "in blocks that ran", "caught", "in all blocks", "caught"],
    ...kinds.map((kind) =>
      rowOf(
        kind,
        faults.filter((fault) => fault.kind === kind),
      ),
    ),
    rowOf("all", faults),
  ]);
}

async function measureTime(): Promise<void> {
  const rows = (await heldOutFiles()).map(({ name, path }) => {
    const [unchecked, checked] = [["--no-validate"], []].map((flags) =>
      phasewalkJson("search", path, "--seconds=3", "--workers=2", ...flags),
    );
    const added = checked.seconds - unchecked.seconds;
    return [name, unchecked.seconds, checked.seconds, added / 3, checked.evaluations / unchecked.evaluations] as const;
  });
  const middle = (column: number) => median(rows.map((row) => Number(row[column])));
  printTable("The checker: time added to a three-second search", [
    ["program", "seconds unchecked", "seconds checked", "added ÷ 3 s", "evaluations, checked ÷ unchecked"],
    ...rows.map((row) => [...row]),
    ["median", middle(1), middle(2), middle(3), middle(4)],
    ["most", "", "", Math.max(...rows.map((row) => row[3])), ""],
  ]);
}

export async function measure(): Promise<void> {
  await measureReach();
  await measureTime();
}
