// The corpus as users would observe it: from several front ends, and before and after passes.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { cached, sha256 } from "../../../wasm/toolchain/cache.ts";
import { buildTargets } from "../../../wasm/toolchain/core-build.ts";
import { run } from "../../../wasm/toolchain/shell.ts";
import { installEnvironment, installTools } from "../../../wasm/toolchain/tools.ts";
import { type CorpusFile, unoptimised } from "../corpus.ts";

/** Sources that users give the engine go through clang 21, whose IR has flags that clang 19's lacks. */
export const frontEnds = ["x86-64, clang 19", "x86-64, clang 21", "wasm32, clang 21"] as const;
export type FrontEnd = (typeof frontEnds)[number];

const trainer = join(await buildTargets("native", ["inst2vec-trainer"]), "inst2vec-trainer");
const tools = await installTools();
const clang21 = join(await installEnvironment("emscripten"), "bin/clang");

/** Runs a command of trainer.cpp, and returns its output. */
export function runTrainer(...args: string[]): Buffer {
  return execFileSync(trainer, args, { maxBuffer: 1 << 30, stdio: ["ignore", "pipe", "inherit"] });
}

/** Returns the path of a file in the cache, which `make` writes unless it has done so from the same inputs. */
async function cachedIr(inputs: (string | Buffer)[], make: (path: string) => Promise<void>): Promise<string> {
  const key = sha256(inputs.map(sha256).join()).slice(0, 16);
  return join(await cached(`inst2vec/${key}`, (folder) => make(join(folder, "module.ll"))), "module.ll");
}

async function compile(file: CorpusFile, frontEnd: FrontEnd): Promise<string> {
  if (frontEnd === "x86-64, clang 19") return file.path;
  const [compiler, ...target]: [string, ...string[]] =
    frontEnd === "x86-64, clang 21"
      ? [clang21, `--gcc-toolchain=${tools.native}`, `--sysroot=${tools.native}/x86_64-conda-linux-gnu/sysroot`]
      : [join(tools.emscripten, "emcc"), "-fvisibility=hidden"];
  const args = [...target, ...file.flags, ...unoptimised, "-S", "-emit-llvm", basename(file.source)];
  return cachedIr([compiler, ...args, readFileSync(file.source)], (path) =>
    run(compiler, [...args, "-o", path], { cwd: dirname(file.source), env: tools.env }),
  );
}

/** The path of a file's printed IR in a state: "start", "random" or a sequence. */
export async function stateFile(file: CorpusFile, frontEnd: FrontEnd, state: string): Promise<string> {
  const program = await compile(file, frontEnd);
  return cachedIr([state, readFileSync(program)], async (path) =>
    writeFileSync(path, runTrainer("state", program, state)),
  );
}
