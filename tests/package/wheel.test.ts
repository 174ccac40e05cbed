// The Python package as a user gets it: a wheel, in a new virtual environment outside the checkout.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { checkout } from "../../wasm/toolchain/shell.ts";
import { installEnvironment } from "../../wasm/toolchain/tools.ts";
import { buildWheel } from "../../web/build/python.ts";

const project = mkdtempSync(join(tmpdir(), "phasewalk python "));
const tools = await installEnvironment("python");
const [python, bin] = [join(project, "venv/bin/python"), join(project, "bin")];

/** Only Node is on the PATH, unless `path` says otherwise. So there is no npm to fall back on. */
function inProject(command: string, args: string[], path = bin) {
  return spawnSync(command, args, { cwd: project, env: { PATH: path, HOME: project }, encoding: "utf8" });
}

function printed(command: string, ...args: string[]): string {
  const { status, stdout, stderr } = inProject(command, args);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

beforeAll(async () => {
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  // It takes Gymnasium and NumPy from the pinned environment, so that pip needs no index.
  printed(join(tools, "bin/python"), "-m", "venv", "--system-site-packages", "--without-pip", "venv");
  printed(python, "-m", "pip", "install", "--no-index", await buildWheel(project));
  cpSync(join(checkout, "docs/examples"), project, { recursive: true });
});

afterAll(() => rmSync(project, { recursive: true }));

test("it runs the examples and the command", () => {
  expect(printed(python, "random_agent.py").match(/^episode \d: [1-9]\d* instructions/gm)).toHaveLength(3);
  expect(printed(python, "vector_agent.py").match(/^benchmark:.*: [1-9]\d* instructions/gm)).toHaveLength(8);
  writeFileSync(join(project, "own.c"), "int twice(int x) { return 2 * x; }");
  expect(JSON.parse(printed(python, "-m", "phasewalk_gym", "run", "own.c", "--actions=sroa", "--json")).reward).toBe(1);
});

test("a type checker sees its types", () => {
  writeFileSync(join(project, "wrong.py"), 'import phasewalk_gym\nphasewalk_gym.programs("a", sample="b")\n');
  expect(inProject(python, ["-m", "mypy", "wrong.py"]).stdout).toContain('Argument "sample"');
});

test("it says when Node is missing or too old", () => {
  const old = join(project, "old");
  mkdirSync(old);
  expect(inProject(python, ["random_agent.py"], old).stderr).toContain("node is missing. Phasewalk needs Node 20.19");
  writeFileSync(join(old, "node"), "#!/bin/sh\necho v18.19.0\n", { mode: 0o755 });
  expect(inProject(python, ["random_agent.py"], old).stderr).toContain("Node is at v18.19.0. Phasewalk needs");
});
