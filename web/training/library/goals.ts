// What the parts of the library are mined for, and where the mining starts.
import { oz } from "./pupil.ts";

export interface Goal {
  cost: string;
  /** Whether -Oz and the actions beyond CompilerGym's may be used. */
  hasExtras: boolean;
  /** In instructions, of a training program. */
  largest: number;
  /** One opening grows from each. They differ in kind, so that they suit different programs. */
  seeds: string[];
  /** For each opening (see improveOpening). */
  effort: number;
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

export const goals: Record<string, Goal> = {
  instructions: {
    cost: "IrInstructionCount",
    hasExtras: true,
    largest: 2900,
    seeds: [
      `${simplify(late)} ${wholeProgram} ${polish(late)} mergereturn iroutliner mergefunc ${late} load-store-vectorizer slp-vectorizer instcombine`,
      `${simplify(late)} iroutliner ${wholeProgram} scc-oz-module-inliner globaldce ${polish(late)} mergefunc`,
      `${simplify(late)} loop-rotate licm indvars module-inline sroa ${polish(late)} load-store-vectorizer slp-vectorizer instcombine`,
      `sroa early-cse-memssa ${late} load-store-vectorizer slp-vectorizer gvn-hoist instcombine ${late} early-cse-memssa functionattrs dse inline instcombine`,
      `sroa ${late} iroutliner instcombine early-cse-memssa iroutliner mergefunc speculative-execution ${polish(late)} ipsccp globalopt`,
      `sroa loop-rotate ${oz} gvn-hoist ${late} instcombine`,
    ],
    effort: 40_000,
    cleanUps: ["", `instcombine ${late}`, `${late} sroa early-cse-memssa instcombine ${late}`],
    rounds: 2,
  },
  "instructions-without-extras": {
    cost: "IrInstructionCount",
    hasExtras: false,
    largest: 2400,
    seeds: [
      `${simplify(plain)} ${wholeProgram} ${polish(plain)} mergefunc`,
      `${simplify(plain)} ${wholeProgram} inline sroa instcombine ${plain} ${polish(plain)} globaldce`,
      `${simplify(plain)} loop-rotate licm indvars ${polish(plain)} load-store-vectorizer slp-vectorizer instcombine`,
    ],
    effort: 25_000,
    cleanUps: ["", `instcombine ${plain}`, `${plain} sroa early-cse-memssa instcombine ${plain}`],
    rounds: 2,
  },
  bytes: {
    cost: "CodeSizeBytes",
    hasExtras: true,
    largest: 1700,
    seeds: [
      `${simplify(late)} ${wholeProgram} inline ${polish(late)} mergefunc`,
      `${simplify(late)} gvn-hoist ${wholeProgram} scc-oz-module-inliner globaldce ${late} mergefunc`,
      `sroa ${late} ${oz} mergefunc`,
    ],
    effort: 16_000,
    cleanUps: ["", `instcombine ${late}`],
    rounds: 2,
  },
};
