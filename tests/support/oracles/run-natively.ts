// Linking x86-64 code with the native clang, and running it on this machine.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { emitFile, type StateChoice } from "phasewalk";
import { nativeTool } from "../native.ts";

export interface NativeRun {
  output: string;
  /** Null if a signal ended it, as one does when its time is up. */
  exitCode: number | null;
}

/** `sources` are linked with the object. */
export function runObject(object: Uint8Array, sources: string[] = [], seconds = 60): NativeRun {
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-run-"));
  try {
    const [objectPath, executable] = [join(folder, "answer.o"), join(folder, "answer")];
    writeFileSync(objectPath, object);
    const inputs = sources.flatMap((source) => ["-x", source.endsWith(".c") ? "c" : "c++", source]);
    // This machine's libstdc++ may be older than the headers that clang compiled with.
    nativeTool("clang++", ["-w", "-no-pie", "-pthread", "-static-libstdc++", objectPath, ...inputs, "-o", executable]);
    const { stdout, status } = spawnSync(executable, { encoding: "utf8", timeout: 1000 * seconds });
    return { output: stdout, exitCode: status };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Runs the object file that Phasewalk emits for the state. */
export async function runNatively(state: StateChoice, sources: string[] = [], seconds = 60): Promise<NativeRun> {
  return runObject((await emitFile({ ...state, format: "o" })).data, sources, seconds);
}
