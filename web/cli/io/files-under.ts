import { readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";

/** Every file under `folder`, by its path from there as a URL has it, in order. */
export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .sort();
}
