// Fetches Debian packages from the mirror that the system uses, leaving the system's apt alone.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "./shell.ts";

const sourceLists = [
  { file: "/etc/apt/sources.list", copy: "debian.list" },
  { file: "/etc/apt/sources.list.d/debian.sources", copy: "debian.sources" },
].filter(({ file }) => existsSync(file));

export const hasDebianMirror = sourceLists.length > 0;

/** Downloads the source archives of `packages` into `folder`. */
export async function downloadDebianSources(packages: string[], folder: string): Promise<void> {
  const apt = join(folder, "apt");
  for (const part of ["sources", "lists/partial", "cache"]) mkdirSync(join(apt, part), { recursive: true });
  for (const { file, copy } of sourceLists) {
    const asSources = readFileSync(file, "utf8")
      .replace(/^Types:.*$/gm, "Types: deb-src")
      .replace(/^deb\s/gm, "deb-src ");
    writeFileSync(join(apt, "sources", copy), asSources);
  }
  const options = [
    `Dir::Etc::sourceparts=${apt}/sources`,
    "Dir::Etc::sourcelist=/dev/null",
    `Dir::State::lists=${apt}/lists`,
    `Dir::Cache=${apt}/cache`,
  ].flatMap((option) => ["-o", option]);
  await run("apt-get", [...options, "-qq", "update"]);
  await run("apt-get", [...options, "-qq", "source", "--download-only", ...packages], { cwd: folder });
}
