// Of all that LLVM says of a line, the one remark that is worth standing under it.
import type { Remark } from "phasewalk";
import type { RowMark } from "../../ui/editor/code-view.tsx";

const longest = 160;

/** The most telling first. A reason why a loop was not vectorised says more than the fact. */
const ranks: ((remark: Remark) => boolean)[] = [
  ({ pass, kind }) => pass === "loop-vectorize" && kind === "passed",
  ({ pass, kind }) => pass === "loop-vectorize" && kind === "analysis",
  ({ pass }) => pass === "loop-vectorize",
  ({ pass, kind }) => kind === "passed" && /^(loop-|slp-)/.test(pass),
  ({ pass, name }) => pass === "inline" && name !== "NoDefinition",
];

export function headlineOf(remarks: Remark[]): RowMark["below"] {
  const [remark] = ranks.flatMap((fits) => remarks.find(fits) ?? []);
  if (!remark) return undefined;
  // The inliner ends with its sums, and with the place of the call.
  const text = remark.message.replace(/ (with )?\(cost=.*| at callsite .*/s, "");
  return {
    text: text.length > longest ? `${text.slice(0, longest)}…` : text,
    tone: remark.kind === "passed" ? "good" : "warning",
  };
}
