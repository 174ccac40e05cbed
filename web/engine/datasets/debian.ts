// debian-v1: real C and C++ from Debian's source packages, as unoptimised IR for x86-64.
//
// Only a manifest is shipped. A program is made on first use, from its package's archive and with the bundled clang
// and headers, so it is the same on every machine. It must then have the fingerprint that the manifest gives.
//
//   benchmark://debian-v1/zlib/adler32.c                a whole file
//   benchmark://debian-v1/zlib/deflate.c/fill_window    a function of a large file, with what it calls
import { PhasewalkError } from "../base/errors.ts";
import { readData } from "../base/platform.ts";
import { remember } from "../base/remember.ts";
import type { ProgramPiece } from "../protocol/messages.generated.ts";
import { type Language, languageOf } from "../source/clang-command.ts";
import { settingsOf } from "../source/compilation.ts";
import type { ProgramFile } from "../source/program-files.ts";
import { compile } from "../toolchain/front-end.ts";
import { frontSlot } from "../workers/pool.ts";
import { readWithIncludes } from "./disk.ts";
import { packageNamed, unpackPackage } from "./package-sources.ts";
import { cachedFolder, reportProgress, system } from "./system.ts";

export const debianSet = "debian-v1";
export const debianTarget = "x86-64";

/** A row of the manifest. */
export interface DebianProgram {
  package: string;
  /** Its path in the package. */
  file: string;
  /** It is empty for a whole file. */
  function: string;
  instructions: number;
  fingerprint: string;
}

const manifests = new Map<string, Promise<Map<string, DebianProgram>>>();

/** The programs, by what follows the data set's name in their URIs. */
export function readManifest(): Promise<Map<string, DebianProgram>> {
  return remember(manifests, debianSet, async () => {
    const [, ...lines] = new TextDecoder()
      .decode(await readData(`${debianSet}.tsv`))
      .trimEnd()
      .split("\n");
    const entries = lines.map((line): [string, DebianProgram] => {
      const [source = "", file = "", symbol = "", count, fingerprint = ""] = line.split("\t");
      const row = { package: source, file, function: symbol, instructions: Number(count), fingerprint };
      return [[source, file, symbol].filter(Boolean).join("/"), row];
    });
    return new Map(entries);
  });
}

/** Compiles one file of a package, and gives the programs that are in it. */
export async function splitPackageFile(source: string, file: string): Promise<ProgramPiece[]> {
  const { path } = system();
  const row = packageNamed(source);
  const root = path.dirname(await unpackPackage(row));
  const name = `${source}/${file}`;
  reportProgress({ task: "compiling", name });
  const I = (row.I ?? []).map((folder) => path.posix.join(source, folder));
  const found = readWithIncludes([path.join(root, name)], {
    folders: I.map((folder) => path.join(root, folder)),
    macros: row.D,
  });
  const files = [...found].map(([place, data]) => ({ name: path.relative(root, place).replaceAll("\\", "/"), data }));
  const settings = settingsOf({ target: debianTarget, D: row.D, I, std: "gnu++17", program: files });
  const { ir } = await compile(name, languageOf(name) as Language, files, settings);
  return frontSlot.call("splitProgram", { name, data: ir, isCompiled: true }, { backEnd: settings.row.backEnd });
}

/** Returns the folder that holds the file's programs, each named after its fingerprint. */
export function storePackageFile(source: string, file: string, made?: ProgramPiece[]): Promise<string> {
  const { fs, path } = system();
  return cachedFolder(`${debianSet}/programs/${source}/${file}`, async (folder) => {
    const pieces = made ?? (await splitPackageFile(source, file));
    const fingerprints = new Set(pieces.map(({ fingerprint }) => fingerprint));
    const listed = made ? [] : [...(await readManifest()).values()];
    if (listed.some((row) => row.package === source && row.file === file && !fingerprints.has(row.fingerprint))) {
      const advice = `If you have edited its source, delete ${await unpackPackage(packageNamed(source))}.`;
      throw new PhasewalkError(`${source}/${file} gave other code than ${debianSet} lists. ${advice}`, "load");
    }
    for (const { fingerprint, bitcode } of pieces) fs.writeFileSync(path.join(folder, `${fingerprint}.bc`), bitcode);
  });
}

/** The program's IR, and the C or C++ that it is from. */
export async function readDebianProgram(name: string): Promise<{ program: ProgramFile; source: string }> {
  const { fs, path } = system();
  const row = (await readManifest()).get(name);
  if (!row) {
    const advice = `\`phasewalk list programs --dataset=${debianSet}\` lists them.`;
    throw new PhasewalkError(`${debianSet} has no program '${name}'. ${advice}`);
  }
  const folder = await storePackageFile(row.package, row.file);
  const sources = await unpackPackage(packageNamed(row.package));
  return {
    program: { name: `${name}.bc`, data: fs.readFileSync(path.join(folder, `${row.fingerprint}.bc`)) },
    source: fs.readFileSync(path.join(sources, row.file), "utf8"),
  };
}
