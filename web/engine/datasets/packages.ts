// The Debian 12 source packages of debian-v1, and the little that each needs in place of its configure script.
// Changing a row changes the programs, so it would need a data set of another name.
import type { DebianFile } from "./mirror.ts";

export const splits = ["train", "validation", "test"] as const;
export type Split = (typeof splits)[number];

/** A header's text, or the template that it is copied from, with a text for each pattern in that. */
export type Header = string | { from: string; fill?: Record<string, string> };

/** Its file is the authors' own archive, without Debian's patches. Paths start from that archive's top folder. */
export interface Package extends DebianFile {
  split: Split;
  /** That of the files that are compiled, as an SPDX expression. */
  licence: string;
  /** The files to compile. */
  units: RegExp;
  D?: string[];
  I?: string[];
  headers?: Record<string, Header>;
  /** Another package, whose headers it includes. */
  needs?: string;
}

const oggTypes = [16, 32, 64]
  .map((bits) => `typedef int${bits}_t ogg_int${bits}_t;\ntypedef uint${bits}_t ogg_uint${bits}_t;\n`)
  .reduce((text, types) => text + types, "#include <stdint.h>\n");

/** Of two programs that are duplicates, the one whose package comes first is kept. */
export const packages: Package[] = [
  {
    source: "lua5.4",
    split: "train",
    licence: "MIT",
    file: "lua5.4_5.4.4.orig.tar.gz",
    sha256: "164c7849653b80ae67bec4b7473b884bf5cc8d2dca05653475ec2ed27b9ebf61",
    units: /^src\/\w+\.c$/,
    I: ["src"],
  },
  {
    source: "expat",
    split: "train",
    licence: "MIT",
    file: "expat_2.5.0.orig.tar.gz",
    sha256: "ab00ee05c7067fd10a35c5d2a4922ebba746ddd50ff83b79c828da17bbdf1757",
    units: /^expat\/lib\/xml(parse|role|tok)\.c$/,
    I: ["expat/lib"],
    D: ["BYTEORDER=1234", "XML_DTD", "XML_NS", "XML_CONTEXT_BYTES=1024", "XML_POOR_ENTROPY"],
    headers: { "expat/lib/expat_config.h": "" },
  },
  {
    source: "cjson",
    split: "train",
    licence: "MIT",
    file: "cjson_1.7.15.orig.tar.gz",
    sha256: "5308fd4bd90cef7aa060558514de6a1a4a0819974a26e6ed13973c5f624c24b2",
    units: /^cJSON\w*\.c$/,
  },
  {
    source: "sqlite3",
    split: "train",
    licence: "blessing",
    file: "sqlite3_3.40.1.orig.tar.xz",
    sha256: "aaa776260ab4dc976db34aa7891819484c8676b5b2783123ebc6301e2ca5d655",
    // The storage layer and the utilities. The SQL compiler's files need headers that Tcl scripts generate.
    units:
      /^src\/(backup|bitvec|btree|date|hash|json|malloc|memdb|memjournal|pager|pcache1?|printf|random|rowset|utf|util|vdbesort|wal)\.c$/,
    I: ["src"],
    D: ["SQLITE_THREADSAFE=0"],
    headers: {
      "src/sqlite3.h": { from: "src/sqlite.h.in", fill: { "--VERSION-NUMBER--": "3040001" } },
      "src/parse.h": "",
      "src/opcodes.h": "",
    },
  },
  {
    source: "lz4",
    split: "train",
    licence: "BSD-2-Clause",
    file: "lz4_1.9.4.orig.tar.gz",
    sha256: "0b0e3aa07c8c063ddf40b082bdf7e37a1562bda40a0ff5272957f3e987e0e54b",
    units: /^lib\/\w+\.c$/,
  },
  {
    source: "libzstd",
    split: "train",
    licence: "BSD-3-Clause OR GPL-2.0-only",
    file: "libzstd_1.5.4+dfsg2.orig.tar.xz",
    sha256: "8cf4bbb65e77ec348d052c8d6230eba66d435bddf64c8b5be2fcb16880c19953",
    units: /^lib\/(common|compress|decompress|dictBuilder)\/\w+\.c$/,
    D: ["ZSTD_NO_INTRINSICS", "ZSTD_DISABLE_ASM", "DYNAMIC_BMI2=0"],
  },
  {
    source: "brotli",
    split: "train",
    licence: "MIT",
    file: "brotli_1.0.9.orig.tar.gz",
    sha256: "f9e8d81d0405ba66d181529af42a3354f838c939095ff99930da6aa9cdf6fe46",
    units: /^c\/(common|dec|enc|tools)\/\w+\.c$/,
    I: ["c/include"],
  },
  {
    source: "xxhash",
    split: "train",
    licence: "BSD-2-Clause",
    file: "xxhash_0.8.1.orig.tar.gz",
    sha256: "3bb6b7d6f30c591dd65aaaff1c8b7a5b94d81687998ca9400082c739a690436c",
    units: /^xxhash\.c$/,
    D: ["XXH_VECTOR=0"],
  },
  {
    source: "libdeflate",
    split: "train",
    licence: "MIT",
    file: "libdeflate_1.14.orig.tar.gz",
    sha256: "89e7df898c37c3427b0f39aadcf733731321a278771d20fc553f92da8d4808ac",
    units: /^lib\/\w+\.c$/,
    I: ["."],
  },
  {
    source: "pcre2",
    split: "train",
    licence: "BSD-3-Clause",
    file: "pcre2_10.42.orig.tar.gz",
    sha256: "c33b418e3b936ee3153de2c61cc638e7e4fe3156022a5c77d0711bcbb9d64f1f",
    units: /^src\/pcre2(posix|_(?!dftables|fuzz|jit|printint|ucptables)\w+)\.c$/,
    D: ["HAVE_CONFIG_H", "HAVE_MEMMOVE", "PCRE2_CODE_UNIT_WIDTH=8", "SUPPORT_UNICODE"],
    headers: { "src/config.h": { from: "src/config.h.generic" }, "src/pcre2.h": { from: "src/pcre2.h.generic" } },
  },
  {
    source: "libogg",
    split: "train",
    licence: "BSD-3-Clause",
    file: "libogg_1.3.5.orig.tar.xz",
    sha256: "c4d91be36fc8e54deae7575241e03f4211eb102afb3fc0775fbbc1b740016705",
    units: /^src\/\w+\.c$/,
    I: ["include"],
    headers: { "include/ogg/config_types.h": oggTypes },
  },
  {
    source: "opus",
    split: "train",
    licence: "BSD-3-Clause",
    file: "opus_1.3.1.orig.tar.gz",
    sha256: "65b58e1e25b2a114157014736a3d9dfeaad8d41be1c8179866f144a2fb44ff9d",
    units: /^(src|celt|silk|silk\/float)\/(?!\w*(demo|compare))\w+\.c$/,
    I: ["include", "celt", "silk", "silk/float"],
    D: ["OPUS_BUILD", "VAR_ARRAYS", "HAVE_LRINTF"],
  },
  {
    source: "libsodium",
    split: "train",
    licence: "ISC",
    file: "libsodium_1.0.18.orig.tar.gz",
    sha256: "d59323c6b712a1519a5daf710b68f5e7fde57040845ffec53850911f10a5d4f4",
    units: /^src\/libsodium\/(?!randombytes|.*(avx|sse|aesni|sandy2x|xmm6|dolbeau|version)).*\.c$/,
    I: ["src/libsodium/include", "src/libsodium/include/sodium"],
    D: ["CONFIGURED", "NATIVE_LITTLE_ENDIAN", "HAVE_TI_MODE", "HAVE_SYS_MMAN_H"],
  },
  {
    source: "tinyxml2",
    split: "train",
    licence: "Zlib",
    file: "tinyxml2_9.0.0+dfsg.orig.tar.xz",
    sha256: "96510f47a5db537f70dff3e83dd71fd2180cbba4aa76c589a549467e7f34bc9b",
    units: /^tinyxml2\.cpp$/,
  },
  {
    source: "libjsoncpp",
    split: "train",
    licence: "MIT",
    file: "libjsoncpp_1.9.5.orig.tar.gz",
    sha256: "f409856e5920c18d0c2fb85276e24ee607d2a09b5e7d5f0a371368903c275da2",
    units: /^src\/lib_json\/\w+\.cpp$/,
    I: ["include"],
  },
  {
    source: "fmtlib",
    split: "train",
    licence: "MIT",
    file: "fmtlib_9.1.0+ds1.orig.tar.gz",
    sha256: "84ce1c2d0be3a9863935137969dcec6970125caac032f82474640bfc81463583",
    units: /^src\/(format|os)\.cc$/,
    I: ["include"],
  },
  {
    source: "jansson",
    split: "validation",
    licence: "MIT",
    file: "jansson_2.14.orig.tar.gz",
    sha256: "c739578bf6b764aa0752db9a2fdadcfe921c78f1228c7ec0bb47fa804c55d17b",
    units: /^src\/\w+\.c$/,
    I: ["src"],
    D: ["HAVE_STDINT_H"],
    headers: {
      "src/jansson_private_config.h": "",
      "src/jansson_config.h": {
        from: "src/jansson_config.h.in",
        fill: { "@json_inline@": "inline", "@json_have_\\w+@": "1" },
      },
    },
  },
  {
    source: "libvorbis",
    split: "validation",
    licence: "BSD-3-Clause",
    file: "libvorbis_1.3.7.orig.tar.gz",
    sha256: "0e982409a9c3fc82ee06e08205b1355e5c6aa4c36bca58146ef399621b0ce5ab",
    units: /^lib\/(?!barkmel|psytune|tone)\w+\.c$/,
    needs: "libogg",
    I: ["include", "lib", "../libogg/include"],
  },
  {
    source: "snappy",
    split: "validation",
    licence: "BSD-3-Clause",
    file: "snappy_1.1.9.orig.tar.gz",
    sha256: "75c1fbb3d618dd3a0483bff0e26d0a92b495bbe5059c8b4f1c962b478b6e06e7",
    units: /^snappy(-c|-sinksource|-stubs-internal)?\.cc$/,
    headers: {
      "snappy-stubs-public.h": {
        from: "snappy-stubs-public.h.in",
        fill: { "\\$\\{\\w+PATCH\\}": "9", "\\$\\{\\w+\\}": "1" },
      },
    },
  },
  {
    source: "utf8proc",
    split: "validation",
    licence: "MIT AND Unicode-DFS-2016",
    file: "utf8proc_2.8.0.orig.tar.gz",
    sha256: "a0a60a79fe6f6d54e7d411facbfcc867a6e198608f2cd992490e46f04b1bcecc",
    units: /^utf8proc\.c$/,
  },
  {
    source: "zlib",
    split: "test",
    licence: "Zlib",
    file: "zlib_1.2.13.dfsg.orig.tar.bz2",
    sha256: "71feb7947e3c00ef125f83b79a4e529bde31171e5babe48b391f06758d1ab0a1",
    units: /^\w+\.c$/,
    D: ["HAVE_UNISTD_H"],
  },
  {
    source: "libpng1.6",
    split: "test",
    licence: "libpng-2.0",
    file: "libpng1.6_1.6.39.orig.tar.gz",
    sha256: "a00e9d2f2f664186e4202db9299397f851aea71b36a35e74910b8820e380d441",
    units: /^png(?!test)\w*\.c$/,
    needs: "zlib",
    I: ["../zlib"],
    headers: { "pnglibconf.h": { from: "scripts/pnglibconf.h.prebuilt" } },
  },
  {
    source: "cmark",
    split: "test",
    licence: "BSD-2-Clause AND MIT",
    file: "cmark_0.30.2.orig.tar.gz",
    sha256: "6c7d2bcaea1433d977d8fed0b55b71c9d045a7cdf616e3cd2dce9007da753db3",
    units: /^src\/\w+\.c$/,
    D: ["CMARK_EXPORT=", "CMARK_VERSION=0x1e02", 'CMARK_VERSION_STRING="0.30.2"'],
    headers: {
      "src/config.h": { from: "src/config.h.in", fill: { "#cmakedefine": "#define" } },
      "src/cmark_export.h": "",
      "src/cmark_version.h": "",
    },
    I: ["src"],
  },
  {
    source: "libwebp",
    split: "test",
    licence: "BSD-3-Clause",
    file: "libwebp_1.2.4.orig.tar.gz",
    sha256: "7bf5a8a28cc69bcfa8cb214f2c3095703c6b73ac5fba4d5480c205331d9494df",
    units: /^(sharpyuv|src\/\w+)\/(?!.*_(neon|sse|mips|msa))\w+\.c$/,
    I: ["."],
    D: ["HAVE_CONFIG_H"],
    headers: { "src/webp/config.h": "" },
  },
  {
    source: "pugixml",
    split: "test",
    licence: "MIT",
    file: "pugixml_1.13.orig.tar.gz",
    sha256: "5c5ad5d7caeb791420408042a7d88c2c6180781bf218feca259fd9d840a888e1",
    units: /^src\/pugixml\.cpp$/,
  },
  {
    source: "libuv1",
    split: "test",
    licence: "MIT",
    file: "libuv1_1.44.2.orig.tar.gz",
    sha256: "d79b4b06ef04be85fb890bf39d55942cc64c2e15fd14eaa32dae5dce94485484",
    units:
      /^src\/(\w[\w-]*|unix\/(async|core|dl|epoll|fs|get\w+|linux-\w+|loop[\w-]*|pipe|poll|process|proctitle|signal|stream|tcp|thread|tty|udp))\.c$/,
    I: ["include", "src"],
    D: ["_GNU_SOURCE"],
  },
];
