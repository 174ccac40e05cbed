// Reading a program from the disk, with the headers that it includes, since the compiler is given files and not a disk.
import { PhasewalkError } from "../base/errors.ts";
import type { ProgramChoice } from "../source/program-choice.ts";
import { isModule, isProgramFile } from "../source/program-files.ts";
import { listOf, type ProgramOptions } from "../source/program-options.ts";
import { macrosIn, movePaths } from "../source/read-flags.ts";
import { HeaderNames } from "./header-names.ts";
import { system } from "./system.ts";

type ReadFile = (path: string) => Uint8Array;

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

interface Preprocessing {
  folders: string[];
  /** As for -D. */
  macros?: string[] | undefined;
  read?: ReadFile | undefined;
}

/** Reads `paths`, and every file that they might include, whether or not a condition hides the line. Keys are absolute. */
export function readWithIncludes(
  paths: string[],
  { folders, macros = [], read = readPlainly }: Preprocessing,
): Map<string, Uint8Array> {
  const { dirname, resolve } = system().path;
  const names = new HeaderNames();
  for (const macro of macros) names.define(macro);
  const found = new Map<string, Uint8Array>();
  const operandsOf = new Map<string, string[]>();
  // Each is read once, as it may be a pipe.
  function add(file: string): void {
    const data = read(file);
    found.set(resolve(file), data);
    if (!isModule(file)) operandsOf.set(resolve(file), names.scan(new TextDecoder().decode(data)));
  }
  paths.forEach(add);
  // A new header may define a macro that an earlier file includes, so this goes on until no file is new.
  for (let known = 0; known < found.size; ) {
    known = found.size;
    for (const [file, operands] of operandsOf) {
      for (const { name, isAngled } of names.namesIn(operands)) {
        for (const folder of isAngled ? folders : [dirname(file), ...folders]) {
          const header = resolve(folder, name);
          if (!found.has(header) && isFile(header)) add(header);
        }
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
  { D, I, flags }: ProgramOptions,
  read?: ReadFile,
): Pick<ProgramChoice, "program" | "I" | "includeOnly" | "flags"> {
  const { dirname, relative, resolve } = system().path;
  const named = { folder: listOf(I), file: [] as string[] };
  movePaths(flags, (path, kind) => void named[kind].push(path));
  const folders = named.folder.map((folder) => resolve(folder));
  // As in clang, a file for -include is looked for in the current folder first.
  const findIncluded = (name: string): string | undefined =>
    [".", ...folders].map((folder) => resolve(folder, name)).find(isFile);
  const firstRead = [...paths, ...named.file.flatMap((name) => findIncluded(name) ?? [])];
  const found = readWithIncludes(firstRead, { folders, macros: [...listOf(D), ...macrosIn(flags)], read });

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
  const given = new Set(paths.map((path) => resolve(path)));
  return {
    program: files.length === 1 ? files[0] : files,
    I: unlessEmpty(listOf(I).flatMap((folder) => moveFolder(folder) ?? [])),
    includeOnly: unlessEmpty(all.filter((path) => !given.has(path) && isProgramFile(path)).map(fromTop)),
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
