// Random C programs from Debian's Csmith, which is unpacked into the cache rather than installed.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { cached } from "../../wasm/toolchain/cache.ts";
import { downloadDebianBinaries } from "../../wasm/toolchain/debian.ts";
import { announce, run } from "../../wasm/toolchain/shell.ts";

const version = "2.3.0-7";

function fetchCsmith(): Promise<string> {
  return cached(`csmith-${version}`, async (folder) => {
    announce("fetching Csmith");
    await downloadDebianBinaries([`csmith=${version}`, `libcsmith-dev=${version}`], folder).catch((error: Error) => {
      throw new Error(`Could not fetch Csmith ${version}, which needs Debian 12 and its mirror: ${error.message}`);
    });
    for (const file of readdirSync(folder).filter((name) => name.endsWith(".deb"))) {
      await run("dpkg-deb", ["--extract", file, "."], { cwd: folder });
    }
  });
}

/** The C file of one seed, and the folder of the header that it includes. */
export async function csmithProgram(seed: number, flags: string[] = []): Promise<{ file: string; include: string }> {
  const csmith = await fetchCsmith();
  const name = `seed-${seed}.c`;
  const folder = await cached(`csmith-${version}/programs/${[seed, ...flags].join("")}`, (cwd) =>
    run(join(csmith, "usr/bin/csmith"), ["--seed", String(seed), ...flags, "--output", name], { cwd }),
  );
  return { file: join(folder, name), include: join(csmith, "usr/include/csmith") };
}

/** Those of seeds 1 to `count`. */
export async function csmithPrograms(count: number): Promise<{ files: string[]; include: string }> {
  const files: string[] = [];
  for (let seed = 1; seed <= count; seed++) files.push((await csmithProgram(seed)).file);
  return { files, include: (await csmithProgram(1)).include };
}
