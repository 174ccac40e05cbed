// Every setting of an option of LLVM's that might make code smaller, read from LLVM's source.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fetchLlvmSource } from "../../../wasm/toolchain/llvm-source.ts";

export interface Candidate {
  /** `NAME=VALUE`. */
  setting: string;
  description: string;
}

const passFolders = ["Analysis", "Passes", "Transforms/AggressiveInstCombine", "Transforms/IPO"].concat(
  ["InstCombine", "Scalar", "Utils", "Vectorize"].map((name) => `Transforms/${name}`),
);
/** These files lie among the passes, but the back end runs them. */
const backEndPasses = /LoopStrengthReduce|ConstantHoisting|MergeICmps|PartiallyInlineLibCalls|ScalarEvolutionExpander/;
/** Nothing in these runs for a C program at -Oz. */
const idleFiles =
  /Attributor|OpenMP|Sample|MemProf|Profile|FunctionImport|LowerTypeTests|Devirt|Statepoint|Matrix|Pipeliner|Window|ML[A-Z]|Debug|Dwarf|GlobalISel|GISel|AsmParser|Disassembler|Hardening|Thunk/;
/** By their names, these report, check, or change the ABI, floating-point results, unwinding or hardening. */
const unfitNames =
  /verif|debug|print|dump|view|remark|pgo|prof|stress|unsafe|fast-math|fp-contract|fma|abi|cfi|unwind|frame-pointer|protect|assume|save-restore|global-isel|fast-isel|trap/;

/** Their values are registered at run time, so no declaration lists them. */
const registered = [
  ...["source", "list-burr", "list-hybrid", "list-ilp"].map((value) => `pre-RA-sched=${value}`),
  ...["converge", "ilpmin", "ilpmax"].map((value) => `misched=${value}`),
];

function valuesOf(type: string, declaration: string): string[] {
  const initial = /cl::init\(\s*([^)]*)\)/.exec(declaration)?.[1] ?? "0";
  if (type === "bool") return [/^(true|1)$/.test(initial) ? "false" : "true"];
  if (type === "cl::boolOrDefault") return ["true", "false"];
  if (!/^(unsigned|int|size_t|u?int\d+_t)/.test(type)) {
    return [...declaration.matchAll(/clEnumValN\([^,]+,\s*"([\w-]+)"/g)].map(([, name = ""]) => name);
  }
  const usual = Number.parseInt(initial, 10) || 0;
  const values = usual <= 0 ? [0, 1, 4, 32] : [0, 1, Math.floor(usual / 2), 2 * usual, 8 * usual];
  return [...new Set(values)].filter((value) => value !== usual || !/^\d/.test(initial)).map(String);
}

function candidatesIn(text: string): Candidate[] {
  return [...text.matchAll(/cl::opt<\s*([^,>]+)[^;(]*?[({]\s*"([\w-]+)"(.*?)[)}];\n/gs)].flatMap(
    ([, type = "", name = "", rest = ""]) => {
      const quoted = /cl::desc\(((?:\s*"(?:[^"\\]|\\.)*")+)/.exec(rest)?.[1] ?? "";
      const description = quoted.replace(/"\s*"/g, "").trim().slice(1, -1);
      const values = unfitNames.test(name) ? [] : valuesOf(type.trim(), rest);
      return values.map((value) => ({ setting: `${name}=${value}`, description }));
    },
  );
}

async function candidatesUnder(folders: string[], isTaken: (file: string) => boolean): Promise<Candidate[]> {
  const lib = join(await fetchLlvmSource(), "lib");
  const files = folders.flatMap((folder) =>
    readdirSync(join(lib, folder), { recursive: true, encoding: "utf8" }).map((file) => join(folder, file)),
  );
  return files
    .filter((file) => file.endsWith(".cpp") && !idleFiles.test(file) && isTaken(file))
    .sort()
    .flatMap((file) => candidatesIn(readFileSync(join(lib, file), "utf8")));
}

export function passCandidates(): Promise<Candidate[]> {
  return candidatesUnder(passFolders, (file) => !backEndPasses.test(file));
}

export async function backEndCandidates(backEnd: string): Promise<Candidate[]> {
  return [
    ...(await candidatesUnder(passFolders, (file) => backEndPasses.test(file))),
    ...(await candidatesUnder(["CodeGen", `Target/${backEnd}`], () => true)),
    ...registered.map((setting) => ({ setting, description: "Chooses a scheduler." })),
  ];
}
