// Finding the headers that a program's sources include, since the compiler is given files and not a disk.
import { statSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";
import { readInputFile } from "./input-files.ts";

const directive = /^\W*?#[ \t]*include(?:_next)?[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)/gm;

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Reads `paths`, and every file that they might include, whether or not a condition hides the line. Keys are absolute. */
export function readWithIncludes(paths: string[], folders: string[]): Map<string, Buffer> {
  // Each is read once, as it may be a pipe.
  const found = new Map(paths.map((path) => [resolve(path), readInputFile(path)]));
  for (const [path, data] of found) {
    if (/\.(ll|bc|o|obj)$/i.test(path)) continue;
    for (const [, quoted, angled = ""] of data.toString("latin1").matchAll(directive)) {
      const name = Buffer.from(quoted ?? angled, "latin1")
        .toString()
        .replaceAll("\\", "/");
      const places = quoted ? [dirname(path), ...folders] : folders;
      for (const header of places.map((place) => resolve(place, name))) {
        if (!found.has(header) && isFile(header)) found.set(header, readInputFile(header));
      }
    }
  }
  return found;
}

/** The deepest folder that holds all the absolute `folders`. */
export function commonFolder(folders: string[]): string {
  let common = folders[0] as string;
  const isOutside = (folder: string): boolean => relative(common, folder).split(sep)[0] === "..";
  while (folders.some(isOutside)) common = dirname(common);
  return common;
}
