// The steps `clang<O3>` and `clang<Oz>`, held against native clang at the same level.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { catalog, loadProgram, make, type ProgramChoice, requireByName, type Target } from "phasewalk";
import { flagsForTarget, unoptimised } from "../../../web/training/corpus.ts";
import { nativeTool } from "../native.ts";
import { textAndData } from "./object-size.ts";

export interface Sizes {
  instructions: number;
  bytes: number;
}

/** The targets whose objects llvm-size can measure. */
export const elfTargets = catalog.targets.filter(({ library }) => library !== "wasi").map(({ name }) => name);

export async function sizesAfter(choice: ProgramChoice, step: string): Promise<Sizes> {
  const env = await make("llvm-v0", { ...choice, deadline: 600 });
  await env.reset();
  await env.step(step);
  const [instructions, bytes] = (await env.observe(["IrInstructionCount", "CodeSizeBytes"])) as number[];
  await env.close();
  return { instructions, bytes };
}

/** One C file for one target, with the headers that Phasewalk has for it. `flags` holds its -D and -I. */
export async function openSubject(path: string, target: Target, flags: string[] = []) {
  const row = requireByName(catalog.targets, "target", target);
  const common = [...(await flagsForTarget(row)), "-std=gnu17", "-w", ...flags];
  const clang = (...more: string[]) => nativeTool("clang", [...common, ...more, "-c", path, "-o", "-"]);
  const asProgram = (data: Uint8Array): ProgramChoice => ({ program: { name: "native.bc", data } });
  const files = [basename(path), ...readdirSync(dirname(path)).filter((name) => name.endsWith(".h"))];
  return {
    /** What native clang gives its own passes. */
    bitcode: asProgram(clang(...unoptimised, "-emit-llvm")),
    source: {
      program: files.map((name) => ({ name, data: readFileSync(join(dirname(path), name)) })),
      D: flags.filter((flag) => flag.startsWith("-D")).map((flag) => flag.slice(2)),
      target,
    } satisfies ProgramChoice,
    async sizesByClang(level: string): Promise<Sizes> {
      const { instructions } = await loadProgram(asProgram(clang(`-${level}`, "-emit-llvm")));
      return { instructions, bytes: textAndData(clang(`-${level}`)) };
    },
  };
}
