// Compiling C and C++ to IR.
import { haveSameBytes } from "../base/bytes.ts";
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
  /** The names of the program's files that it read. */
  filesRead: string[];
}

/** A compilation, with the content of each file that it read. */
interface Kept extends Omit<Compiled, "filesRead"> {
  inputs: Map<string, ProgramFile["data"]>;
}

/**
 * Recent compilations, by their command and the names of the files. A program is loaded again for each search, each
 * change of an option and each edit, and then only the units that read a changed file are compiled again.
 */
const recent = new Map<string, { kept: Promise<Kept>; bytes: number }>();
const mostBytesKept = 128 << 20;

const stored = (index: number): string => `.files/${index}`;

/**
 * The toolchain's file system cannot follow `..`, so clang sees the files through an overlay. That also finds
 * a header whose name is spelt in another letter case, as Windows and macOS do.
 */
function layOut(unit: string, files: ProgramFile[]): Record<string, string | Uint8Array> {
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
): Promise<Omit<Kept, "notes">> {
  const { succeeded, stdout, stderr, opened } = await runTool({
    tool: "clang",
    // -Xclang is needed because clang's driver would drop -ivfsoverlay for a preprocessed source.
    args: ["-Xclang", "-ivfsoverlay", "-Xclang", "/.overlay", ...args],
    files: layOut(name, files),
    headers,
  });
  const diagnostics = readDiagnostics(stderr);
  if (succeeded) {
    const paths = new Set(opened);
    const read = files.filter((_, index) => paths.has(stored(index)));
    // Bytes are copied, since their owner may change them.
    const inputs = new Map(
      read.map(({ name, data }) => [name, typeof data === "string" ? data : new Uint8Array(data)]),
    );
    return { ir: stdout, diagnostics, inputs };
  }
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

function isUpToDate({ inputs }: Kept, files: ProgramFile[]): boolean {
  return files.every(({ name, data }) => {
    const read = inputs.get(name);
    if (read === undefined) return true;
    if (typeof read === "string" || typeof data === "string") return read === data;
    return haveSameBytes(read, data);
  });
}

function keep(key: string, kept: Promise<Kept>, bytes = 0): void {
  recent.delete(key);
  recent.set(key, { kept, bytes });
  let total = [...recent.values()].reduce((sum, entry) => sum + entry.bytes, 0);
  for (const [oldest, entry] of recent) {
    if (total <= mostBytesKept || oldest === key) break;
    recent.delete(oldest);
    total -= entry.bytes;
  }
}

/** Compiles the file `name`, which may include any of `files`. */
export async function compile(
  name: string,
  language: Language,
  files: ProgramFile[],
  compilation: Compilation,
): Promise<Compiled> {
  const args = clangCommand(name, language, compilation);
  // A new file may hide a header of the same name, so the names count even of the files that were not read.
  const key = JSON.stringify([args, files.map((file) => file.name)]);
  const compileUnlessKept = async (earlier?: Kept): Promise<Kept> =>
    earlier && isUpToDate(earlier, files)
      ? earlier
      : {
          ...(await runClang(name, args, files, headersArchive(compilation.row))),
          notes: compilation.flags?.length ? await askDriver(name, args) : [],
        };
  const kept = Promise.resolve(recent.get(key)?.kept).then(compileUnlessKept, () => compileUnlessKept());
  keep(key, kept, key.length);
  const { inputs, ...compiled } = await kept;
  const bytes = [compiled.ir, key, ...inputs.values()].reduce((sum, { length }) => sum + length, 0);
  if (recent.get(key)?.kept === kept) keep(key, kept, bytes);
  return { ...compiled, filesRead: [...inputs.keys()] };
}
