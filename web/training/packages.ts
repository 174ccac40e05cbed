// The Debian 12 source packages of the corpus, and the little that each needs in place of its configure script.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached, sha256 } from "../../wasm/toolchain/cache.ts";
import { downloadDebianSources } from "../../wasm/toolchain/debian.ts";
import { announce, run } from "../../wasm/toolchain/shell.ts";

export type Part = "training" | "held-out";

interface Package {
  name: string;
  part: Part;
  /** The authors' own archive, without Debian's patches, and its SHA-256. */
  archive: string;
  hash: string;
  /** The folder of the C files, and which of them to compile. */
  folder: string;
  files: RegExp;
  flags: string[];
  configure?: (folder: string) => void;
}

const packages: Package[] = [
  {
    name: "zlib",
    part: "held-out",
    archive: "zlib_1.2.13.dfsg.orig.tar.bz2",
    hash: "71feb7947e3c00ef125f83b79a4e529bde31171e5babe48b391f06758d1ab0a1",
    folder: ".",
    files: /\.c$/,
    flags: ["-DHAVE_UNISTD_H"],
  },
  {
    name: "libpng1.6",
    part: "held-out",
    archive: "libpng1.6_1.6.39.orig.tar.gz",
    hash: "a00e9d2f2f664186e4202db9299397f851aea71b36a35e74910b8820e380d441",
    folder: ".",
    files: /^png(?!test)\w*\.c$/,
    flags: [],
    configure(folder) {
      copyFileSync(join(folder, "scripts/pnglibconf.h.prebuilt"), join(folder, "pnglibconf.h"));
      for (const header of ["zlib.h", "zconf.h"]) copyFileSync(join(folder, "../zlib", header), join(folder, header));
    },
  },
  {
    name: "lua5.4",
    part: "training",
    archive: "lua5.4_5.4.4.orig.tar.gz",
    hash: "164c7849653b80ae67bec4b7473b884bf5cc8d2dca05653475ec2ed27b9ebf61",
    folder: "src",
    files: /\.c$/,
    flags: [],
  },
  {
    name: "expat",
    part: "training",
    archive: "expat_2.5.0.orig.tar.gz",
    hash: "ab00ee05c7067fd10a35c5d2a4922ebba746ddd50ff83b79c828da17bbdf1757",
    folder: "expat/lib",
    files: /^xml(parse|role|tok)\.c$/,
    flags: ["-DBYTEORDER=1234", "-DXML_DTD", "-DXML_NS", "-DXML_CONTEXT_BYTES=1024", "-DXML_POOR_ENTROPY"],
    configure: (folder) => writeFileSync(join(folder, "expat_config.h"), ""),
  },
  {
    name: "cjson",
    part: "training",
    archive: "cjson_1.7.15.orig.tar.gz",
    hash: "5308fd4bd90cef7aa060558514de6a1a4a0819974a26e6ed13973c5f624c24b2",
    folder: ".",
    files: /^cJSON\w*\.c$/,
    flags: [],
  },
  {
    name: "sqlite3",
    part: "training",
    archive: "sqlite3_3.40.1.orig.tar.xz",
    hash: "aaa776260ab4dc976db34aa7891819484c8676b5b2783123ebc6301e2ca5d655",
    folder: "src",
    // The storage layer and the utilities: the SQL compiler's files need headers that Tcl scripts generate.
    files:
      /^(backup|bitvec|btree|date|hash|json|malloc|memdb|memjournal|pager|pcache1?|printf|random|rowset|utf|util|vdbesort|wal)\.c$/,
    flags: ["-DSQLITE_THREADSAFE=0"],
    configure(folder) {
      const template = readFileSync(join(folder, "sqlite.h.in"), "utf8");
      writeFileSync(join(folder, "sqlite3.h"), template.replace("--VERSION-NUMBER--", "3040001"));
      for (const header of ["parse.h", "opcodes.h"]) writeFileSync(join(folder, header), "");
    },
  },
];

function fetchPackages(): Promise<string> {
  return cached(`corpus-sources-${sha256(packages.map(({ hash }) => hash).join()).slice(0, 12)}`, async (root) => {
    announce("fetching the corpus");
    const downloads = join(root, "downloads");
    const wanted = packages.map(({ name }) => `${name}/bookworm`);
    await downloadDebianSources(wanted, downloads).catch((error: Error) => {
      throw new Error(`Could not fetch the corpus, which needs Debian 12 and its mirror: ${error.message}`);
    });
    for (const { name, archive, hash, folder, configure } of packages) {
      const file = join(downloads, archive);
      if (sha256(readFileSync(file)) !== hash)
        throw new Error(`${archive} is not the pinned one: its SHA-256 differs.`);
      mkdirSync(join(root, name), { recursive: true });
      await run("tar", ["-xf", file, "-C", join(root, name), "--strip-components=1"]);
      configure?.(join(root, name, folder));
    }
    rmSync(downloads, { recursive: true });
  });
}

/** A source file, and the flags that any compilation of it needs. */
export interface Source {
  package: string;
  source: string;
  flags: string[];
}

export async function packageSources(part: Part): Promise<Source[]> {
  const root = await fetchPackages();
  return packages
    .filter((entry) => entry.part === part)
    .flatMap(({ name, folder, files, flags }) => {
      const sources = join(root, name, folder);
      return readdirSync(sources)
        .filter((file) => files.test(file))
        .sort()
        .map((file) => ({ package: name, source: join(sources, file), flags: [...flags, `-I${sources}`] }));
    });
}
