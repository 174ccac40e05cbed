import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type MakeOptions, make } from "phasewalk";

export const sumPath = fileURLToPath(new URL("sum.ll", import.meta.url));
export const sum = { name: "sum.ll", data: readFileSync(sumPath, "utf8") };

/** A started episode on sum.ll, in which each instruction saved earns 1: mem2reg 9, then instsimplify 1. */
export async function startSum(options: MakeOptions = {}) {
  const spaces = { observationSpace: "IrInstructionCount", rewardSpace: "IrInstructionCount" };
  const env = await make("llvm-v0", { program: sum, ...spaces, ...options });
  await env.reset();
  return env;
}
