// LLVM's source: from the user's own archive, a Debian mirror, or upstream.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached, sha256 } from "./cache.ts";
import { downloadDebianSources, hasDebianMirror } from "./debian.ts";
import { llvmMajor, llvmVersion } from "./llvm-version.ts";
import { announce, run } from "./shell.ts";

const upstreamUrl = `https://github.com/llvm/llvm-project/archive/refs/tags/llvmorg-${llvmVersion}.tar.gz`;
const debianPackage = `llvm-toolchain-${llvmMajor}`;

/** The archives that are accepted, by SHA-256, with the folder at the top of each. A new version needs new hashes. */
const topFolders: Record<string, string> = {
  ae498f3bc58ae2d9f64ef5f0c035c4240152bf015a5b7738b15c22e93bdc97ce: `${debianPackage}_${llvmVersion}`,
  "59abea1c22e64933fad4de1671a61cdb934098793c7a31b333ff58dc41bff36c": `llvm-project-llvmorg-${llvmVersion}`,
};

async function unpack(archive: string, folder: string): Promise<void> {
  const top = topFolders[sha256(readFileSync(archive))];
  if (!top) throw new Error(`${archive} is not LLVM ${llvmVersion}'s source archive: its SHA-256 differs.`);
  const members = ["lib", "include"].map((part) => `${top}/llvm/${part}`);
  await run("tar", ["-xf", archive, "-C", folder, "--strip-components=2", ...members]);
}

async function fromDebian(downloads: string): Promise<string> {
  await downloadDebianSources([debianPackage], downloads);
  return join(downloads, `${debianPackage}_${llvmVersion}.orig.tar.xz`);
}

async function fromUpstream(downloads: string): Promise<string> {
  const response = await fetch(upstreamUrl);
  if (!response.ok) throw new Error(`${upstreamUrl} answered ${response.status}.`);
  const archive = join(downloads, "llvm.tar.gz");
  writeFileSync(archive, new Uint8Array(await response.arrayBuffer()));
  return archive;
}

/** Returns a folder with the `lib` and `include` of LLVM's `llvm/`. */
export function fetchLlvmSource(): Promise<string> {
  return cached(`llvm-source-${llvmVersion}`, async (folder) => {
    const ownArchive = process.env.PHASEWALK_LLVM_TARBALL;
    if (ownArchive) return unpack(ownArchive, folder);

    announce("fetching LLVM's source");
    const downloads = join(folder, "downloads");
    mkdirSync(downloads, { recursive: true });
    for (const download of hasDebianMirror ? [fromDebian, fromUpstream] : [fromUpstream]) {
      try {
        await unpack(await download(downloads), folder);
        return rmSync(downloads, { recursive: true });
      } catch (error) {
        announce((error as Error).message);
      }
    }
    throw new Error(`Could not fetch LLVM's source. Download ${upstreamUrl} and name it in PHASEWALK_LLVM_TARBALL.`);
  });
}
