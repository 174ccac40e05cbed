// The options that searches may set, held against the machine. The checker cannot see the back end, so code that was
// made with each option is run: natively for x86-64, and under qemu-user for Arm and RISC-V.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { catalog, emitFile, type TargetInfo, validate } from "phasewalk";
import { checkout } from "../../../wasm/toolchain/shell.ts";
import { csmithProgram } from "../../../web/engine/datasets/csmith.ts";
import { flagsForTarget } from "../../../web/training/corpus.ts";
import { nativeTool } from "../native.ts";
import { runEmulated } from "../oracles/run-emulated.ts";
import { type NativeRun, runObject } from "../oracles/run-natively.ts";

const csmithSeeds = 24;
/** Each setting is run in this many programs whose code it changes, if there are that many. */
const programsPerSetting = 2;
const settingsPerMix = 12;
const rareShapes = join(checkout, "tests/support/oracles/rare-shapes.c");

/** The settings that the search for recipes may use with the back end. */
export function settingsFor({ backEnd }: TargetInfo): string[] {
  const levers = readFileSync(join(checkout, "core/search/algorithms/recipes/library/levers.def"), "utf8");
  return [
    ...new Set(
      [...levers.matchAll(/^LEVER\((\w+), Options, "(.*)"/gm)].flatMap(([, name, items]) =>
        name === backEnd ? items.split(" ") : [],
      ),
    ),
  ];
}

interface Subject {
  name: string;
  /** What clang gives its passes at -Oz, and the object that it makes of that. */
  bitcode: Buffer;
  atOz: Buffer;
  expected: NativeRun;
}

const isSame = (a: NativeRun, b: NativeRun) => a.output === b.output && a.exitCode === b.exitCode;
const runOn = async ({ name }: TargetInfo, object: Buffer, seconds: number) =>
  name === "x86-64" ? runObject(object, [], seconds) : runEmulated(name, object, seconds);

function compile(row: TargetInfo, bitcode: Buffer, level: string, settings: string[] = []): Buffer {
  const flags = settings.flatMap((setting) => ["-mllvm", `-${setting}`]);
  return nativeTool(
    "clang",
    [`--target=${row.triple}`, ...row.flags, level, ...flags, "-w", "-c", "-xir", "-", "-o", "-"],
    bitcode,
  );
}

/** The bundled C programs, Csmith's and `rareShapes`, without those that do not link with the small runtime or do not finish. */
async function findSubjects(row: TargetInfo): Promise<Subject[]> {
  const folder = join(checkout, "benchmarks-small");
  const sources = readdirSync(folder)
    .filter((file) => file.endsWith(".c"))
    .map((file) => [join(folder, file)]);
  for (let seed = 1; seed <= csmithSeeds; seed++) {
    const { file, include } = await csmithProgram(seed, ["--max-funcs", "6"]);
    sources.push([file, `-I${include}`]);
  }
  sources.push([rareShapes]);
  const flags = [...(await flagsForTarget(row)), "-w", "-Oz", "-Xclang", "-disable-llvm-passes", "-c", "-emit-llvm"];
  const subjects: Subject[] = [];
  for (const source of sources) {
    try {
      const bitcode = nativeTool("clang", [...flags, ...source, "-o", "-"]);
      const expected = await runOn(row, compile(row, bitcode, "-O0"), 1);
      const atOz = compile(row, bitcode, "-Oz");
      if (expected.exitCode === 0) subjects.push({ name: source[0], bitcode, atOz, expected });
    } catch (error) {
      if (!/undefined (symbol|reference)/.test(String(error))) throw error;
    }
  }
  return subjects;
}

const found = new Map<TargetInfo, Promise<Subject[]>>();
const subjectsFor = (row: TargetInfo) => found.get(row) ?? found.set(row, findSubjects(row)).get(row);

/** WebAssembly is linked and run by the engine itself. */
async function tryOnWasm(settings: string[], wanted: number): Promise<string | undefined> {
  const actions = [...settings.map((setting) => `option<${setting}>`), "clang<Oz>"];
  let runs = 0;
  const bundled = catalog.benchmarks
    .toReversed()
    .slice(3)
    .map(({ name }) => ({ benchmark: name }));
  for (const subject of [...bundled, { program: { name: "rare-shapes.c", data: readFileSync(rareShapes) } }]) {
    const choice = { ...subject, minsize: true };
    const [atOz, made] = await Promise.all(
      [["clang<Oz>"], actions].map((actions) => emitFile({ ...choice, actions, format: "o" })),
    );
    if (Buffer.from(made.data).equals(atOz.data)) continue;
    const { status, errors } = await validate({ ...choice, actions });
    if (status !== "passed")
      return `wasm32, ${subject.benchmark ?? rareShapes}, ${settings.join(" ")}: ${errors.join(" ")}`;
    if (++runs === wanted) break;
  }
  return runs > 0 ? undefined : `wasm32, ${settings.join(" ")}: it changes no program, so there is no evidence for it.`;
}

/** What is wrong with code that is made with these settings. `turn` chooses the program to begin with. */
export async function trySettings(row: TargetInfo, settings: string[], turn: number): Promise<string | undefined> {
  if (row.library === "wasi") return tryOnWasm(settings, programsPerSetting);
  const subjects = await subjectsFor(row);
  let runs = 0;
  for (let tried = 0; tried < subjects.length && runs < programsPerSetting; tried++) {
    const { name, bitcode, atOz, expected } = subjects[(7 * turn + tried) % subjects.length];
    const object = compile(row, bitcode, "-Oz", settings);
    if (object.equals(atOz)) continue;
    if (!isSame(await runOn(row, object, 20), expected))
      return `${row.name}, ${name}: wrong with ${settings.join(" ")}`;
    runs++;
  }
  return runs > 0
    ? undefined
    : `${row.name}, ${settings.join(" ")}: it changes no program, so there is no evidence for it.`;
}

/** Several settings at once, as a search would combine them, with one value for each option. */
export function mixOfSettings(row: TargetInfo, seed: number): string[] {
  const all = settingsFor(row);
  let state = seed + 1;
  const draw = () => {
    state = (state * 48271) % 2147483647;
    return all[state % all.length];
  };
  return [
    ...new Map(
      Array.from({ length: settingsPerMix }, draw).map((setting) => [setting.split("=")[0], setting]),
    ).values(),
  ];
}
