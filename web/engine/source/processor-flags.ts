// Which processor clang compiles for: the target's default, unless the program chooses another in any way.
import type { TargetInfo } from "../protocol/catalog-types.ts";

export interface ProcessorChoice {
  row: TargetInfo;
  triple: string;
  cpu?: string | undefined;
  /** Each with its sign. */
  features?: string[];
  /** The program's own flags, as words for clang. */
  flags?: string[];
}

/** RISC-V's extensions of one letter, in the order that -march wants them. */
const riscvLetters = "iemafdqcbvh";

/**
 * Writes features such as -c and +f into a RISC-V -march. Given only as features, they would leave on what the old
 * letters imply (Zca for C), and leave an ABI that no longer fits.
 */
function withRiscvLetters(march: string, features: string[]): string | undefined {
  const [, base, given = "", rest] = /^(-march=rv\d+)([a-y]+)(.*)$/.exec(march) ?? [];
  const changes = features.filter((feature) => feature.length === 2 && riscvLetters.includes(feature.slice(1)));
  if (!base || changes.length === 0) return undefined;
  const letters = new Set(given.replace("g", "imafd"));
  for (const [sign, letter = ""] of changes) {
    if (sign === "+") letters.add(letter);
    else letters.delete(letter);
    if (sign === "+" && letter === "e") letters.delete("i");
    if (sign === "-" && letter === "f") letters.delete("d");
  }
  return base + [...riscvLetters].filter((letter) => letters.has(letter)).join("") + rest;
}

/** The program's flags, with those that choose the processor around them. */
export function withProcessorFlags({ row, triple, cpu, features = [], flags = [] }: ProcessorChoice): string[] {
  const own = [...flags, ...(cpu ? [`${row.cpuFlag}=${cpu}`] : [])];
  // A triple such as thumbv6m-none-eabi chooses a processor too.
  const versionOf = (triple: string): string | undefined => /^[a-z]+(v\d[^-]*)/.exec(triple)?.[1];
  const hasOwnVersion = versionOf(triple) !== undefined && versionOf(triple) !== versionOf(row.triple);
  // The defaults go together. Without the default -mabi, clang takes the ABI that fits the processor.
  const keepsDefaults = !hasOwnVersion && !own.some((flag) => /^-m(cpu|arch)=/.test(flag));
  const all = [...(keepsDefaults ? row.flags : []), ...own];

  const width = keepsDefaults ? /^riscv(\d+)/.exec(triple)?.[1] : undefined;
  const march = all.findLast((flag) => flag.startsWith("-march=")) ?? (width ? `-march=rv${width}gc` : "");
  const changed = withRiscvLetters(march, features);
  return [
    ...(changed ? [...own.filter((flag) => !flag.startsWith("-march=")), changed] : all),
    ...features.flatMap((feature) => ["-Xclang", "-target-feature", "-Xclang", feature]),
  ];
}
