// How the page speaks of each problem.
import { catalog, type Problem, type ProblemName } from "phasewalk";

interface Words {
  title: string;
  /** The id of the panel in which it is played. */
  view: string;
  cost: string;
  format(cost: number): string;
  /** A decision and its action, for a narrow list. */
  brief(label: string): string;
  action(action: number): string;
  /** Why a program may have no decisions, and a bundled one whose decisions matter. */
  whyNone: string;
  example: string;
}

/** Choosing it leaves the range that asks without a register. */
export const evictNothing = 32;

const scores = new Intl.NumberFormat("en", { minimumFractionDigits: 1, maximumFractionDigits: 1 });

export const words: Record<ProblemName, Words> = {
  inlining: {
    title: "Inlining",
    view: "inlining",
    cost: "Size",
    format: (bytes) => `${bytes.toLocaleString("en")} bytes`,
    brief: (label) => label,
    action: (action) => (action ? "inline" : "keep"),
    whyNone: "The inliner has no call to ask about in this program.",
    example: "hash-table",
  },
  regalloc: {
    title: "Eviction",
    view: "eviction",
    cost: "Allocation score",
    format: (score) => scores.format(score),
    brief: (label) => label.replace(/^(.*) needs a register for (\S+)$/, "$2 in $1"),
    action: (position) => (position === evictNothing ? "go without" : "evict"),
    whyNone: "The allocator always finds a free register in this program.",
    example: "edit-distance",
  },
};

export const problemOf = (name: ProblemName): Problem => catalog.problems.find((row) => row.name === name) as Problem;
