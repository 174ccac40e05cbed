// Reading the files that a command is given.
import { isUtf8 } from "node:buffer";
import { readFileSync, type Stats, statSync } from "node:fs";
import { catalog, PhasewalkError } from "phasewalk";
import { reasonOf } from "./output.ts";

const identitiesRead = new Set<string>();

/** The same for every name of one file. */
export function identityOf({ dev, ino }: Stats): string {
  return `${dev}:${ino}`;
}

/** Whether this command has read the file, under any name. */
export function wasRead(stats: Stats): boolean {
  return identitiesRead.has(identityOf(stats));
}

export function readInputFile(path: string): Buffer {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new PhasewalkError(`There is no file ${path}.`);
    if (stats.isDirectory()) throw new PhasewalkError(`${path} is a folder, not a file.`);
    if (stats.size > catalog.limits.programBytes) {
      throw new PhasewalkError(`${path} is over the limit of ${catalog.limits.programBytes >> 20} MiB for a file.`);
    }
    identitiesRead.add(identityOf(stats));
    return readFileSync(path);
  } catch (error) {
    throw error instanceof PhasewalkError ? error : new PhasewalkError(`Cannot read ${path}: ${reasonOf(error)}.`);
  }
}

/** A byte order mark stays, as a program's input must. */
export function readInputText(path: string): string {
  const data = readInputFile(path);
  if (!isUtf8(data)) throw new PhasewalkError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  return data.toString();
}
