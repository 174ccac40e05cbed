// Ranks the table's options, and passes to run after -Oz, by what they save on the training programs of one target.
import type { LlvmOptionInfo, TargetInfo } from "phasewalk";
import { announce } from "../../../wasm/toolchain/shell.ts";
import { catalog } from "./catalog.ts";
import { meanGain, optionStep, oz, Scales } from "./scales.ts";

const files = 20;
/** What saves a smaller share than this, on average, is not worth an evaluation. */
const leastGain = 0.00005;
/** Running the passes again makes a trial this many times as slow as generating code alone. */
const passesWork = 2.5;
/** An option is tried with the first batch if its gains add up to this many times its losses. */
const safeOdds = 4;

/** These change no program that `npm run sweep -- options` runs, so no code that was made with them has been seen to work. */
const withoutEvidence: Record<string, string[]> = {
  AArch64: ["bonus-inst-threshold=0", "hoist-common-insts=true", "regalloc-csr-first-time-cost=32"],
  ARM: [
    "bonus-inst-threshold=3",
    "hoist-common-insts=true",
    "simplifycfg-hoist-cond-stores=false",
    "split-spill-mode=size",
  ],
  RISCV: ["bonus-inst-threshold=0", "join-globalcopies=false", "phi-node-folding-threshold=4"],
  WebAssembly: ["hoist-common-insts=true", "jump-threading-threshold=12"],
  X86: ["hoist-common-insts=true"],
};

interface Row {
  kind: "Options" | "FunctionPasses" | "ModulePasses";
  items: string;
  worth: number;
}

/** They make no code smaller by themselves, or only repeat another action. */
const idlePasses =
  /^(add-disc|alignment|constprop|die$|coro|ee-|post-inl|guard|infer-addr|inject|instnamer|lcssa|libcalls|loop-(data|guard|pred|vers|dist|inter|unroll-and|vector|sink|fusion|load)|lower-|pgo|partially|redundant|mem2reg|irce|dfa)/;
const cleanUps = ["", " instcombine simplifycfg-late"];
/** Longer recipes for one function: its simplification once more, in different orders. */
const functionRecipes = [
  "reg2mem sroa instcombine simplifycfg-late",
  "sroa early-cse-memssa jump-threading correlated-propagation gvn instcombine dse adce simplifycfg-late",
  "loop-rotate licm indvars gvn instcombine simplifycfg-late",
  "gvn-hoist simplifycfg-late gvn-hoist instcombine sink simplifycfg-late",
  "lowerswitch jump-threading correlated-propagation simplifycfg",
];
const modulePasses = [
  "constmerge",
  "mergefunc",
  "globalopt",
  "argpromotion deadargelim instcombine",
  "ipsccp instcombine simplifycfg-late",
  "inline globaldce instcombine simplifycfg-late",
  "default<Oz>",
];

/** Options that each help alone can overlap or overshoot together, so each joins only if the batch then saves more. */
async function chooseBatch(scales: Scales, rows: (Row & { name: string })[]): Promise<string[]> {
  let best = { rows: [] as typeof rows, gain: 0 };
  for (const row of rows) {
    if (best.rows.some(({ name }) => name === row.name)) continue;
    const tried = [...best.rows, row];
    const gains = await scales.gainsOf([...tried.map(({ items }) => optionStep(items)), oz]);
    const gain = gains.reduce((sum, each) => sum + each, 0) / gains.length;
    if (gain > best.gain + 5 * leastGain) best = { rows: tried, gain };
  }
  return best.rows.map(({ items }) => items);
}

async function rankOptions(scales: Scales, backEnd: string): Promise<Row[]> {
  const rows: (Row & { name: string; isSafe: boolean })[] = [];
  const stepsOf = ({ stage }: LlvmOptionInfo, setting: string): string[] =>
    stage === "back end" ? [oz, optionStep(setting)] : [optionStep(setting), oz];
  // The native core has every back end, and so the options of the others too.
  const isForTarget = ({ backEnds }: LlvmOptionInfo): boolean => backEnds.length === 0 || backEnds.includes(backEnd);
  for (const option of catalog.llvmOptions.filter(isForTarget)) {
    for (const items of option.values.map((value) => `${option.name}=${value}`)) {
      if (withoutEvidence[backEnd]?.includes(items)) continue;
      const gains = await scales.gainsOf(stepsOf(option, items), option.stage === "passes");
      const [gain, loss] = [meanGain(gains), meanGain(gains.map((each) => -each))];
      const worth = gain / (option.stage === "back end" ? 1 : passesWork);
      if (gain >= leastGain)
        rows.push({ kind: "Options", items, worth, name: option.name, isSafe: gain >= safeOdds * loss });
    }
  }
  rows.sort((a, b) => b.worth - a.worth);
  // An option's other values mostly gain where its best does.
  for (const row of rows) row.worth /= 4 ** rows.filter(({ name }) => name === row.name).indexOf(row);
  const batch = await chooseBatch(
    scales,
    rows.filter(({ isSafe, worth }) => isSafe && worth >= 5 * leastGain),
  );
  return [...(batch.length > 1 ? [{ kind: "Options" as const, items: batch.join(" "), worth: 1 }] : []), ...rows];
}

/** Each is credited only with what it saves in a function beyond the passes that were ranked before it. */
async function rankFunctionPasses(scales: Scales): Promise<Row[]> {
  const single = catalog.actions.filter(
    ({ name, pipeline, changesMeaning, unsteady }) =>
      pipeline.startsWith("function(") && !changesMeaning && !unsteady && !idlePasses.test(name),
  );
  const savings = new Map<string, Map<string, number>>();
  for (const items of [...single.flatMap(({ name }) => cleanUps.map((rest) => name + rest)), ...functionRecipes]) {
    const saved = new Map<string, number>();
    for (const sample of scales.samples) {
      const { functions = {} } = (await scales.weigh(sample, [oz, ...items.split(" ")], true)) ?? {};
      for (const [name, bytes] of Object.entries(functions)) {
        const gain = ((sample.atOz.functions[name] ?? 0) - bytes) / sample.atOz.cost / scales.samples.length;
        if (gain > 0) saved.set(`${sample.id} ${name}`, gain);
      }
    }
    savings.set(items, saved);
  }

  const rows: Row[] = [];
  const earlier = new Map<string, number[]>();
  // Passes partly add up, so a pass keeps some credit for a function that others have shrunk, unless by just as much.
  const creditFor = (gain: number, others: number[] = []): number =>
    others.includes(gain) ? 0 : Math.max(gain / (2 + 4 * others.length), gain - Math.max(0, ...others));
  const worthOf = (saved: Map<string, number>): number =>
    [...saved].reduce((sum, [key, gain]) => sum + creditFor(gain, earlier.get(key)), 0);
  for (;;) {
    const [first] = [...savings].sort(([, a], [, b]) => worthOf(b) - worthOf(a));
    if (!first || worthOf(first[1]) < leastGain) return rows;
    const [items, saved] = first;
    rows.push({ kind: "FunctionPasses", items, worth: worthOf(saved) });
    for (const [key, gain] of saved) earlier.set(key, [...(earlier.get(key) ?? []), gain]);
    savings.delete(items);
  }
}

/** The lines of library/levers.def for the target's back end. */
export async function rankLevers(target: TargetInfo): Promise<string[]> {
  const scales = await Scales.open(target, files);
  const rows = [...(await rankOptions(scales, target.backEnd)), ...(await rankFunctionPasses(scales))];
  for (const items of modulePasses) {
    const worth = meanGain(await scales.gainsOf([oz, ...items.split(" ")])) / passesWork;
    if (worth >= leastGain) rows.push({ kind: "ModulePasses", items, worth });
  }
  scales.close();
  announce(`${target.backEnd}: ${rows.length} changes are worth trying`);
  return rows
    .sort((a, b) => Number(b.kind === "Options") - Number(a.kind === "Options") || b.worth - a.worth)
    .map(({ kind, items }) => `LEVER(${target.backEnd}, ${kind}, "${items}")`);
}
