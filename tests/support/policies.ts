// Policies for tests.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import type { ProblemName } from "phasewalk";
import { checkout } from "../../wasm/toolchain/shell.ts";

export function shippedPolicy(problem: ProblemName): string {
  return readFileSync(join(checkout, `core/mlgo/policies/${problem}-2.policy`), "utf8");
}

/** The shipped network with a random head, so that its choices are legal and otherwise arbitrary. */
export function randomPolicy(problem: ProblemName, seed: number): string {
  const file = JSON.parse(shippedPolicy(problem));
  const head = fc.sample(fc.integer({ min: -100, max: 100 }), { seed, numRuns: file.head.length, unbiased: true });
  return JSON.stringify({ ...file, head });
}
