import { CompileError, PhasewalkError } from "phasewalk";
import type { JSX } from "preact";
import { hasUpdate } from "../offline/signals.ts";
import { loadError, loadFailure } from "../state/index.ts";

/** Why the program does not load. A compiler points at a column with spaces and a caret, which need a fixed width. */
export function LoadErrorText(): JSX.Element {
  const isCompilers = loadFailure.value instanceof CompileError || /^\s*\^/m.test(loadError.value ?? "");
  const isDownload = loadFailure.value instanceof PhasewalkError && loadFailure.value.kind === "load";
  return (
    <span class={isCompilers ? "mono" : undefined}>
      {loadError.value}
      {isDownload && hasUpdate.value && " The site has a new version, so press Update at the top of the page."}
    </span>
  );
}
