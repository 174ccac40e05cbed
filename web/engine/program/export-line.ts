// Writing a list of steps as a command line for LLVM's `opt`.
import type { ExportedLine, ExportLineRequest } from "../protocol/messages.generated.ts";
import type { Slot } from "../workers/slot.ts";
import type { Program } from "./program.ts";

/**
 * The core first tries a short form of the line, in which passes share their analyses. That can abort or hang where
 * the steps did not, so after a failure the call is made again without it.
 */
export function exportLine(
  slot: Slot,
  request: Omit<ExportLineRequest, "tryShortForm">,
  { program, deadline }: { program: Program; deadline: number },
): Promise<ExportedLine> {
  // The whole line runs under one deadline, so it gets the time of all its steps together.
  const settings = { program, deadline: deadline * (1 + request.steps.length) };
  const attempt = (tryShortForm: boolean) => slot.call("exportLine", { ...request, tryShortForm }, settings);
  return attempt(true).catch(() => attempt(false));
}
