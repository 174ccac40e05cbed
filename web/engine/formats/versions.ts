// The versions that saved work records, and why its figures may differ today. No old behaviour is kept: every figure is
// computed again, and a correction that changed it is given as the reason.
import { catalog, findByName } from "../protocol/catalog.ts";
import { languageOf } from "../source/clang-command.ts";
import type { ProgramChoice } from "../source/program-choice.ts";
import { filesOf } from "../source/program-files.ts";

/** The versions of Phasewalk and of LLVM that made something. */
export interface Versions {
  engine?: string | undefined;
  llvm?: string | undefined;
}

export const currentVersions = { engine: catalog.version, llvm: catalog.llvmVersion } satisfies Versions;

/** Such as "LLVM 19". */
export const llvmName = `LLVM ${Number.parseInt(catalog.llvmVersion, 10)}`;

/** The only release that recorded no version in its states and assignments. */
export const firstRelease = "0.1.0";

/** What a saved figure is of. */
export interface Figure {
  /** The program. Leave it out if its code is known to be the same as it was. */
  choice?: ProgramChoice;
  /** The reward whose cost it counts. Without one, it is the code itself. */
  reward?: string | undefined;
  /** It is the reward itself, which also depends on the baselines. */
  isReward?: boolean;
}

interface Correction {
  /** The first release that has it. */
  release: string;
  affects(figure: Figure): boolean;
  /** What earlier releases did. */
  fault: string;
}

const hasSource = ({ choice }: Figure): boolean =>
  !!choice && (!choice.program || filesOf(choice.program).some(({ name }) => languageOf(name)));
const rewardOf = ({ reward = "" }: Figure) => findByName(catalog.rewards, reward);

const corrections: Correction[] = [
  {
    release: "0.2.0",
    affects: hasSource,
    fault: "compiled C and C++ with every loop marked as not to be unrolled",
  },
  {
    release: "0.2.0",
    affects: (figure) => rewardOf(figure)?.cost === "CodeSizeBytes",
    fault: "counted other bytes than llvm-size does",
  },
  {
    release: "0.2.0",
    affects: (figure) =>
      !!figure.isReward &&
      /O[3z]$/.test(figure.reward ?? "") &&
      (hasSource(figure) || !rewardOf(figure)?.comparesIrWithOpt),
    fault: "had baselines that were not clang's",
  },
];

const isBefore = (a: string, b: string): boolean => a.localeCompare(b, "en", { numeric: true }) < 0;
/** They come from files and links. */
const shortened = (version: string): string => version.replace(/[^\w.+-]/g, "").slice(0, 20);

/** A sentence that says why the figure may differ today, if a correction or another LLVM has changed such figures. */
export function whyFigureMoved({ engine, llvm }: Versions, figure: Figure): string | undefined {
  if (!engine) return undefined;
  const faults = corrections.filter(({ release, affects }) => isBefore(engine, release) && affects(figure));
  if (faults.length > 0) {
    const list = new Intl.ListFormat("en-GB").format(faults.map(({ fault }) => fault));
    return `Phasewalk ${shortened(engine)} ${list}. That has been corrected.`;
  }
  if (!llvm || llvm === currentVersions.llvm) return undefined;
  return `Phasewalk ${shortened(engine)} had LLVM ${shortened(llvm)}, and this one has LLVM ${currentVersions.llvm}.`;
}
