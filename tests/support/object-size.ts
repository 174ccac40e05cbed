// The sizes of object files, as native llvm-size gives them.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { nativeTool } from "./native.ts";

export function llvmSize(object: Uint8Array, format: string): string {
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-sizes-"));
  writeFileSync(join(folder, "object.o"), object);
  const report = nativeTool("llvm-size", [`--format=${format}`, join(folder, "object.o")]);
  rmSync(folder, { recursive: true });
  return String(report);
}

export function sectionBytes(object: Uint8Array, names: RegExp): number {
  const rows = llvmSize(object, "sysv").matchAll(/^(\S+) +(\d+) +\d+$/gm);
  return [...rows].reduce((sum, [, name, bytes]) => sum + (names.test(name) ? Number(bytes) : 0), 0);
}

/** The sections that CodeSizeBytes counts. */
export const shipped = /^(\.text|\.rodata|CODE$|DATA$)/;
