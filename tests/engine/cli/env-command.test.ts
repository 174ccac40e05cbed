// `phasewalk env`, and what `run --output` refuses. tests/python reads what they write.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliPath, phasewalk } from "../../support/cli.ts";
import { folderWith } from "../../support/scratch.ts";
import { sumPath } from "../../support/sum.ts";

function converse(...requests) {
  const input = requests.map((request) => (typeof request === "string" ? request : JSON.stringify(request)));
  const { status, stdout } = spawnSync(process.execPath, [cliPath, "env"], { input: input.join("\r\n\r\n") });
  expect(status).toBe(0);
  return String(stdout)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("each request gets one reply, in order", () => {
  const options = { benchmark: sumPath, observationSpace: "IrInstructionCount", rewardSpace: "IrInstructionCount" };
  const replies = converse(
    { op: "make", options },
    { op: "reset", id: "first" },
    { op: "step", actions: ["mem2reg"] },
    { op: "fork" },
    { op: "step", env: 1, actions: "instsimplify", observations: ["Autophase"] },
    { op: "state", env: 1 },
    { op: "undo" },
    { op: "close", env: 1 },
  );
  expect(replies).toMatchObject([
    { result: { protocol: 1, env: 0, actionSpace: { n: 124 } } },
    { id: "first", result: { observation: 19 } },
    { result: { observation: 10, reward: 9, done: false } },
    { result: { env: 1 } },
    { result: { reward: 1 } },
    { result: { reward: 10, commandline: "opt -mem2reg -instsimplify input.bc -o output.bc" } },
    { result: { observation: 19 } },
    { result: null },
  ]);
  expect(replies[4].result.observation[0][51]).toBe(9);
});

test("a reset to another file keeps the options, and finds headers by them", () => {
  const source = "#include <n.h>\nint f(void) { return N; }\n";
  const folder = folderWith({ "a.c": source, "b #1.c": source, "include/n.h": "#define N 1\n" });
  const [, reset] = converse(
    { op: "make", options: { benchmark: join(folder, "a.c"), target: "thumb", I: join(folder, "include") } },
    { op: "reset", options: { benchmark: join(folder, "b #1.c") } },
  );
  expect(reset).toMatchObject({ result: { benchmark: "benchmark://user-v0/b%20%231.c?target=thumb&I=include" } });
});

test("a bad request gets an error, and the session goes on", () => {
  const replies = converse(
    "{",
    "null",
    { op: "toString" },
    { op: "reset" },
    { op: "make", options: { benchmark: 5 } },
    { op: "make" },
    { op: "step" },
    { op: "step", actions: 5 },
    { op: "reset" },
  );
  const expected = ["JSON", "'op'", "'op'", "no environment 0", "'5'", null, "'actions'", "list", null];
  expect(replies.map(({ error }) => error?.message ?? null)).toEqual(
    expected.map((part) => part && expect.stringContaining(part)),
  );
});

test.each([
  [["--output=build/a.npy"], "--output needs --observe"],
  [["--observe=Ir", "--each-step"], "--each-step needs --output"],
  [["--observe=Ir", "--output=build/a.npy"], "Ir is not an array of numbers"],
  [["--observe=Autophase,IrInstructionCount", "--output=build/a.npy"], "holds one observation"],
  [["--observe=Autophase", "--output=build/a.xlsx"], "must end in one of: .npy, .npz, .json, .csv"],
])("run %j is refused", (flags, message) => {
  expect(phasewalk("run", sumPath, ...flags)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});
