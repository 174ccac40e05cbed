// The boundary between the engine and the core: its generated types, and values that those types do not allow.
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { collectTrajectories, make, memoryInUse, search, writeBuckets } from "phasewalk";
import { expect, test } from "vitest";
import { checkout, npmTool } from "../../../wasm/toolchain/shell.ts";
import { folderWith } from "../../support/scratch.ts";

test("renaming a field in the core's message fails the engine's type check", () => {
  const copy = folderWith({});
  for (const path of ["web/engine", "tsconfig.json"])
    cpSync(join(checkout, path), join(copy, path), { recursive: true });
  symlinkSync(join(checkout, "node_modules"), join(copy, "node_modules"));
  const check = () => spawnSync(npmTool("tsc"), ["-p", join(copy, "tsconfig.json")], { encoding: "utf8" }).stdout;
  expect(check()).toBe("");

  const types = join(copy, "web/engine/protocol/messages.generated.ts");
  writeFileSync(types, readFileSync(types, "utf8").replace("wantsTurn:", "isBusy:").replace("claimed:", "alleged:"));
  expect(check()).toMatch(/state-validation\.ts.*'claimed'[\s\S]*router\.ts.*'wantsTurn'/);
});

test("the C++ comments are in the generated types", () => {
  const types = readFileSync(join(checkout, "web/engine/protocol/messages.generated.ts"), "utf8");
  expect(types).toContain("  /** The step that was blamed, and left out from then on. */\n  culprit: string");
});

test("a value of the wrong type is refused as input, and the worker goes on", async () => {
  const env = await make("llvm-v0", { benchmark: "gcd" });
  await env.reset();
  const mistakes = [
    () => env.step(1.5),
    () => env.step(() => "sroa"),
    () => env.step("sroa", { observations: [7] }),
    () => writeBuckets([1, Number.NaN]),
    () => search({ benchmark: "gcd", seed: () => 1 }),
    () => collectTrajectories({ problem: "inlining", benchmark: "gcd", statistics: { default: 3 } }),
    () =>
      collectTrajectories({ problem: "inlining", benchmark: "gcd", statistics: { default: { default_reward: 1 } } }),
  ];
  for (const mistake of mistakes) await expect(mistake(), String(mistake)).rejects.toMatchObject({ kind: "input" });
  expect((await env.step("sroa")).info.action_had_no_effect).toBe(false);
  await env.close();
});

test("calls leave nothing behind in the core's memory", async () => {
  const env = await make("llvm-autophase-ic-v0", { benchmark: "gcd" });
  const walk = async (episodes: number) => {
    for (let episode = 0; episode < episodes; episode++) {
      await env.reset();
      await env.multistep(["sroa", "gvn"], { observations: ["Ir", "Bitcode", "InstCountDict"] });
    }
    return memoryInUse();
  };
  expect(await walk(10)).toBe(await walk(8000));
  await env.close();
});
