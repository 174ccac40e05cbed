// What the parts of the library are mined for, and where the mining starts.
import type { SampleSize } from "../samples.ts";
import { clangOz, oz } from "./pupil.ts";

export interface Goal {
  cost: string;
  /** Whether -Oz and the actions beyond CompilerGym's may be used. */
  hasExtras: boolean;
  /** It is mined on a sample of debian-v1, or else on the whole files of corpus.ts that have at most so many instructions. */
  programs: SampleSize | { largest: number };
  /** The programs of debian-v1 to fit the step policy on, if the goal has one. */
  policy?: SampleSize;
  /** One opening grows from each. They differ in kind, so that they suit different programs. */
  seeds: string[];
  /** For each opening, the most steps that are run over all programs. */
  effort: number;
  /** A change to an opening is dropped if it has gained nothing after this many programs. */
  hurdles: number[];
  /** An ending is an action and one of these. */
  cleanUps: string[];
  rounds: number;
}

export function stepsIn(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

const simplify = (cfg: string): string => `sroa early-cse-memssa lower-expect ${cfg} instcombine ${cfg}`;
const wholeProgram = "globalopt inferattrs functionattrs ipsccp deadargelim";
const polish = (cfg: string): string =>
  `gvn-hoist gvn jump-threading correlated-propagation instcombine dse adce ${cfg}`;
const late = "simplifycfg-late";
const plain = "simplifycfg";
const tighten = `gvn-hoist load-store-vectorizer slp-vectorizer early-cse-memssa instcombine ${late}`;

export const goals: Record<string, Goal> = {
  instructions: {
    cost: "IrInstructionCount",
    hasExtras: true,
    programs: { count: 200, smallest: 120, largest: 1500 },
    policy: { count: 900 },
    seeds: [
      `${clangOz} ${tighten}`,
      `${simplify(late)} ${wholeProgram} inline globaldce sroa ${polish(late)} ${tighten}`,
      `inline sroa ${clangOz} ${tighten}`,
      `instcombine ${simplify(late)} ${wholeProgram} scc-oz-module-inliner globaldce ${polish(late)} mergefunc ${tighten}`,
      `${simplify(late)} gvn-hoist gvn instcombine ${late} slp-vectorizer ${clangOz} ${tighten}`,
      `${simplify(late)} ${wholeProgram} dse iroutliner gvn-hoist gvn jump-threading instcombine globaldce adce iroutliner mergefunc memcpyopt indvars ${tighten}`,
      `lower-expect instcombine sroa gvn jump-threading iroutliner ${late} functionattrs indvars ipsccp instcombine dse globalopt ${late} ${tighten}`,
      `${simplify(late)} loop-rotate licm indvars module-inline sroa ${polish(late)} ${tighten}`,
      `${oz} iroutliner ${tighten}`,
    ],
    effort: 130_000,
    hurdles: [16, 50],
    cleanUps: ["", `instcombine ${late}`, `${late} sroa early-cse-memssa instcombine ${late}`],
    rounds: 2,
  },
  "instructions-without-extras": {
    cost: "IrInstructionCount",
    hasExtras: false,
    programs: { largest: 2400 },
    seeds: [
      `${simplify(plain)} ${wholeProgram} ${polish(plain)} mergefunc`,
      `${simplify(plain)} ${wholeProgram} inline sroa instcombine ${plain} ${polish(plain)} globaldce`,
      `${simplify(plain)} loop-rotate licm indvars ${polish(plain)} load-store-vectorizer slp-vectorizer instcombine`,
    ],
    effort: 25_000,
    hurdles: [6, 14],
    cleanUps: ["", `instcombine ${plain}`, `${plain} sroa early-cse-memssa instcombine ${plain}`],
    rounds: 2,
  },
  bytes: {
    cost: "CodeSizeBytes",
    hasExtras: true,
    programs: { largest: 1700 },
    seeds: [
      `${simplify(late)} ${wholeProgram} inline ${polish(late)} mergefunc`,
      `${simplify(late)} gvn-hoist ${wholeProgram} scc-oz-module-inliner globaldce ${late} mergefunc`,
      `sroa ${late} ${oz} mergefunc`,
    ],
    effort: 16_000,
    hurdles: [6, 14],
    cleanUps: ["", `instcombine ${late}`],
    rounds: 2,
  },
};
