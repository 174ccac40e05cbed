// Results go to standard output, and everything else to standard error.

import { getSystemErrorMap } from "node:util";
import type { Validation } from "phasewalk";

/** Why a file could not be read or written, such as "no space left on device". */
export function reasonOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** Says what went wrong, and makes the command exit with 1. */
export function reportFailure({ message }: Error): void {
  note(message);
  process.exitCode = 1;
}

export function note(message: string): void {
  clearStatus();
  console.error(`phasewalk: ${message}`);
}

/** A line that the next one overwrites. It is shown only on a terminal. */
export function showStatus(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text.slice(0, process.stderr.columns - 1)}`);
}

export function clearStatus(): void {
  showStatus("");
}

/** Tensors are nested arrays, and bytes are Base64. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) => {
    if (part instanceof Uint8Array) return Buffer.from(part).toString("base64");
    return ArrayBuffer.isView(part) ? Array.from(part as Float64Array) : part;
  });
}

/** Pads each column to its widest cell: text to the left, and numbers to the right. */
export function formatTable(rows: string[][]): string {
  const columns = (rows[0] ?? []).map((_, column) => {
    const cells = rows.map((row) => row[column] ?? "");
    const width = cells.reduce((widest, cell) => Math.max(widest, cell.length), 0);
    return { width, isNumeric: cells.slice(1).every((cell) => /^[-+\d.,]*$/.test(cell)) };
  });
  const formatRow = (row: string[]): string =>
    columns
      .map(({ width, isNumeric }, column) => (row[column] ?? "")[isNumeric ? "padStart" : "padEnd"](width))
      .join("  ")
      .trimEnd();
  return rows.map(formatRow).join("\n");
}

export function describeValidation({ summary, errors }: Validation): string {
  return [summary, ...errors].join("\n");
}
