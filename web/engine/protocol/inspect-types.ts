// What looking inside a step gives. core/inspect says what each thing is.
export type Change = "same" | "changed" | "added" | "removed";

export interface FlowBlock {
  name: string;
  change: Change;
  /** Instructions without their metadata. One has `changed` if the other state lacks it. */
  lines: { text: string; changed: boolean }[];
  /** `target` is an index among the blocks. A `back` edge closes a loop. */
  edges: { target: number; label: string; back: boolean }[];
}

export interface ControlFlow {
  /** All that have a body in either state. `label` is the name demangled. */
  functions: { name: string; label: string; change: Change }[];
  /** The one that is drawn. Null if there are none. */
  function: string | null;
  /** The entry comes first. Empty where the function has no body. */
  before: FlowBlock[];
  after: FlowBlock[];
}

export interface Remark {
  kind: "passed" | "missed" | "analysis";
  pass: string;
  /** LLVM's name for this sort of remark, such as "TooCostly". */
  name: string;
  function: string;
  /** Empty if it has no name. */
  block: string;
  /** "file:line:column", or empty without debug information. */
  location: string;
  message: string;
  /** How many times it was made, word for word. */
  count: number;
}

export interface PassRun {
  pass: string;
  /** An "scc" is a group of functions that call each other, and most often just one. */
  scope: "module" | "scc" | "function" | "loop";
  /** The functions that it ran on, or empty for a module. */
  functions: string;
  /** The name of a loop's header, or empty. */
  loop: string;
  changed: boolean;
  /** In the whole module afterwards. */
  instructions: number;
  /** The instructions that this run added. */
  change: number;
}

export interface PassTrace {
  runs: PassRun[];
  /** Of the state that the step reached. */
  fingerprint: string;
  /** The IR of what a run worked on, if it changed anything. */
  code(index: number): { before: string; after: string } | undefined;
}
