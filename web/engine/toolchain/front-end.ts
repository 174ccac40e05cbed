// Compiling C and C++ to IR.
import { strFromU8 } from "fflate";
import { type Compilation, clangCommand, headersArchive, type Language } from "../source/clang-command.ts";
import { CompileError, type Diagnostic, readDiagnostics } from "../source/diagnostics.ts";
import type { ProgramFile } from "../source/program-files.ts";
import { runTool } from "./toolchain.ts";

export interface Compiled {
  ir: Uint8Array;
  /** Its warnings. */
  diagnostics: Diagnostic[];
  /** What clang said of its flags. */
  notes: string[];
}

/** Recent compilations are kept, since a program is loaded again for each search and each change of an option. */
const recent = new Map<string, Promise<Compiled>>();
const mostRemembered = 32 << 20;
const rememberedUnits = 16;

/**
 * The toolchain's file system cannot follow `..`, so clang sees the files through an overlay. That also finds
 * a header whose name is spelt in another letter case, as Windows and macOS do.
 */
function layOut(unit: string, files: ProgramFile[]): Record<string, string | Uint8Array> {
  const stored = (index: number): string => `.files/${index}`;
  const overlay = {
    version: 0,
    "case-sensitive": new Set(files.map(({ name }) => name.toLowerCase())).size < files.length,
    "use-external-names": false,
    roots: files.map(({ name }, index) => ({
      type: "file",
      name: `/${name}`,
      "external-contents": `/${stored(index)}`,
    })),
  };
  return {
    ...Object.fromEntries(files.map(({ data }, index) => [stored(index), data])),
    ".overlay": JSON.stringify(overlay),
    // Clang's driver checks that the source exists before it reads the overlay, so an empty file stands in for it.
    [unit]: "",
  };
}

async function runClang(
  name: string,
  args: string[],
  files: ProgramFile[],
  headers?: string,
): Promise<Omit<Compiled, "notes">> {
  const { succeeded, stdout, stderr } = await runTool({
    tool: "clang",
    // -Xclang is needed because clang's driver would drop -ivfsoverlay for a preprocessed source.
    args: ["-Xclang", "-ivfsoverlay", "-Xclang", "/.overlay", ...args],
    files: layOut(name, files),
    headers,
  });
  const diagnostics = readDiagnostics(stderr);
  if (succeeded) return { ir: stdout, diagnostics };
  // Clang's driver prints its version and its own command beside its errors, which are of no use to the user.
  const message = stderr
    .replace(
      /^(clang version|Target:|Thread model:|InstalledDir:|Build config:| \(in-process\)$| "" "clang" ).*\n/gm,
      "",
    )
    .trim();
  throw new CompileError(`${name} does not compile.\n${message}`, diagnostics);
}

/** The toolchain hides the warnings of clang's driver, such as that a flag is unused, so the driver is run alone. */
async function askDriver(name: string, args: string[]): Promise<string[]> {
  const { stderr } = await runTool({ tool: "clang", args: ["-###", ...args], files: { [name]: "" } });
  return [...stderr.matchAll(/^\S+ warning: (.*?)(?: \[-W.*)?$/gm)].map(([, text]) => `Clang says: ${text}.`);
}

/** Compiles the file `name`, which may include any of `files`. */
export function compile(
  name: string,
  language: Language,
  files: ProgramFile[],
  compilation: Compilation,
): Promise<Compiled> {
  const args = clangCommand(name, language, compilation);
  const start = async (): Promise<Compiled> => ({
    ...(await runClang(name, args, files, headersArchive(compilation.row))),
    notes: compilation.flags?.length ? await askDriver(name, args) : [],
  });
  if (files.reduce((bytes, { data }) => bytes + data.length, 0) > mostRemembered / rememberedUnits) return start();

  const contents = files.map(({ name, data }) => [name, typeof data === "string" ? data : [strFromU8(data, true)]]);
  const key = JSON.stringify([args, contents]);
  const compiled = recent.get(key) ?? start();
  recent.delete(key);
  recent.set(key, compiled);
  compiled.catch(() => recent.delete(key));
  for (const old of [...recent.keys()].slice(0, -rememberedUnits)) recent.delete(old);
  return compiled;
}
