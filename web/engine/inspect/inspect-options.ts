// The options of the calls that look inside a step.
import type { OpenChoice } from "../program/open-program.ts";

interface InspectOptions extends OpenChoice {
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
