// `npm run inst2vec` measures the committed model, and `npm run inst2vec -- --train` first makes it again.
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { announce, checkout, runScript } from "../../../wasm/toolchain/shell.ts";
import { formatTable } from "../../cli/io/output.ts";
import { corpusFiles } from "../corpus.ts";
import { type FrontEnd, frontEnds, runTrainer, stateFile } from "./states.ts";

const model = join(checkout, "core/observations/inst2vec/inst2vec-1.bin");
const optimised = ["random", "default<Oz>", "default<O3>"];

async function train(): Promise<void> {
  const sources: string[] = [];
  for (const [number, file] of (await corpusFiles("training")).entries()) {
    announce(`reading ${file.package}/${file.name}`);
    const paths: string[] = [];
    for (const [turn, frontEnd] of frontEnds.entries()) {
      // The slow states are shared out among a file's front ends.
      const slow = optimised.filter((_, index) => index === (number + turn) % optimised.length);
      for (const state of ["start", "sroa", ...slow]) paths.push(await stateFile(file, frontEnd, state));
    }
    sources.push(paths.join("\n"));
  }
  writeFileSync(model, runTrainer("train", ...sources));
}

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

async function reportUnknown(): Promise<void> {
  const files = await corpusFiles("held-out");
  const states = ["start", ...optimised];
  const rows = [["front end", ...states, "all"]];
  for (const frontEnd of ["x86-64, clang 19", "wasm32, clang 21"] satisfies FrontEnd[]) {
    announce(`reading the held-out packages: ${frontEnd}`);
    const columns: string[][] = [];
    for (const state of states) {
      const paths: string[] = [];
      for (const file of files) paths.push(await stateFile(file, frontEnd, state));
      columns.push(paths);
    }
    const cells = [...columns, columns.flat()].map((paths) => {
      const { unknown, statements } = JSON.parse(runTrainer("unknown", model, ...paths).toString());
      return percent(unknown / statements);
    });
    rows.push([frontEnd, ...cells]);
  }
  console.log(`Unknown statements in the ${files.length} held-out files\n\n${formatTable(rows)}`);
}

function reportNeighbours(): void {
  const { entries, trained, random } = JSON.parse(runTrainer("neighbours", model).toString());
  const rows = [
    ["nearest neighbour has", "trained", "random vectors"],
    ["the same opcode", percent(trained.opcode), percent(random.opcode)],
    ["the same type", percent(trained.type), percent(random.type)],
  ];
  console.log(`\n${entries} entries in ${statSync(model).size} bytes\n\n${formatTable(rows)}`);
}

runScript(async () => {
  if (process.argv.includes("--train")) await train();
  await reportUnknown();
  reportNeighbours();
});
