// What looking inside a step gives. core/inspect says what each thing is.
import type { FunctionChange, TracedRun } from "./messages.generated.ts";

export type { ControlFlow, FlowBlock, Remark } from "./messages.generated.ts";

export type Change = FunctionChange["change"];

export interface PassRun extends Omit<TracedRun, "code"> {
  changed: boolean;
}

export interface PassTrace {
  runs: PassRun[];
  /** Of the state that the step reached. */
  fingerprint: string;
  /** The IR of what a run worked on, if it changed anything. */
  code(index: number): { before: string; after: string } | undefined;
}
