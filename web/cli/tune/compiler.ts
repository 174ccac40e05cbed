// The project's own compiler. Everything that it makes for us goes to a temporary folder, so no file of the project is touched.
import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { isCompiler, PhasewalkError, weighObject } from "phasewalk";
import { objectPathOf, type Unit } from "./database.ts";

async function runCompiler(cwd: string, [program = "", ...words]: string[]): Promise<Buffer> {
  try {
    return (await promisify(execFile)(program, words, { cwd, encoding: "buffer", maxBuffer: 1 << 30 })).stdout;
  } catch (error) {
    const { stderr, code } = error as { stderr?: Buffer; code?: unknown };
    const lines = String(stderr ?? "")
      .trim()
      .split("\n");
    const reason =
      code === "ENOENT"
        ? `it, or the folder ${cwd}, was not found`
        : (lines.find((line) => /error/i.test(line)) ?? lines[0]);
    throw new PhasewalkError(`${program} failed: ${reason}`);
  }
}

const versions = new Map<string, Promise<string>>();

/** The first line of `--version`. A launcher such as ccache may stand before the compiler. */
export function versionOf({ directory, command }: Unit): Promise<string> {
  const start = command.slice(0, Math.max(0, command.findIndex(isCompiler)) + 1);
  const key = [directory, ...start].join("\0");
  const version =
    versions.get(key) ??
    runCompiler(directory, [...start, "--version"]).then((text) => String(text).split("\n")[0] ?? "");
  versions.set(key, version);
  return version;
}

/** Options such as -fstack-usage write more files beside the output, so a pipe will not do. */
async function compile({ directory, command }: Unit, flags: string[]): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), "phasewalk-tune-"));
  const output = join(folder, "output");
  try {
    await runCompiler(directory, [...command, "-w", "-g0", ...flags, "-o", output]);
    return await readFile(output);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** What the compiler would give its own passes at -Oz. It is text, since bitcode of a newer LLVM cannot be read. */
export function unoptimisedIr(unit: Unit): Promise<Buffer> {
  return compile(unit, ["-Oz", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"]);
}

export async function bytesWith(unit: Unit, flags: string[]): Promise<number> {
  return (await weighObject(await compile(unit, [...flags, "-c"]))).bytes;
}

/** The size of the object that the project's build last made, if there is one. */
export function bytesAsBuilt(unit: Unit): Promise<number | undefined> {
  return readFile(objectPathOf(unit))
    .then(weighObject)
    .then(
      ({ bytes }) => bytes,
      () => undefined,
    );
}
