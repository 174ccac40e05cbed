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

/** The C files of seeds 1 to `count`, and the folder of the header that they include. */
export async function csmithPrograms(count: number): Promise<{ files: string[]; include: string }> {
  const csmith = await fetchCsmith();
  const files: string[] = [];
  for (let seed = 1; seed <= count; seed++) {
    const name = `seed-${seed}.c`;
    const folder = await cached(`csmith-${version}/programs/${seed}`, (cwd) =>
      run(join(csmith, "usr/bin/csmith"), ["--seed", String(seed), "--output", name], { cwd }),
    );
    files.push(join(folder, name));
  }
  return { files, include: join(csmith, "usr/include/csmith") };
}
