// The source files of debian-v1's packages, fetched and unpacked on first use.
import { fetchFromDebian } from "./mirror.ts";
import { type Header, type Package, packages } from "./packages.ts";
import { cachedFolder, runProgram, system } from "./system.ts";

export const packageNamed = (name: string): Package => packages.find(({ source }) => source === name) as Package;

function textOf(header: Header, folder: string): string {
  if (typeof header === "string") return header;
  const { fs, path } = system();
  return Object.entries(header.fill ?? {}).reduce(
    (text, [pattern, filling]) => text.replace(new RegExp(pattern, "g"), filling),
    fs.readFileSync(path.join(folder, header.from), "utf8"),
  );
}

/** Returns the package's folder. Those of all packages are side by side, and are named after them. */
export async function unpackPackage(row: Package): Promise<string> {
  const { fs, path } = system();
  if (row.needs) await unpackPackage(packageNamed(row.needs));
  return cachedFolder(`debian-v1/sources/${row.source}`, async (folder) => {
    const archive = await fetchFromDebian(row, folder);
    const args = ["-xf", row.file, "--strip-components=1", "--no-same-owner"];
    await runProgram("tar", args, "Install tar, gzip, bzip2 and xz.", folder);
    fs.rmSync(archive);
    for (const [name, header] of Object.entries(row.headers ?? {})) {
      fs.writeFileSync(path.join(folder, name), textOf(header, folder));
    }
  });
}

/** The files to compile, by their paths in the package, in order. */
export async function listUnits(row: Package): Promise<string[]> {
  const { fs, path } = system();
  return fs
    .readdirSync(await unpackPackage(row), { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll(path.sep, "/"))
    .filter((name) => row.units.test(name))
    .sort();
}
