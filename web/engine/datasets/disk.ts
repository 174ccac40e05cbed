// Reading a program from the disk, with the headers that it includes, since the compiler is given files and not a disk.
import { PhasewalkError } from "../base/errors.ts";
import type { ProgramChoice } from "../source/program-choice.ts";
import { isModule, isProgramFile } from "../source/program-files.ts";
import { listOf, type ProgramOptions } from "../source/program-options.ts";
import { movePaths } from "../source/read-flags.ts";
import { system } from "./system.ts";

type ReadFile = (path: string) => Uint8Array;

const directive = /^\W*?#[ \t]*include(?:_next)?[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)/gm;

function readPlainly(file: string): Uint8Array {
  try {
    return system().fs.readFileSync(file);
  } catch (error) {
    throw new PhasewalkError(`Cannot read a program's file: ${(error as Error).message}.`);
  }
}

function isFile(file: string): boolean {
  try {
    return system().fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Reads `paths`, and every file that they might include, whether or not a condition hides the line. Keys are absolute. */
export function readWithIncludes(
  paths: string[],
  folders: string[],
  read: ReadFile = readPlainly,
): Map<string, Uint8Array> {
  const { dirname, resolve } = system().path;
  // Each is read once, as it may be a pipe.
  const found = new Map(paths.map((file) => [resolve(file), read(file)]));
  for (const [file, data] of found) {
    if (isModule(file)) continue;
    for (const [, quoted, angled = ""] of new TextDecoder().decode(data).matchAll(directive)) {
      const name = (quoted ?? angled).replaceAll("\\", "/");
      const places = quoted ? [dirname(file), ...folders] : folders;
      for (const header of places.map((place) => resolve(place, name))) {
        if (!found.has(header) && isFile(header)) found.set(header, read(header));
      }
    }
  }
  return found;
}

/** The deepest folder that holds all the absolute `folders`. */
export function commonFolder(folders: string[]): string {
  const { dirname, relative, sep } = system().path;
  let common = folders[0] as string;
  const isOutside = (folder: string): boolean => relative(common, folder).split(sep)[0] === "..";
  while (folders.some(isOutside)) common = dirname(common);
  return common;
}

/** The files are named from the folder that holds them all, so that a link shows no more of the disk. */
export function readProgram(
  paths: string[],
  { I, flags }: ProgramOptions,
  read?: ReadFile,
): Pick<ProgramChoice, "program" | "I" | "flags"> {
  const { dirname, relative, resolve } = system().path;
  const named = { folder: listOf(I), file: [] as string[] };
  movePaths(flags, (path, kind) => void named[kind].push(path));
  const folders = named.folder.map((folder) => resolve(folder));
  // As in clang, a file for -include is looked for in the current folder first.
  const findIncluded = (name: string): string | undefined =>
    [".", ...folders].map((folder) => resolve(folder, name)).find(isFile);
  const found = readWithIncludes([...paths, ...named.file.flatMap((name) => findIncluded(name) ?? [])], folders, read);

  const all = [...found.keys()];
  const used = folders.filter((folder) => all.some((path) => commonFolder([folder, path]) === folder));
  const top = commonFolder([...all.map((path) => dirname(path)), ...used]);
  const fromTop = (path: string): string => relative(top, path).replaceAll("\\", "/") || ".";
  const moveFolder = (folder: string): string | undefined =>
    used.includes(resolve(folder)) ? fromTop(folder) : undefined;
  const moveFile = (name: string): string => {
    const path = findIncluded(name);
    return path ? fromTop(path) : name;
  };
  const unlessEmpty = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);
  const files = [...found].map(([path, data]) => ({ name: relative(top, path), data }));
  return {
    program: files.length === 1 ? files[0] : files,
    I: unlessEmpty(listOf(I).flatMap((folder) => moveFolder(folder) ?? [])),
    flags: unlessEmpty(movePaths(flags, (path, kind) => (kind === "folder" ? moveFolder(path) : moveFile(path)))),
  };
}

/** A folder may also hold what was built from its sources, which would count twice. */
const isBuildProduct = (file: string): boolean => /\.(o|obj|i|ii)$/i.test(file);

export const isFolder = (name: string): boolean =>
  system().fs.statSync(name, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** The paths of a folder's programs, each of which is one file. Subfolders are not searched. */
export function programsIn(folder: string): string[] {
  const { fs, path } = system();
  const all = fs.readdirSync(folder).filter((file) => !file.startsWith(".") && isProgramFile(file));
  const files = all.every(isBuildProduct) ? all : all.filter((file) => !isBuildProduct(file));
  if (files.length === 0) throw new PhasewalkError(`${folder} holds no .ll, .bc, .c or .cpp file.`);
  return files.sort().map((file) => path.join(folder, file));
}
