// The command line loses no file and no result: to a typing slip, a full disk or a signal.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, lstatSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { readStates } from "phasewalk";
import { describe, expect, test, vi } from "vitest";
import { installEnvironment } from "../../../wasm/toolchain/tools.ts";
import { cliPath, inShell } from "../../support/cli.ts";
import { contentsOf, folderWith } from "../../support/scratch.ts";
import { sum } from "../../support/sum.ts";

const learn = "search gcd --algorithm=tabular-q --episodes=40 --no-validate";
const greedy = "--algorithm=greedy --actions=sroa,gvn";
const classroom = join(import.meta.dirname, "../../support/classroom");
const grade = `grade '${classroom}/v2.assignment.json' '${classroom}/v1.hand-in.json'`;
const precious = {
  "own.ll": sum.data,
  "own.c": '#include "own.h"\n',
  "own.h": "int f(void) { return 1; }\n",
  "steps.txt": "sroa",
  "res.csv": "last week's results",
  "old.bc": "an older module",
};

test.each([
  ["evaluate gdc --output=res.csv", "Unknown bundled program 'gdc'"],
  [`evaluate gcd gdc ${greedy} --output=res.csv`, "Unknown bundled program 'gdc'"],
  [`evaluate gcd own.lll ${greedy} --output=res.csv`, "There is no file own.lll."],
  ["evaluate gcd sha --actions=nosuch --output=res.csv", "Unknown pass 'nosuch'"],
  ["evaluate gcd sha --seconds=soon --output=res.csv", "seconds"],
  ["evaluate gcd sha --target=z80 --output=res.csv", "Unknown target 'z80'"],
  ["evaluate gcd --output=nodir/res.csv", "Cannot write nodir/res.csv: there is no folder nodir."],
  ["evaluate own.ll --output=own.ll", "Cannot write own.ll: this command reads it."],
  [`${learn} --save-table=nodir/q.json`, "Cannot write nodir/q.json: there is no folder nodir."],
  [`${learn} --save-table=own.ll/q.json`, "Cannot write own.ll/q.json: not a directory."],
  [`${learn} --save-table=.`, "it names a folder"],
  [`${learn} --save-table=`, "is empty"],
  [`${learn} --actions=@steps.txt --save-table=steps.txt`, "this command reads it"],
  ["search gcd --save-prepared=nodir/a.bc", "there is no folder nodir"],
  ["search gcd --save-prepared=old.bc --actions=nosuch", "Unknown pass 'nosuch'"],
  ["run own.ll --save-prepared=own.ll --actions=nosuch", "this command reads it"],
  ["run own.ll --save-prepared=old.bc --actions=nosuch", "Unknown pass 'nosuch'"],
  ["run own.ll --save-prepared=old.bc --observe=nosuch", "nosuch"],
  ["run own.ll --save-prepared=old.bc --observe=Bitcode --output=./old.bc", "two options name it"],
  ["run own.c --observe=Ir --output=own.h", "this command reads it"],
  ["link own.ll --save-prepared=old.bc --actions=nosuch", "Unknown pass 'nosuch'"],
  ["validate own.ll --save-prepared=old.bc --actions=nosuch", "Unknown pass 'nosuch'"],
  ["emit own.ll --save-prepared=old.bc -o a.exe", "a.exe must end in one of: .ll"],
  ["emit own.ll --save-prepared=old.bc -o nodir/a.ll", "there is no folder nodir"],
  ["emit own.ll --save-prepared=old.bc --deadline=0 -o a.ll", "above 0"],
  ["mlgo trace gcd --problem=inlining -o nodir/a.npz", "there is no folder nodir"],
  ["mlgo trace gcd --problem=inlining --buckets=res.csv", "it is not a folder"],
  ["mlgo train gcd --problem=inlining -o nodir/a.policy", "there is no folder nodir"],
  [`${grade} --csv=nodir/marks.csv`, "there is no folder nodir"],
  ["mlgo train own.c --problem=inlining -o own.c", "this command reads it"],
])("%s does no work and changes no file", (command, message) => {
  const folder = folderWith(precious);
  const { status, stdout, stderr } = inShell(folder, `phasewalk ${command}`);
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toMatch(/^phasewalk: [^\n]+\n$/);
  expect(stderr).toContain(message);
  expect(contentsOf(folder)).toEqual(precious);
});

test("results stay if no program gives a row", () => {
  const folder = folderWith({ ...precious, "own.ll": "define nonsense" });
  expect(inShell(folder, "phasewalk evaluate own.ll --output=res.csv").status).toBe(1);
  expect(contentsOf(folder)["res.csv"]).toBe(precious["res.csv"]);
});

// A limit on the size of files fails a write part of the way through, as a full disk does.
describe("on a full disk", () => {
  test("a table that is being trained further stays whole, and the result is printed", () => {
    const folder = folderWith();
    expect(inShell(folder, `phasewalk ${learn} --save-table=q.json`).status).toBe(0);
    const before = contentsOf(folder);
    const again = `phasewalk ${learn} --table=@q.json --save-table=q.json`;
    expect(inShell(folder, `ulimit -f 0; ${again}`)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("Best: "),
      stderr: expect.stringContaining("Cannot write q.json: file too large."),
    });
    expect(contentsOf(folder)).toEqual(before);
    expect(inShell(folder, again).status).toBe(0);
    expect(contentsOf(folder)).not.toEqual(before);
  });

  test.each([
    [1, "emit dijkstra -o own.ll"],
    [0, "emit own.ll -o own.ll"],
    [1, "run dijkstra --observe=Ir --output=own.ll"],
    [1, "run dijkstra --save-prepared=old.bc"],
    [0, `evaluate gcd sieve ${greedy} --output=res.csv`],
    [0, `${grade} --csv=res.csv`],
    [0, "mlgo train qsort --problem=inlining --resume=bundled --generations=1 --probes=0 -o old.bc"],
  ])("with room for %i KiB, %s fails and changes no file", (room, command) => {
    const folder = folderWith(precious);
    const { status, stderr } = inShell(folder, `ulimit -f ${room}; phasewalk ${command}`);
    expect(status).toBe(1);
    expect(stderr).toMatch(/^(phasewalk: round .*\n)*phasewalk: Cannot write \S+: file too large\.\n$/);
    expect(contentsOf(folder)).toEqual(precious);
  });

  test("standard output that is cut short is a failure", () => {
    expect(inShell(folderWith(), "ulimit -f 1; phasewalk list actions --json > all.json")).toMatchObject({
      status: 1,
      stderr: "phasewalk: Cannot write standard output: file too large.\n",
    });
  });

  test
    .runIf(existsSync("/dev/full"))
    .each([
      "run gcd --json > /dev/full",
      "--help > /dev/full",
      "env --python > /dev/full",
      "run gcd --observe=Ir --output=/dev/full",
    ])("%s is a failure", (command) => {
    const { status, stderr } = inShell(folderWith(), `phasewalk ${command}`);
    expect([status, stderr]).toEqual([1, expect.stringContaining("no space left on device")]);
  });
});

describe("what is at the path", () => {
  test("a file keeps its permissions, and a symbolic link stays one", () => {
    const folder = folderWith(precious);
    const script = `chmod 600 own.ll && ln -s own.ll link.ll && ln -s new.ll ahead.ll
      phasewalk emit link.ll --actions=sroa -o link.ll && phasewalk emit own.ll -o ahead.ll`;
    expect(inShell(folder, script).status).toBe(0);
    expect(statSync(join(folder, "own.ll")).mode & 0o777).toBe(0o600);
    expect(["link.ll", "ahead.ll"].map((name) => lstatSync(join(folder, name)).isSymbolicLink())).toEqual([true, true]);
    expect(contentsOf(folder)["new.ll"]).toMatch(/^(?!.*alloca).*phi/s);
  });

  test("a named pipe gets each row once", () => {
    const folder = folderWith();
    const script = `mkfifo rows; cat rows > got.csv & phasewalk evaluate gcd sieve ${greedy} --output=rows; wait; test -p rows`;
    expect(inShell(folder, script).status).toBe(0);
    expect(readFileSync(join(folder, "got.csv"), "utf8").match(/^benchmark[^,]*/gm)).toEqual([
      "benchmark",
      "benchmark://phasewalk-v1/gcd",
      "benchmark://phasewalk-v1/sieve",
    ]);
  });

  test("/dev/stdout adds to the file that the shell opened", () => {
    const folder = folderWith({ log: "earlier\n" });
    expect(inShell(folder, "phasewalk run gcd --observe=Ir --output=/dev/stdout >> log").status).toBe(0);
    expect(contentsOf(folder).log).toMatch(/^earlier\n.*define .*Total IrInstructionCountOz/s);
  });

  test("a program may come down a pipe", () => {
    const script = "cat own.ll | phasewalk run /dev/stdin --actions=mem2reg --observe=IrInstructionCount";
    expect(inShell(folderWith(precious), script).stdout).toBe("10\n");
  });

  test("a reader that leaves early does not cost the table", () => {
    const folder = folderWith();
    inShell(folder, `phasewalk ${learn} --save-table=q.json | true`);
    expect(Object.keys(contentsOf(folder))).toEqual(["q.json"]);
  });

  test("mlgo saves the module that its problem compiles", async () => {
    const script = "phasewalk mlgo evaluate gcd --problem=regalloc --save-prepared=a.bc >&2 && llvm-dis a.bc -o -";
    const { stdout } = inShell(folderWith(), script, join(await installEnvironment("native"), "bin"));
    expect(stdout).toContain('target triple = "x86_64');
  });
});

describe.each(["SIGINT", "SIGTERM"] as const)("%s", (signal) => {
  function start(cwd: string, command: string) {
    const child = spawn(process.execPath, [cliPath, ...command.split(" ")], { cwd });
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) child[name].on("data", (data) => (printed[name] += data));
    const closed = once(child, "close");
    async function stopWhen(isUnderWay: () => boolean) {
      await vi.waitUntil(() => isUnderWay() || child.exitCode !== null, { timeout: 300_000 });
      child.kill(signal);
      const [status] = await closed;
      return { status, ...printed };
    }
    return { printed, stopWhen };
  }

  test("gives a search's best so far, and saves its table", async () => {
    const folder = folderWith();
    const { printed, stopWhen } = start(folder, `${learn} --episodes=1000000 --save-table=q.json --json`);
    const { status, stdout } = await stopWhen(() => printed.stderr !== "");
    expect([status, JSON.parse(stdout)]).toMatchObject([0, { stopped: true, best: { actions: expect.any(Array) } }]);
    expect(JSON.parse(contentsOf(folder)["q.json"])).toEqual(JSON.parse(stdout).table);
  });

  test("gives the score of the runs that have ended", async () => {
    const folder = folderWith();
    const csv = join(folder, "res.csv");
    const { stopWhen } = start(folder, `evaluate gcd ${greedy} --runs=1000000 --output=res.csv --json`);
    const { status, stdout, stderr } = await stopWhen(() => existsSync(csv));
    expect([status, stderr]).toEqual([1, expect.stringContaining("It was stopped")]);
    expect(JSON.parse(stdout).states).toEqual(readStates(readFileSync(csv)));
  });

  test("keeps the policy that is being trained", async () => {
    const folder = folderWith();
    const { stopWhen } = start(
      folder,
      "mlgo train qsort --problem=inlining --resume=bundled --seconds=9999 -o a.policy",
    );
    const { status, stdout } = await stopWhen(() => existsSync(join(folder, "a.policy")));
    expect([status, stdout]).toEqual([0, expect.stringContaining("Wrote a.policy")]);
    expect(inShell(folder, "phasewalk mlgo evaluate qsort --problem=inlining --policy=a.policy").status).toBe(0);
  });
});

test.each([
  [".", '"my dir/my prog.c" -I "my dir/in c"'],
  ["my dir/in c", '"../my prog.c" -I .'],
  [".", '"$PWD/my dir/my prog.c" "my dir/sum.ll" -I "my dir/in c"'],
  [".", '"my dir/sum.ll"'],
  [".", '"my dir/sum.ll" --minsize --save-prepared="my dir/start.bc"'],
])("in %s, the lines of `commands %s` run as they are", async (cwd, words) => {
  const folder = folderWith({
    "my dir/my prog.c": '#include "n.h"\nint twice(int x) { return N * x; }\n',
    "my dir/in c/n.h": "#define N 2\n",
    "my dir/sum.ll": sum.data,
  });
  const script = `set -e; phasewalk commands ${words} --target=x86-64 --actions=sroa > lines; . ./lines; llvm-nm output.o`;
  const { status, stdout } = inShell(join(folder, cwd), script, join(await installEnvironment("native"), "bin"));
  expect([status, stdout]).toEqual([0, expect.stringMatching(words.includes(".c") ? /T twice/ : /T sum/)]);
});
