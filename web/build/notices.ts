// Gathers the licences of all that ships into one file of the site, and so of the package.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fetchLlvmSource } from "../../wasm/toolchain/llvm-source.ts";
import { fetchNewlibHeaders } from "../../wasm/toolchain/newlib.ts";
import { checkout } from "../../wasm/toolchain/shell.ts";
import { installTools } from "../../wasm/toolchain/tools.ts";
import { manifest } from "./manifest.ts";

/** These only build, test or hold types, and node-fetch is left out of the bundle. Any other dependency is taken to ship, so a new one cannot be forgotten. */
const tools =
  /^(@(axe-core|biomejs|playwright|types|webgpu)\/|(esbuild|fast-check|node-fetch|puppeteer-core|tsx|typescript|vite|vite-plugin-.*|vitest)$)/;

/** The parts of LLVM's lib/Support that have terms of their own. */
const llvmParts = [
  "COPYRIGHT.regex",
  "regstrlcpy.c",
  "xxhash.cpp",
  "MD5.cpp",
  "BLAKE3/LICENSE",
  "ConvertUTF.cpp",
  "UnicodeNameToCodepointGenerated.cpp",
];

const read = (...path: string[]): string => readFileSync(join(...path), "utf8");

function section(title: string, text: string): string {
  const rule = "=".repeat(100);
  return `${rule}\n${title}\n${rule}\n\n${text.trimEnd()}\n`;
}

/** A file of terms, or the comment of a source file that holds them. */
function termsIn(path: string): string {
  if (!/\.(c|cpp)$/.test(path)) return read(path);
  const terms = read(path)
    .match(/\/\*.*?\*\//gs)
    ?.find((comment) => comment.includes("Copyright"));
  if (!terms) throw new Error(`${basename(path)} has no notice of copyright.`);
  return terms;
}

/** `notice` must credit each package that has no licence file. */
export function packageSections(notice: string): string[] {
  const names = new Set(Object.keys(manifest.devDependencies).filter((name) => !tools.test(name)));
  const sections: string[] = [];
  // A set's loop also visits what is added on the way.
  for (const name of names) {
    const folder = join(checkout, "node_modules", name);
    if (tools.test(name)) continue;
    const { version, license, dependencies = {} } = JSON.parse(read(folder, "package.json"));
    for (const dependency of Object.keys(dependencies)) names.add(dependency);
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    const text = files.map((file) => read(folder, file)).join("\n");
    if (text) sections.push(section(`${name} ${version} (${license})`, text));
    else if (!notice.split(/[\s,]+/).includes(name))
      throw new Error(`${name} has no licence file. Credit it in NOTICE.`);
  }
  return sections.sort();
}

export async function writeNotices(site: string): Promise<void> {
  const support = join(await fetchLlvmSource(), "lib/Support");
  const { emscripten } = await installTools();
  const notice = read(checkout, "NOTICE");
  const sections = [
    notice,
    section("The MIT, ISC and BSD licences, for the holders named above", read(checkout, "web/build/licences.txt")),
    section("The Apache License 2.0, and LLVM's exceptions to it", read(checkout, "LICENSE")),
    ...llvmParts.map((part) => section(`LLVM: ${part}`, termsIn(join(support, part)))),
    section("Emscripten", read(emscripten, "LICENSE")),
    section("musl", read(emscripten, "system/lib/libc/musl/COPYRIGHT")),
    section("newlib", read(await fetchNewlibHeaders(), "COPYRIGHT")),
    ...packageSections(notice),
  ];
  writeFileSync(join(site, "notices.txt"), sections.join("\n"));
}
