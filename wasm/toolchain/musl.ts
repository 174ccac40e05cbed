// musl's headers for x86-64. The front end's own C library is for WebAssembly only.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached, sha256 } from "./cache.ts";
import { downloadDebianSources, hasDebianMirror } from "./debian.ts";
import { announce, run } from "./shell.ts";

const version = "1.2.3";
const archiveHash = "7d5b0b6062521e4627e099e4c9dc8248d32a30285e959b7eecaa780cf8cfd4a4";
const upstreamUrl = `https://musl.libc.org/releases/musl-${version}.tar.gz`;

async function download(folder: string): Promise<Uint8Array> {
  try {
    if (hasDebianMirror) {
      await downloadDebianSources(["musl"], folder);
      return readFileSync(join(folder, `musl_${version}.orig.tar.gz`));
    }
  } catch {
    announce(`the Debian mirror has no musl ${version}, so trying ${upstreamUrl}`);
  }
  const response = await fetch(upstreamUrl);
  if (!response.ok) throw new Error(`${upstreamUrl} answered ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Returns the folder that musl's `make install-headers` would fill, with its licence. */
export async function fetchMuslHeaders(): Promise<string> {
  const cache = await cached(`musl-${version}`, async (folder) => {
    announce("fetching musl's headers");
    const archive = await download(folder);
    if (sha256(archive) !== archiveHash) throw new Error(`That is not musl ${version}'s archive: its SHA-256 differs.`);
    writeFileSync(join(folder, "musl.tar.gz"), archive);
    await run("tar", ["-xf", "musl.tar.gz", "--strip-components=1"], { cwd: folder });

    const bits = join(folder, "include/bits");
    for (const arch of ["generic", "x86_64"]) cpSync(join(folder, "arch", arch, "bits"), bits, { recursive: true });
    const sed = (...args: string[]): Buffer => execFileSync("sed", args, { cwd: folder });
    const types = sed("-f", "tools/mkalltypes.sed", "include/bits/alltypes.h.in", "include/alltypes.h.in");
    writeFileSync(join(bits, "alltypes.h"), types);
    writeFileSync(join(bits, "syscall.h"), sed("-e", "/__NR_/p", "-e", "s/__NR_/SYS_/", "include/bits/syscall.h.in"));
    cpSync(join(folder, "COPYRIGHT"), join(folder, "include/COPYRIGHT"));
  });
  return join(cache, "include");
}
