// Which rows of the three texts belong to a line of the source.
import type { LineMap, LinkedText, Origin } from "phasewalk";
import type { RowMark } from "../../ui/editor/code-view.tsx";

/** A line of one of the map's files. */
export type Place = Pick<Origin, "file" | "line">;

export const isSamePlace = (a: Place | undefined, b: Place | undefined): boolean =>
  a?.file === b?.file && a?.line === b?.line;

/** The line that the code was written on, and then those of the calls that it was inlined through. */
export function chainOf({ origins }: LineMap, origin: number): Origin[] {
  const chain: Origin[] = [];
  for (let at = origins[origin]; at && at !== origins[0]; at = origins[at.inlinedAt]) chain.push(at);
  return chain;
}

/** Code from a library's header counts for the user's line that called it. */
export function placeOf(map: LineMap, origin: number): Place | undefined {
  const chain = chainOf(map, origin);
  return chain.find(({ file }) => map.files[file]?.text !== undefined) ?? chain[0];
}

/** For each origin, `lit` if its code is the line's own, and `near` if it was inlined for a call on that line. */
export function tonesFor(map: LineMap, place: Place | undefined): RowMark["tone"][] {
  if (!place) return [];
  return map.origins.map((_, origin) => {
    if (isSamePlace(placeOf(map, origin), place)) return "lit";
    return chainOf(map, origin).some((each) => isSamePlace(each, place)) ? "near" : undefined;
  });
}

export function marksIn({ origins }: LinkedText, tones: RowMark["tone"][]): RowMark[] {
  const marks: RowMark[] = [];
  if (tones.length > 0)
    origins.forEach((origin, row) => void (tones[origin] && marks.push({ line: row + 1, tone: tones[origin] })));
  return marks;
}

/** The bytes of each line of a file that has any. */
export function bytesByLine(map: LineMap, file: number): Map<number, number> {
  const bytes = new Map<number, number>();
  for (const [origin, own] of map.origins.entries()) {
    const place = own.bytes > 0 ? placeOf(map, origin) : undefined;
    if (place?.file === file) bytes.set(place.line, (bytes.get(place.line) ?? 0) + own.bytes);
  }
  return bytes;
}

const mostBlankLines = 200_000;

/** Line tables may name a file that the program does not have. Its lines are then shown empty. */
export function textOfFile(map: LineMap, file: number): string {
  const last = map.origins.reduce((most, origin) => (origin.file === file ? Math.max(most, origin.line) : most), 1);
  return map.files[file]?.text ?? "\n".repeat(Math.min(last, mostBlankLines) - 1);
}
