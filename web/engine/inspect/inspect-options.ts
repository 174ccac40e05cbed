// The options of the calls that look inside a step.
import type { StateChoice } from "../program/emit.ts";
import type { OpenChoice } from "../program/open-program.ts";

export interface InspectOptions extends OpenChoice {
  /** The steps that lead to the earlier state. None, unless told. */
  before?: string[] | undefined;
  /** The seconds that one step may take. 30 unless told. */
  deadline?: number | undefined;
}

export interface ControlFlowOptions extends InspectOptions {
  /** The steps that lead to the later state, from the start. */
  after: string[];
  /** Its name in the IR. If neither state has it, the first that changed is drawn. */
  function?: string | undefined;
}

export interface StepOptions extends InspectOptions {
  /** An action, or other pipeline text such as "default<Oz>". */
  step: string;
}

export interface RemarkOptions extends StepOptions {
  /** Gives each remark its place in the source. The program is compiled once more for that. */
  lines?: boolean | undefined;
}

export interface FunctionOptions extends StateChoice {
  /** Its name in the IR. If the state has no such function, its largest is taken. */
  function?: string | undefined;
}

export interface WalkOptions extends InspectOptions {
  /** With a step, the states before and after it are both run. */
  step?: string | undefined;
  /** Unless these two are given, the input is one that the step gets wrong, or else one that runs much code. */
  function?: string | undefined;
  /** An index among the function's `inputs`. */
  input?: number | undefined;
  /** Numbers in place of the input's first arguments. An empty text keeps one. */
  arguments?: (string | number | bigint)[] | undefined;
}
