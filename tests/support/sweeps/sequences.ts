// Random sequences over many programs, held against the unoptimised program and against native `opt`.
// CI runs a few; `npm run sweep` runs them all.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { catalog, loadProgram, make, type Program, type ProgramChoice, search, type Target, validate } from "phasewalk";
import { nativeTool } from "../native.ts";
import { comparable } from "../sequences.ts";

/** Most actions change nothing most of the time, so half the steps are drawn from those that often do. */
const busy = "sroa mem2reg instcombine simplifycfg gvn newgvn inline loop-rotate licm indvars loop-unroll".split(" ");
const keepMeaning = catalog.actions
  .filter(({ changesMeaning, learned, unsteady }) => !changesMeaning && !learned && !unsteady)
  .map(({ name }) => name);

function randomSteps(seed: number, length = 30): string[] {
  let state = seed;
  const pick = <Item>(items: Item[]): Item => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)];
  };
  pick([]);
  return Array.from({ length }, () => pick(pick([busy, keepMeaning])));
}

/** What is wrong with the sequence of that seed, on the bundled program whose turn it is. */
export async function validateSeed(seed: number): Promise<string | undefined> {
  const { name } = catalog.benchmarks[seed % catalog.benchmarks.length];
  const actions = randomSteps(seed);
  const { status, summary, errors } = await validate({ benchmark: name, actions, runTimeout: 60 });
  return status === "passed" ? undefined : `${name} ${actions.join()}: ${summary} ${errors.join(" ")}`;
}

/** A search is drawn to any fault of a pass that deletes code, which a random sequence seldom meets. */
export async function validateSearch(choice: ProgramChoice): Promise<string | undefined> {
  const { best, validation } = await search({ ...choice, evaluations: 100, runTimeout: 60 });
  return validation?.status === "passed" ? undefined : `${best.actions.join()}: ${validation?.summary}`;
}

/** A Csmith program, through the bundled front end. */
export function loadCsmith(path: string, include: string, target: Target): Promise<Program> {
  const headers = "csmith platform_generic random_inc safe_math".split(" ");
  const files = [path, ...headers.map((name) => `${include}/${name}.h`)];
  const program = files.map((file) => ({ name: basename(file), data: readFileSync(file) }));
  return loadProgram({ program, target });
}

/** What is wrong, if native `opt` makes other code of the exported line than the steps make here, or `llc` of that code. */
export async function compareWithOpt(
  program: Program,
  seed: number,
  { andLlc = false } = {},
): Promise<string | undefined> {
  const steps = randomSteps(seed);
  const fault = (what: string): string => `${program.name} ${steps.join()}: ${what}`;
  const env = await make("llvm-v0", { program: { name: "input.bc", data: program.bitcode }, deadline: 600 });
  try {
    await env.reset();
    const { info } = await env.multistep(steps);
    if (info.error_details) return fault(info.error_details);
    const { pipeline, verified } = await env.export();
    if (!verified) return fault("A fresh replay gives other code.");
    const native = nativeTool("opt", ["-S", "-discard-value-names", `-passes=${pipeline}`], env.program.bitcode);
    if (comparable(native) !== comparable(await env.observe("Ir"))) return fault("opt gives other code.");
    if (!andLlc) return undefined;
    const [bitcode, object] = (await env.observe(["Bitcode", "obj"])) as Uint8Array[];
    const relocation = env.program.isPositionIndependent ? ["-relocation-model=pic"] : [];
    const expected = nativeTool("llc", ["-O2", "-filetype=obj", "-discard-value-names", ...relocation], bitcode);
    return expected.equals(object) ? undefined : fault("llc gives another object.");
  } finally {
    await env.close();
  }
}
