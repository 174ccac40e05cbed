// Fetches Debian packages from the mirror that the system uses, leaving the system's apt alone.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "./shell.ts";

const sourceLists = [
  { file: "/etc/apt/sources.list", copy: "debian.list" },
  { file: "/etc/apt/sources.list.d/debian.sources", copy: "debian.sources" },
].filter(({ file }) => existsSync(file));

export const hasDebianMirror = sourceLists.length > 0;

/** Fetches the mirror's index of sources or binaries into `folder`, and returns the options that make apt use it. */
async function fetchIndex(type: "deb" | "deb-src", folder: string): Promise<string[]> {
  const apt = join(folder, "apt");
  for (const part of ["sources", "lists/partial", "cache"]) mkdirSync(join(apt, part), { recursive: true });
  for (const { file, copy } of sourceLists) {
    const ofType = readFileSync(file, "utf8")
      .replace(/^Types:.*$/gm, `Types: ${type}`)
      .replace(/^deb\s/gm, `${type} `);
    writeFileSync(join(apt, "sources", copy), ofType);
  }
  const options = [
    `Dir::Etc::sourceparts=${apt}/sources`,
    "Dir::Etc::sourcelist=/dev/null",
    `Dir::State::lists=${apt}/lists`,
    `Dir::Cache=${apt}/cache`,
  ].flatMap((option) => ["-o", option]);
  await run("apt-get", [...options, "-qq", "update"]);
  return options;
}

/** Downloads the source archives of `packages` into `folder`. */
export async function downloadDebianSources(packages: string[], folder: string): Promise<void> {
  const options = await fetchIndex("deb-src", folder);
  await run("apt-get", [...options, "-qq", "source", "--download-only", ...packages], { cwd: folder });
}

/** Downloads the .deb files of `packages` into `folder`. */
export async function downloadDebianBinaries(packages: string[], folder: string): Promise<void> {
  const options = await fetchIndex("deb", folder);
  await run("apt-get", [...options, "-qq", "download", ...packages], { cwd: folder });
}
