import { CompileError } from "phasewalk";
import type { JSX } from "preact";
import { loadError, loadFailure } from "../state/index.ts";

/** Why the program does not load. A compiler points at a column with spaces and a caret, which need a fixed width. */
export function LoadErrorText(): JSX.Element {
  const isCompilers = loadFailure.value instanceof CompileError || /^\s*\^/m.test(loadError.value ?? "");
  return <span class={isCompilers ? "mono" : undefined}>{loadError.value}</span>;
}
