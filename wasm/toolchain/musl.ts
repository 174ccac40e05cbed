// musl's headers, for the targets that run Linux. The front end's own C library is for WebAssembly only.
import { execFileSync } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached } from "./cache.ts";
import { downloadDebianSources } from "./debian.ts";
import { downloadPinned } from "./pinned-download.ts";
import { announce, run } from "./shell.ts";

const version = "1.2.3";

function fetchSource(): Promise<string> {
  return cached(`musl-source-${version}`, async (folder) => {
    announce("fetching musl's headers");
    const archive = await downloadPinned({
      name: `musl ${version}`,
      hash: "7d5b0b6062521e4627e099e4c9dc8248d32a30285e959b7eecaa780cf8cfd4a4",
      async fromDebian() {
        await downloadDebianSources(["musl"], folder);
        return join(folder, `musl_${version}.orig.tar.gz`);
      },
      url: `https://musl.libc.org/releases/musl-${version}.tar.gz`,
    });
    writeFileSync(join(folder, "musl.tar.gz"), archive);
    await run("tar", ["-xf", "musl.tar.gz", "--strip-components=1"], { cwd: folder });
  });
}

/** Returns the folder that musl's `make install-headers` would fill for one of its architectures, with its licence. */
export async function fetchMuslHeaders(architecture: string): Promise<string> {
  const cache = await cached(`musl-${version}-${architecture}`, async (folder) => {
    const source = await fetchSource();
    cpSync(join(source, "include"), join(folder, "include"), { recursive: true });
    const bits = join(folder, "include/bits");
    for (const arch of ["generic", architecture]) cpSync(join(source, "arch", arch, "bits"), bits, { recursive: true });
    const sed = (...args: string[]): Buffer => execFileSync("sed", args, { cwd: folder });
    const types = sed(
      "-f",
      join(source, "tools/mkalltypes.sed"),
      "include/bits/alltypes.h.in",
      "include/alltypes.h.in",
    );
    writeFileSync(join(bits, "alltypes.h"), types);
    writeFileSync(join(bits, "syscall.h"), sed("-e", "/__NR_/p", "-e", "s/__NR_/SYS_/", "include/bits/syscall.h.in"));
    cpSync(join(source, "COPYRIGHT"), join(folder, "include/COPYRIGHT"));
  });
  return join(cache, "include");
}
