// Each target, held against native `opt` and `llc`, and against an emulator. CI runs a few cases, and `npm run sweep`
// runs them all.
import { catalog, emitFile, loadProgram, search, type Target } from "phasewalk";
import { csmithProgram } from "../../../web/engine/datasets/csmith.ts";
import { nativeTool } from "../native.ts";
import { emulatedTargets, runEmulated, targetFlags } from "../oracles/run-emulated.ts";
import { smallCsmith } from "./checker.ts";
import { compareWithOpt, loadCsmith } from "./sequences.ts";

/** What is wrong with the random sequence of that seed, on the bundled program whose turn it is. */
export async function compareWithLlvm(target: Target, seed: number): Promise<string | undefined> {
  const programs = catalog.benchmarks.filter(({ targets }) => targets.includes(target));
  const { name } = programs[seed % programs.length];
  // With minsize, some back ends move common code into functions of their own.
  const program = await loadProgram({ benchmark: name, target, minsize: seed % 3 === 0 });
  const fault = await compareWithOpt(program, seed, { andLlc: true });
  return fault && `${target}, ${fault}`;
}

const searches = [
  { algorithm: "auto", reward: "CodeSizeOz", evaluations: 12 },
  { algorithm: "auto", evaluations: 16 },
  { algorithm: "random", agents: 2, evaluations: 120 },
];

/**
 * What is wrong, if a search's answer for a Csmith program does not run as clang's unoptimised code does. The targets
 * and the searches take turns. A program that runs for ever gives way to the one 1,000 seeds later.
 */
export async function searchAndEmulate(turn: number, seed = turn + 1): Promise<string | undefined> {
  const target = emulatedTargets[turn % emulatedTargets.length];
  const { file, include } = await csmithProgram(seed, smallCsmith);
  const { bitcode, choice } = await loadCsmith(file, include, target);
  const plain = nativeTool("clang", [...targetFlags(target), "-w", "-O0", "-c", "-x", "ir", "-", "-o", "-"], bitcode);
  const expected = await runEmulated(target, plain, 2);
  if (expected.exitCode === null)
    return seed < 5000 ? searchAndEmulate(turn, seed + 1000) : "No program ran to its end.";
  if (!/^checksum = [0-9A-F]{8}\n$/.test(expected.output))
    return `${target}, seed ${seed} printed '${expected.output}'.`;

  const options = searches[turn % searches.length];
  const { best } = await search({ ...choice, ...options, seed });
  const { data } = await emitFile({ ...choice, reward: options.reward, actions: best.actions, format: "o" });
  const found = await runEmulated(target, data);
  const isRight = found.output === expected.output && found.exitCode === expected.exitCode;
  return isRight ? undefined : `${target}, seed ${seed}, ${options.algorithm}: ${best.actions.join()}`;
}
