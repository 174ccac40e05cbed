// Splits a module of the core in two, so that the page can take its first step before all of LLVM has arrived.
//
// The first part has the functions that run in a rehearsal of a first visit, and those that they might call. If a
// visitor needs any other, the engine waits for the rest (engine/workers/core-worker.ts).
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { keyOfFiles } from "../../wasm/toolchain/cache.ts";
import { announce, checkout } from "../../wasm/toolchain/shell.ts";
import { environmentFile, installEnvironment } from "../../wasm/toolchain/tools.ts";
import { resultOf } from "../engine/protocol/calls.ts";
import { type Glue, type Instance, instantiate } from "../engine/protocol/instance.ts";

const folder = join(checkout, "build/split-module");
/** Those that Emscripten uses. With more, Binaryen would write what older browsers refuse. */
const features = ["sign-ext", "mutable-globals", "nontrapping-float-to-int", "bulk-memory", "multivalue"];
/** Every action is rehearsed on these: the program that the page opens with, and some of other kinds. */
const rehearsedFully = ["dijkstra", "gcd", "json", "shapes"];
const commonSteps = ["sroa", "instcombine", "simplifycfg", "gvn", "inline", "mem2reg", "licm", "loop-rotate", "adce"];
/** Another program takes other branches, so callees are kept too, this many calls deep. Each level costs download. */
const calleeDepth = 2;

/** A bundled program, and the paths of its files. */
export interface Rehearsed {
  name: string;
  bitcode: string;
  source: string;
}

/** Makes the calls with which the page opens each program, previews passes, and takes and checks steps. */
function rehearse(core: Instance, programs: Rehearsed[]): void {
  const { actions, defaultReward } = resultOf(core({ method: "catalog", request: {} }));
  const spaces = { observationSpace: null, rewardSpace: defaultReward };
  const derived = { observationIsDerived: false, rewardIsDerived: false };
  const episode = resultOf(core({ method: "configure", request: { ...spaces, ...derived } }));
  core({ method: "configure", request: spaces });
  core({ method: "wrap", request: {} });
  core({ method: "readSteps", request: { text: commonSteps.join() } });

  for (const { name: programId, ...paths } of programs) {
    const source = readFileSync(paths.source, "utf8");
    const files = [{ name: "program.c", data: readFileSync(paths.bitcode), isCompiled: false }];
    // It is answered that the program must be opened first.
    core({ method: "step", request: { episode, wrappers: [], actions: [] }, programId });
    core({ method: "evaluate", request: { steps: [], cost: "IrInstructionCount" }, programId });
    const options = { minsize: false, functionSections: false, dataSections: false, keepsLines: false };
    const request = { files, ...options, exports: [], features: [], context: source };
    const { bitcode } = resultOf(core({ method: "prepare", request }));
    resultOf(core({ method: "open", request: { bitcode, source, passFiles: [] }, programId }));
    const play = (steps: string[], observations: string[]): void => {
      const first = { episode, wrappers: [], actions: steps, observations, history: [] };
      const { episode: next } = resultOf(core({ method: "step", request: first, programId }));
      const later = { ...first, actions: [], rewards: [], episode: { ...next, state: "1".repeat(32) } };
      // A worker that does not know the state asks for its steps.
      for (const history of [undefined, steps]) core({ method: "step", request: { ...later, history }, programId });
    };

    const shown = ["IrInstructionCount", "Fingerprint", "NamedIr", "CodeSizeBytes"];
    play([], [...shown, "IrInstructionCountO0", "IrInstructionCountO3", "IrInstructionCountOz", "CodeSizeOz"]);
    play(["sroa"], shown);
    play(commonSteps, shown);
    core({ method: "caveat", request: { rewardSpace: defaultReward }, programId });
    if (!rehearsedFully.includes(programId)) continue;
    core({ method: "check", request: { steps: commonSteps, needsEvidence: false, exempt: [] }, programId });
    for (const { name } of actions)
      for (const steps of [[name], ["sroa", name]])
        core({ method: "evaluate", request: { steps, cost: "IrInstructionCount" }, programId });
  }
}

interface Instrumented {
  memory: WebAssembly.Memory;
  malloc(bytes: number): number;
  __write_profile(address: number, room: number): number;
}

/** Binaryen's record of the functions that ran. */
async function takeProfile(glue: Glue, wasm: Uint8Array<ArrayBuffer>, programs: Rehearsed[]): Promise<Uint8Array> {
  const core = await instantiate(glue, await WebAssembly.compile(wasm));
  rehearse(core, programs);
  const { memory, malloc, __write_profile: writeProfile } = core.exports as unknown as Instrumented;
  const bytes = writeProfile(0, 0);
  const address = malloc(bytes);
  writeProfile(address, bytes);
  return new Uint8Array(memory.buffer, address, bytes);
}

/** The functions that ran and their callees, from Binaryen's printed profile and call graph. */
function functionsToKeep(profile: string, callGraph: string): string[] {
  const kept = new Set(profile.match(/(?<=^\+ ).+/gm));
  const calls = [...callGraph.matchAll(/"(\d+)" -> "(\d+)"/g)];
  for (let depth = 0; depth < calleeDepth; depth++)
    for (const [, , callee = ""] of calls.filter(([, caller = ""]) => kept.has(caller))) kept.add(callee);
  return [...kept];
}

/** Returns the paths of the first part and of the rest. */
export async function splitModule(path: string, glue: Glue, programs: Rehearsed[]): Promise<[string, string]> {
  const binaryen = await installEnvironment("binaryen");
  const runTool = async (tool: string, ...flags: string[]): Promise<string> => {
    const args = [path, ...features.map((feature) => `--enable-${feature}`), ...flags];
    return (await promisify(execFile)(join(binaryen, "bin", tool), args, { maxBuffer: Infinity })).stdout;
  };
  const inputs = programs.map(({ bitcode }) => bitcode);
  const key = keyOfFiles([path, import.meta.filename, environmentFile("binaryen"), ...inputs]);
  const file = (name: string): string => join(folder, `${key}-${name}`);
  const parts: [string, string] = [file("first.wasm"), file("rest.wasm")];
  if (existsSync(file("complete"))) return parts;

  announce("finding the part of LLVM that a first step needs");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const [callGraph] = await Promise.all([
    runTool("wasm-opt", "--print-call-graph"),
    runTool("wasm-split", "--instrument", "-o", file("instrumented")),
  ]);
  writeFileSync(file("profile"), await takeProfile(glue, readFileSync(file("instrumented")), programs));
  const kept = functionsToKeep(await runTool("wasm-split", "--print-profile", file("profile")), callGraph);
  writeFileSync(file("kept"), kept.join("\n"));
  await runTool("wasm-split", "--no-placeholders", `--keep-funcs=@${file("kept")}`, "-o1", parts[0], "-o2", parts[1]);
  writeFileSync(file("complete"), "");
  return parts;
}
