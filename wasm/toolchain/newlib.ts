// newlib's headers, for the targets that have no operating system. One set serves every architecture.
//
// They come from Debian's package, because newlib's source lacks the headers that its configure script writes.
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached, keyOfFiles } from "./cache.ts";
import { downloadDebianBinaries } from "./debian.ts";
import { downloadPinned } from "./pinned-download.ts";
import { announce, checkout, run } from "./shell.ts";

const version = "3.3.0-1.3+deb12u1";
const packageFile = `libnewlib-dev_${version}_all.deb`;

/** The front end's libc++ is configured for WASI. This file comes before that configuration, and corrects it. */
const libcxxConfiguration = `#pragma once
#include_next <__config_site>
${["THREADS", "MONOTONIC_CLOCK", "TERMINAL", "MUSL_LIBC", "FILESYSTEM", "RANDOM_DEVICE"]
  .map((feature) => `#undef _LIBCPP_HAS_${feature}\n#define _LIBCPP_HAS_${feature} 0`)
  .join("\n")}
#undef _LIBCPP_PSTL_BACKEND_STD_THREAD
#define _LIBCPP_PSTL_BACKEND_SERIAL
// Streams need the locales of POSIX, which newlib otherwise hides.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE 1
#endif
// libc++ must know that the library is newlib before it has included any header of it.
#include <_newlib_version.h>
`;

/** A .deb is an ar archive whose last member holds the files. Reading it here spares the need for dpkg or ar. */
function filesOfPackage(archive: Uint8Array): Uint8Array {
  const headerBytes = 60;
  return archive.subarray(Buffer.from(archive).indexOf("data.tar.xz") + headerBytes);
}

/** Returns the folder of headers, whose file COPYRIGHT has their licences. */
export async function fetchNewlibHeaders(): Promise<string> {
  const download = await cached(`newlib-${version}`, async (folder) => {
    announce("fetching newlib's headers");
    const archive = await downloadPinned({
      name: `newlib ${version}`,
      hash: "ab5e6e80d66a6f2f8b9b22b9297154a676a5434ac82e48b88e8164548bc72115",
      async fromDebian() {
        await downloadDebianBinaries([`libnewlib-dev=${version}`], folder);
        return join(folder, packageFile);
      },
      url: `https://deb.debian.org/debian/pool/main/n/newlib/${packageFile}`,
    });
    writeFileSync(join(folder, "data.tar.xz"), filesOfPackage(archive));
    await run("tar", ["-xf", "data.tar.xz"], { cwd: folder });
  });
  const key = keyOfFiles([join(checkout, "wasm/toolchain/newlib.ts")]);
  const cache = await cached(`newlib-headers-${key}`, async (folder) => {
    const include = join(folder, "include");
    cpSync(join(download, "usr/include/newlib"), include, { recursive: true });
    cpSync(join(download, "usr/share/doc/libnewlib-dev/copyright"), join(include, "COPYRIGHT"));
    // In an installed toolchain, the compiler's own headers of these names hide newlib's.
    for (const name of ["stdatomic.h", "tgmath.h"]) rmSync(join(include, name));
    mkdirSync(join(include, "c++"), { recursive: true });
    writeFileSync(join(include, "c++/__config_site"), libcxxConfiguration);
  });
  return join(cache, "include");
}
