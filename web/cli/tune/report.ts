// What `tune` tells the user.
import { relative } from "node:path";
import { quoteWord } from "phasewalk";
import { formatTable } from "../io/output.ts";
import type { Unit } from "./database.ts";
import type { Tuned } from "./record.ts";

export interface FileReport extends Pick<Tuned, "flags" | "before" | "atOz" | "after" | "compiler" | "check"> {
  file: string;
  object: string;
  failsTest: boolean;
  /** The test command built other files with their flags, but not this one. */
  isLeftOutOfTest: boolean;
}

export interface Skipped {
  file: string;
  reason: string;
}

export const nameOf = ({ source }: Unit): string => relative(".", source);

export function reportOn(
  unit: Unit,
  { flags, before, atOz, after, compiler, check, failsTest = false }: Tuned,
  isLeftOutOfTest = false,
): FileReport {
  const used = failsTest ? { flags: [], after: before } : { flags, after };
  return {
    file: nameOf(unit),
    object: unit.object,
    ...used,
    before,
    atOz,
    compiler,
    check,
    failsTest,
    isLeftOutOfTest,
  };
}

export function totalsOf(files: FileReport[]): Pick<Tuned, "before" | "atOz" | "after"> {
  const sum = (key: "before" | "atOz" | "after"): number => files.reduce((total, file) => total + file[key], 0);
  return { before: sum("before"), atOz: sum("atOz"), after: sum("after") };
}

export function sizeTable(files: FileReport[]): string {
  const rows = [...files, { file: "total", ...totalsOf(files) }].map(({ file, before, atOz, after }) => [
    file,
    ...[before, atOz, after].map(String),
    before === 0 ? "" : (100 * (1 - after / before)).toFixed(1),
  ]);
  return formatTable([["file", "before", "at -Oz", "after", "% saved"], ...rows]);
}

export function fullReport(files: FileReport[], skipped: Skipped[]): string {
  const compilers = [...new Set(files.map(({ compiler }) => compiler))].join(", and by ");
  const details = files.map(({ file, flags, check, failsTest, isLeftOutOfTest }) => {
    const none = failsTest ? "None, because the tests failed with them." : "None made it smaller.";
    const untested = isLeftOutOfTest ? "\n  The test command did not build it with these flags." : "";
    return `${file}\n  Flags: ${flags.map(quoteWord).join(" ") || none}\n  Check: ${check}${untested}`;
  });
  const notes = skipped.map(({ file, reason }) => `${file}\n  Skipped. ${reason}`);
  return `${[`Bytes of text and data in each object, as compiled by ${compilers}.`, sizeTable(files), ...details, ...notes].join("\n\n")}\n`;
}
