// Finding the headers that a program's sources include, since the compiler is given files and not a disk.
import { readFileSync, statSync } from "node:fs";
import { dirname, relative, resolve, sep } from "node:path";

const directive = /^\W*?#[ \t]*include(?:_next)?[ \t]*(?:"([^"\n]+)"|<([^>\n]+)>)/gm;

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The absolute `paths`, and every file that they might include, whether or not a condition hides the line. */
export function withIncludes(paths: string[], folders: string[]): string[] {
  const found = new Set(paths);
  for (const path of found) {
    if (/\.(ll|bc)$/i.test(path)) continue;
    for (const [, quoted, angled = ""] of readFileSync(path, "latin1").matchAll(directive)) {
      const name = Buffer.from(quoted ?? angled, "latin1")
        .toString()
        .replaceAll("\\", "/");
      const places = quoted ? [dirname(path), ...folders] : folders;
      for (const header of places.map((place) => resolve(place, name)).filter(isFile)) found.add(header);
    }
  }
  return [...found];
}

/** The deepest folder that holds all the absolute `folders`. */
export function commonFolder(folders: string[]): string {
  let common = folders[0] as string;
  const isOutside = (folder: string): boolean => relative(common, folder).split(sep)[0] === "..";
  while (folders.some(isOutside)) common = dirname(common);
  return common;
}
