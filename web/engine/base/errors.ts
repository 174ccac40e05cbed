/** What went wrong: bad `input`, a pass that aborted, hung or left invalid IR, or the machinery. */
export type ErrorKind = "input" | "step" | "abort" | "timeout" | "worker" | "load";

/** Every error of the API. Its message is a sentence for the user. */
export class PhasewalkError extends Error {
  override name = "PhasewalkError";
  readonly kind: ErrorKind;

  constructor(message: string, kind: ErrorKind = "input") {
    super(message);
    this.kind = kind;
  }
}
