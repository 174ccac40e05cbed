/** What went wrong: bad `input`, a pass that aborted, hung or left invalid IR, or the machinery. */
export type ErrorKind = "input" | "step" | "abort" | "timeout" | "worker" | "load";

/** Every error of the API. Its message is a sentence for the user. */
export class PhasewalkError extends Error {
  override name = "PhasewalkError";
  readonly kind: ErrorKind;
  /** The step that failed, aborted or met its deadline, or the file that is not valid IR. */
  readonly culprit: string | undefined;

  constructor(message: string, kind: ErrorKind = "input", culprit?: string) {
    super(message);
    this.kind = kind;
    this.culprit = culprit;
  }
}
