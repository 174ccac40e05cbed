import type { ExportedLine, Request } from "./core.ts";
import type { Program } from "./program.ts";
import type { Slot } from "./slot.ts";

/** Steps as a line for `opt`. If the short form costs the worker, the exact form is tried alone. */
export function exportLine(
  slot: Slot,
  request: Omit<Request<"export">, "tryShortForm">,
  { program, deadline }: { program: Program; deadline: number },
): Promise<ExportedLine> {
  // The whole line runs as one piece of work.
  const settings = { program, deadline: deadline * (1 + request.steps.length) };
  const attempt = (tryShortForm: boolean) => slot.call("export", { ...request, tryShortForm }, settings);
  return attempt(true).catch(() => attempt(false));
}
