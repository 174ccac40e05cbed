// `phasewalk evaluate` and `phasewalk score`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readStates } from "phasewalk";
import { afterAll, expect, test } from "vitest";
import { cliPath, phasewalk, phasewalkJson } from "../../support/cli.ts";
import { folderWith } from "../../support/scratch.ts";
import { sum, sumPath } from "../../support/sum.ts";

const scratch = mkdtempSync(join(tmpdir(), "phasewalk-"));
const [folder, csv] = [join(scratch, "programs"), join(scratch, "results.csv")];
afterAll(() => rmSync(scratch, { recursive: true }));

mkdirSync(folder);
copyFileSync(sumPath, join(folder, "a sum.ll"));
writeFileSync(join(folder, "broken.ll"), "define nonsense");
writeFileSync(join(folder, "notes.txt"), "Not a program.");
writeFileSync(
  join(folder, "twice.LL"),
  sum.data + sum.data.slice(sum.data.indexOf("define")).replace("@sum", "@again"),
);

test("evaluate scores a folder past a bad file, and score agrees from the CSV", () => {
  const flags = ["--algorithm=greedy", "--actions=mem2reg,instsimplify", "--reward=IrInstructionCount", "--runs=2"];
  const { status, stdout, stderr } = phasewalk("evaluate", folder, ...flags, `--output=${csv}`, "--json");
  expect([status, stderr]).toEqual([1, expect.stringContaining("broken.ll is left out")]);
  const result = JSON.parse(stdout);
  expect(result).toMatchObject({ runs: 4, failures: [{ program: join(folder, "broken.ll") }] });
  expect(result.score).toBeCloseTo(Math.sqrt(10 * 20), 10);

  const states = readStates(readFileSync(csv));
  expect(states).toEqual(result.states);
  expect(states.map(({ reward }) => reward)).toEqual([10, 10, 20, 20]);
  expect(states[0]).toMatchObject({
    benchmark: "benchmark://user-v0/a%20sum.ll",
    commandline: "opt -mem2reg -instsimplify input.bc -o output.bc",
  });
  expect(phasewalkJson("score", csv, folder, "--reward=IrInstructionCount").score).toBe(result.score);
});

test("each run has the next seed", () => {
  const flags = ["gcd", "--algorithm=random", "--evaluations=60"];
  const lines = (...more) => phasewalkJson("evaluate", ...flags, ...more).states.map((state) => state.commandline);
  const [first, second] = lines("--seed=5", "--runs=2");
  expect(second).not.toBe(first);
  expect(lines("--seed=6")).toEqual([second]);
});

test("a fixed sequence is scored in instructions and bytes, and -Oz itself has shares of 1", () => {
  const flags = ["phasewalk-v1", "--sample=2", "--target=thumb"];
  expect(phasewalkJson("evaluate", ...flags, "--sequence=clang<Oz>")).toMatchObject({
    runs: 2,
    score: 1,
    instructions: 1,
    bytes: 1,
  });
  const { programs } = phasewalkJson("evaluate", ...flags, "--sequence=sroa");
  const [{ benchmark, bytes }] = programs;
  const sizes = phasewalkJson("size", benchmark, "--actions=sroa");
  expect(bytes).toBeCloseTo(sizes.bytes / sizes.baseline, 9);
});

test("an evaluation that was killed goes on from its rows, and no other command discards them", async () => {
  const output = join(folderWith(), "results.csv");
  const flags = ["gcd", "crc32", "sieve", "--algorithm=random", "--evaluations=150", "--runs=3"];
  const child = spawn(process.execPath, [cliPath, "evaluate", ...flags, `--output=${output}`], { stdio: "ignore" });
  const ended = once(child, "exit");
  await expect.poll(() => existsSync(`${output}.unfinished`), { timeout: 300_000, interval: 5 }).toBe(true);
  child.kill("SIGKILL");
  await ended;
  const kept = readStates(readFileSync(output));
  expect(kept.length).toBeLessThan(9);

  expect(phasewalk("evaluate", ...flags, "--seed=1", `--output=${output}`).stderr).toContain(
    "is an unfinished evaluation",
  );
  const resumed = phasewalkJson("evaluate", ...flags, `--output=${output}`);
  // The times show that these runs were not made again.
  expect(resumed.states.slice(0, kept.length)).toEqual(kept);
  expect([readStates(readFileSync(output)), existsSync(`${output}.unfinished`)]).toEqual([resumed.states, false]);
  const untimed = ({ byRun }) => byRun.map(({ walltime: _, ...run }) => run);
  expect(untimed(resumed)).toEqual(untimed(phasewalkJson("evaluate", ...flags)));
  expect(resumed.byRun).toHaveLength(3);
});

test("a false claim is left out, and one reward of 0 makes the score 0", () => {
  // -Oz saves 11 instructions of sum.ll, and mem2reg 9.
  const rows = [`${9 / 11},1,-mem2reg`, "0,2,-barrier", "1,3,-mem2reg"].map(
    (row) => `benchmark://user-v0/sum.ll,${row}`,
  );
  writeFileSync(csv, rows.join("\n"));
  const { status, stdout, stderr } = phasewalk("score", csv, sumPath, "--json");
  expect([status, JSON.parse(stdout)]).toMatchObject([1, { runs: 2, score: 0, walltime: 1.5 }]);
  expect(stderr).toMatch(/State 3 .* claims a reward of 1, but its replay earns 0.818/);
});

test("files of one name are told apart by their folders, in evaluate and in score", () => {
  const paths = ["a sum.ll", "twice.LL"].map((name, index) => {
    mkdirSync(join(scratch, `p${index + 1}`));
    copyFileSync(join(folder, name), join(scratch, `p${index + 1}/main.ll`));
    return join(scratch, `p${index + 1}/main.ll`);
  });
  const flags = ["--algorithm=greedy", "--actions=mem2reg", "--reward=IrInstructionCount", `--output=${csv}`];
  const { programs } = phasewalkJson("evaluate", ...paths, ...flags);
  expect(programs.map(({ benchmark, score }) => [benchmark, Math.round(score)])).toEqual([
    ["benchmark://user-v0/p1%2Fmain.ll", 9],
    ["benchmark://user-v0/p2%2Fmain.ll", 18],
  ]);
  expect(phasewalkJson("score", csv, ...paths.toReversed(), "--reward=IrInstructionCount").programs).toEqual(programs);
});

test.each([
  [[scratch], "holds no .ll"],
  [[sumPath, sumPath], "sum.ll is named twice"],
  [["--algorithm=magic"], "Unknown algorithm 'magic'"],
  [["--runs=0"], "--runs takes"],
  [["csmith-v0"], "Give --sample=N"],
  [["--sequence=sroa", "--algorithm=auto"], "not both"],
])("evaluate %j is refused", (args, message) => {
  expect(phasewalk("evaluate", ...args)).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
