// The sizes of object files, as native llvm-size gives them.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { nativeTool } from "../native.ts";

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

/** What CodeSizeBytes counts for ELF. */
export function textAndData(object: Uint8Array): number {
  const [text, data] = llvmSize(object, "berkeley").split("\n")[1].trim().split(/\s+/).map(Number);
  return text + data;
}
