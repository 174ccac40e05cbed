// Telling a table's title and header from its first students, who may have sent no link either.
import { addressIn } from "./documents.ts";

export interface Row {
  cells: string[];
  /** The first cell that holds a link, or -1. */
  linkColumn: number;
}

const widthOf = ({ cells }: Row): number => cells.filter(Boolean).length;
const hasAddress = ({ cells }: Row): boolean => cells.some(addressIn);

/** The rows of students. No row of `rows` is empty. */
export function withoutHeading<This extends Row>(rows: This[]): This[] {
  const firstLinked = rows.find(({ linkColumn }) => linkColumn >= 0);
  const above = firstLinked ? rows.slice(0, rows.indexOf(firstLinked)) : rows;
  const hasOneColumn = rows.every((row) => widthOf(row) === 1);
  const linkCell = ({ cells }: Row): string => cells[firstLinked?.linkColumn ?? 1] ?? "";
  // A title fills one cell. A header fills several, and names the column of links.
  const candidates = above.filter((row) => widthOf(row) > 1 && linkCell(row) !== "" && !hasAddress(row));
  const header = candidates.find((row) => /^.{0,30}\b(links?|url|hand.?in)\b/i.test(linkCell(row))) ?? candidates[0];
  if (header) return rows.slice(rows.indexOf(header) + 1);
  if (hasOneColumn && !firstLinked) return rows.slice(1);
  const first = rows.findIndex((row) => row === firstLinked || hasAddress(row) || widthOf(row) > 1);
  return rows.slice(Math.max(first, 0));
}
