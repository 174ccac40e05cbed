// What looking inside a step gives. core/inspect says what each thing is.
import type { CoreLineMap, FunctionChange, TracedBackEnd, TracedRun } from "./messages.generated.ts";

export type {
  ApiClass,
  ApiOperation,
  CallingFunction,
  ControlFlow,
  FlowBlock,
  FunctionAnalysis,
  InstructionPlace,
  LineEvent,
  LinkedText,
  NamedFunction,
  Origin,
  PassApi,
  PlacedNote,
  RecordedRun,
  Remark,
  RunMoment,
  StepOutput,
  ValueFacts,
  WalkedRun,
} from "./messages.generated.ts";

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

export type BackEndTrace = PassTrace & Omit<TracedBackEnd, "passes">;

export interface LineMap extends Omit<CoreLineMap, "code" | "bytes"> {
  /** A sentence, if the line tables made LLVM give other code than the state has. */
  difference: string | undefined;
}

export interface SourceLine {
  file: string;
  line: number;
  /** The rows that came from it, in the order of the module. */
  ir: string[];
  assembly: string[];
  /** Of machine code. Padding and constants count for the line of the instruction before them. */
  bytes: number;
}

export interface LineReport {
  lines: SourceLine[];
  /** Why there is no assembly, or why the code is not quite the state's. */
  notes: string[];
}
