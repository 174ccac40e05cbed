// Taking and printing figures.
import { formatTable } from "../../web/cli/io/output.ts";

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** Adds a row with the geometric means of `columns`. */
export function withMeans(rows: (string | number)[][], columns: number[]): (string | number)[][] {
  const meanOf = (column: number) => geometricMean(rows.map((row) => Number(row[column])));
  const means = rows[0].map((_, column) => (columns.includes(column) ? meanOf(column) : ""));
  return [...rows, means.with(0, "geometric mean")];
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

function formatCell(cell: string | number): string {
  if (typeof cell === "string") return cell;
  return Number.isInteger(cell) || Math.abs(cell) >= 1000 ? Math.round(cell).toLocaleString("en") : cell.toPrecision(3);
}

/** The first row names the columns. */
export function printTable(title: string, rows: (string | number)[][]): void {
  console.log(`\n${title}\n\n${formatTable(rows.map((row) => row.map(formatCell)))}`);
}
