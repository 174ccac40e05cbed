import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readLink } from "phasewalk";
import { expect, test } from "vitest";
import { installEnvironment } from "../../../wasm/toolchain/tools.ts";
import { cliPath, phasewalk, phasewalkJson } from "../../support/cli.ts";
import { nativeTool } from "../../support/native.ts";

const folder = mkdtempSync(join(tmpdir(), "phasewalk-"));
const file = join(folder, "it's $HOME.ll");
writeFileSync(file, "define i32 @f(i32 %x) {\n  %dead = mul i32 %x, 3\n  %same = add i32 %x, 0\n  ret i32 %same\n}\n");
// As Windows PowerShell's `>` writes it.
const wideFile = join(folder, "wide.txt");
writeFileSync(wideFile, "\uFEFFsroa\r\n", "utf16le");

test("run gives each step's reward, the observations, and a command that a shell takes", async () => {
  const result = phasewalkJson(
    "run",
    file,
    "--actions=DCE -dce instsimplify",
    "--observe=IrInstructionCount,Autophase",
  );
  expect(result).toMatchObject({
    actions: ["dce", "dce", "instsimplify"],
    pipeline: "function(dce),function(dce),function(instsimplify)",
    reward: 1,
    steps: [
      { action: "dce", reward: 0.5, changed: true },
      { action: "dce", reward: 0, changed: false },
      { action: "instsimplify", reward: 0.5, changed: true },
    ],
    observations: { IrInstructionCount: 1 },
  });
  expect(result.observations.Autophase).toHaveLength(56);

  execSync(result.command, { cwd: folder, env: { PATH: join(await installEnvironment("native"), "bin") } });
  expect(nativeTool("llvm-dis", [], readFileSync(join(folder, "output.bc"))).toString()).toContain(
    "{\n  ret i32 %x\n}",
  );
});

test("an empty sequence exports a line that opt takes, from the saved module", () => {
  const saved = join(folder, "saved.bc");
  const { pipeline } = phasewalkJson(
    "run",
    "gcd",
    "--reward=IrInstructionCount",
    "--minsize",
    `--save-prepared=${saved}`,
  );
  expect(nativeTool("opt", [`-passes=${pipeline}`, "-S", saved]).toString()).toContain("minsize");
});

test("explore gives its depths and its best", () => {
  expect(
    phasewalkJson("explore", file, "--actions=dce,instsimplify", "--episode-length=2", "--topn=1", "--workers=2"),
  ).toMatchObject({
    states: 3,
    depths: [
      { unpruned: 1, self_pruned: 0, cross_pruned: 0, back_pruned: 0, dropped: 1 },
      { unpruned: 0, self_pruned: 2, cross_pruned: 0, back_pruned: 0, dropped: 0 },
    ],
    best: { actions: ["instsimplify"], pipeline: "function(instsimplify)", cost: 1, reward: 1 },
    seconds: expect.any(Number),
  });
});

test("link carries the file and its options", () => {
  const link = readLink(phasewalkJson("link", file, "--actions=-dce", "--export=f").fragment);
  expect(link).toMatchObject({ passes: "dce", export: "f", program: { name: "it's $HOME.ll" } });
  expect(Buffer.from(link.program.data)).toEqual(readFileSync(file));
});

test.each([
  [["run", "nowhere.ll"], "There is no file nowhere.ll."],
  [["run", "dijkstar"], "Unknown bundled program 'dijkstar'."],
  [["run", "gcd", "--actions=sroa,instcombne"], "Did you mean 'instcombine'?"],
  [
    ["run", "gcd", "--reward=IrInstructionCount", "--actions=sroa,trigger-crash-module"],
    "Step 2: trigger-crash-module aborted",
  ],
  [["explore", "gcd", "--episode-length=many"], "takes a whole number"],
  [["explore", "gcd", "--workers=0"], "The option workers takes a whole number from 1 to 64"],
  [["run", "gcd", `--actions=@${wideFile}`], "wide.txt is not UTF-8 text."],
  [["execute", "gcd", `--stdin=${wideFile}`], "wide.txt is not UTF-8 text."],
  [["run", "gcd", "--nonsense"], "unknown option '--nonsense'"],
])("%j fails with one line", (args, message) => {
  const { status, stdout, stderr } = phasewalk(...args, "--json");
  expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
  expect(stderr).toMatch(/^phasewalk: [^\n]+\n$/);
  expect(stderr).toContain(message);
});

test("serve prints its address and serves the site", async () => {
  const server = spawn(process.execPath, [cliPath, "serve", "--port=0"]);
  try {
    const [url] = String(await once(server.stdout, "data")).match(/http:\S+/);
    expect(await (await fetch(url)).text()).toContain("<title>Phasewalk");
    expect((await fetch(`${url}engine/core/WebAssembly-1.wasm`, { method: "HEAD" })).headers.get("content-type")).toBe(
      "application/wasm",
    );
  } finally {
    server.kill();
  }
});
