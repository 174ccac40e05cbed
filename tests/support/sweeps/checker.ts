// Searches and the checker's interpreter, each held against the machine itself. CI runs a few programs, and
// `npm run sweep` runs them all.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { explore, loadProgram, minimise, type ProgramChoice, type SearchResult, search } from "phasewalk";
import { checkout } from "../../../wasm/toolchain/shell.ts";
import { csmithProgram } from "../../../web/engine/datasets/csmith.ts";
import { unoptimised } from "../../../web/training/corpus.ts";
import { NativeCore, nativeTool } from "../native.ts";
import { type NativeRun, runNatively, runObject } from "../oracles/run-natively.ts";

/** A program for x86-64, and what it does when native clang compiles it without optimising. */
export interface NativeCase {
  choice: ProgramChoice;
  expected: NativeRun;
}

/** Small enough that a search of a few dozen evaluations gets far. */
export const smallCsmith = ["--max-funcs", "5", "--max-block-depth", "3"];
const secondsToFinish = 0.25;

export async function csmithIr(seed: number, ...flags: string[]): Promise<{ name: string; data: Buffer }> {
  const { file, include } = await csmithProgram(seed, smallCsmith);
  const data = nativeTool("clang", [
    "-w",
    `-I${include}`,
    ...unoptimised,
    ...flags,
    "-S",
    "-emit-llvm",
    file,
    "-o",
    "-",
  ]);
  return { name: `csmith-${seed}.ll`, data };
}

/** The first `count` Csmith programs that finish at once. Some run for ever. */
export async function csmithCases(count: number): Promise<NativeCase[]> {
  const cases: NativeCase[] = [];
  for (let seed = 1; cases.length < count; seed++) {
    const program = await csmithIr(seed);
    const object = nativeTool("clang", ["-w", "-O0", "-c", "-x", "ir", "-", "-o", "-"], program.data);
    const expected = runObject(object, [], secondsToFinish);
    if (expected.exitCode === 0) cases.push({ choice: { program }, expected });
  }
  return cases;
}

/** With `isToBeLinked`, C++ is compiled natively, since this machine has not the library of the bundled front end. */
export function bundledCases({ isToBeLinked = false } = {}): NativeCase[] {
  const folder = join(checkout, "benchmarks-small");
  return readdirSync(folder)
    .filter((file) => /\.(c|cpp)$/.test(file))
    .map((file) => {
      const flags = file.endsWith(".c") ? [] : ["-std=c++20"];
      const compile = (...more: string[]) =>
        nativeTool("clang", ["-w", ...flags, ...more, join(folder, file), "-c", "-o", "-"]);
      const choice =
        isToBeLinked && file.endsWith(".cpp")
          ? { program: { name: `${file}.bc`, data: compile(...unoptimised, "-emit-llvm") } }
          : { benchmark: basename(file).replace(/\..*/, ""), target: "x86-64" };
      return { choice, expected: runObject(compile()) };
    });
}

const nameOf = ({ benchmark, program }: ProgramChoice): string => benchmark ?? [program].flat()[0].name;
const isSame = (a: NativeRun, b: NativeRun): boolean => a.output === b.output && a.exitCode === b.exitCode;

/** What is wrong, if the interpreter prints or exits otherwise than the machine. */
export async function interpretAsNative({ choice, expected }: NativeCase): Promise<string | undefined> {
  const core = new NativeCore();
  try {
    const run = await core.call("interpretPlainly", { bitcode: (await loadProgram(choice)).bitcode });
    if (run.returned && isSame(run, expected)) return undefined;
    return `${nameOf(choice)}: ${JSON.stringify({ ...run, output: run.output.slice(-80) })}`;
  } finally {
    core.close();
  }
}

/** Passes that have been seen to make wrong code, with those that prepare the way for them. */
const risky = "sroa,instcombine,simplifycfg,prune-eh,attributor,newgvn,loop-fusion,mergefunc,gvn-hoist,iroutliner";

const searches: Record<string, (choice: ProgramChoice, seed: number) => Promise<SearchResult>> = {
  auto: (choice, seed) => search({ ...choice, seed, evaluations: 16 }),
  greedy: (choice) => search({ ...choice, algorithm: "greedy", evaluations: 400 }),
  random: (choice, seed) => search({ ...choice, algorithm: "random", seed, agents: 2, evaluations: 120 }),
  "tabular-q": (choice, seed) => search({ ...choice, algorithm: "tabular-q", seed, actions: risky, episodes: 12 }),
  explore: (choice) => explore({ ...choice, actions: risky, episodeLength: 4, topn: 1 }),
  minimise: (choice) => minimise({ ...choice, sequence: risky }),
};

/** What is wrong, if the answer of the algorithm whose turn it is does not run as the original does. */
export async function searchAndRun({ choice, expected }: NativeCase, turn: number): Promise<string | undefined> {
  const [algorithm, run] = Object.entries(searches)[turn % Object.keys(searches).length];
  const { best, rejected } = await run(choice, turn);
  for (const { culprit, reason } of rejected) console.log(`${nameOf(choice)}, ${algorithm}, ${culprit}: ${reason}`);
  const found = await runNatively({ ...choice, actions: best.actions });
  return isSame(found, expected) ? undefined : `${nameOf(choice)}, ${algorithm}: ${best.actions.join()}`;
}
