// What clang and LLVM's parser say of a program, sorted by file and line.
import { PhasewalkError } from "../base/errors.ts";

export interface Diagnostic {
  file: string;
  /** Both count from 1, and the column counts bytes. */
  line: number;
  column: number;
  severity: "error" | "warning" | "note";
  message: string;
}

/** A program that does not compile or parse. The message is all that the compiler printed. */
export class CompileError extends PhasewalkError {
  readonly diagnostics: Diagnostic[];

  constructor(message: string, diagnostics: Diagnostic[]) {
    super(message);
    this.diagnostics = diagnostics;
  }
}

const placed = /^(?:\.?\/)?([^\s].*?):(\d+):(\d+): (?:(?:fatal )?(error|warning|note): )?(.*)$/;

/** Reads lines of the form `file:line:column: severity: message`. LLVM's parser names no severity. */
export function readDiagnostics(text: string): Diagnostic[] {
  return text.split("\n").flatMap((printed) => {
    const [, file, line, column, severity = "error", message = ""] = placed.exec(printed) ?? [];
    if (!file) return [];
    return { file, line: Number(line), column: Number(column), severity: severity as Diagnostic["severity"], message };
  });
}
