// `phasewalk site`: copies the built site out of the package, for any static host.
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";
import type { Command } from "commander";
import { PhasewalkError } from "phasewalk";
import { filesUnder } from "../io/files-under.ts";
import { clearStatus, showStatus, toJson } from "../io/output.ts";
import { checkOutputFolder, writeInFolder } from "../io/output-files.ts";

interface SiteFlags {
  smallest?: boolean;
  compress: boolean;
  json?: boolean;
}

const source = fileURLToPath(new URL("site", import.meta.url));
/** It lists what was written, so that a later run replaces that and nothing else. */
const recordName = "phasewalk-site.json";
const recordVersion = 1;
/** With the default of 16 kB, a large file would go back and forth between threads hundreds of times. */
const chunkSize = 1 << 20;
const compressedAlready = /\.(gzip|woff2|png)$/;

function readRecord(folder: string): string[] {
  const path = join(folder, recordName);
  if (!existsSync(path)) return [];
  try {
    const { version, files } = JSON.parse(readFileSync(path, "utf8").trimStart());
    if (version === recordVersion && Array.isArray(files)) return files;
  } catch {
    // The message below covers it.
  }
  throw new PhasewalkError(`${path} is damaged or of a later version. Choose an empty folder.`);
}

function writeRecord(folder: string, files: string[]): void {
  writeInFolder(folder, recordName, `${JSON.stringify({ version: recordVersion, files }, null, 2)}\n`);
}

function copiesOf(name: string, { compress }: SiteFlags): string[] {
  return compress && !compressedAlready.test(name) ? [`${name}.gz`, `${name}.br`] : [];
}

const originalOf = (copy: string): string => join(source, copy.slice(0, -".gz".length));

async function writeCopy(folder: string, copy: string, { smallest }: SiteFlags): Promise<void> {
  const data = readFileSync(originalOf(copy));
  const params = { [constants.BROTLI_PARAM_QUALITY]: smallest ? 11 : 7, [constants.BROTLI_PARAM_LGWIN]: 24 };
  const packed = copy.endsWith(".br")
    ? promisify(brotliCompress)(data, { params, chunkSize })
    : promisify(gzip)(data, { level: smallest ? 9 : 6, chunkSize });
  writeInFolder(folder, copy, await packed);
}

/** One copy is made on each processor at a time, so that memory holds only a few of LLVM's modules at once. */
async function writeCopies(folder: string, copies: string[], flags: SiteFlags): Promise<void> {
  const sizeOf = (copy: string): number => statSync(originalOf(copy)).size;
  const total = copies.reduce((sum, copy) => sum + sizeOf(copy), 0);
  // The largest go first, so that no processor is left to finish one alone.
  const waiting = copies.toSorted((a, b) => sizeOf(b) - sizeOf(a)).values();
  let done = 0;
  async function work(): Promise<void> {
    for (const copy of waiting) {
      showStatus(
        `Compressing: ${Math.floor((100 * done) / total)}%.${flags.smallest ? " This takes many minutes." : ""}`,
      );
      await writeCopy(folder, copy, flags);
      done += sizeOf(copy);
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  clearStatus();
}

async function writeSite(given: string, flags: SiteFlags): Promise<void> {
  const folder = resolve(given);
  if (!existsSync(join(source, "sw.js"))) throw new PhasewalkError("The site is not built. Run `npm run build`.");
  if (!relative(source, folder).startsWith(".."))
    throw new PhasewalkError(`${given} is within the package's own site.`);
  if (existsSync(folder) && !statSync(folder).isDirectory()) throw new PhasewalkError(`${given} is not a folder.`);
  checkOutputFolder(given);

  const originals = filesUnder(source);
  const copies = originals.flatMap((name) => copiesOf(name, flags));
  const files = [...originals, ...copies];
  const earlier = readRecord(folder);
  const inTheWay = files.find((name) => !earlier.includes(name) && existsSync(join(folder, name)));
  if (inTheWay) {
    throw new PhasewalkError(`${join(given, inTheWay)} is not from this command, so it stays. Choose another folder.`);
  }

  // First, so that a run which is interrupted can be repeated.
  writeRecord(folder, [...new Set([...earlier, ...files])]);
  for (const name of originals) writeInFolder(folder, name, readFileSync(join(source, name)));
  await writeCopies(folder, copies, flags);
  for (const name of filesUnder(folder)) {
    if (earlier.includes(name) && !files.includes(name)) rmSync(join(folder, name));
  }
  writeRecord(folder, files);

  const bytes = files.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  const summary = `Wrote ${files.length} files (${Math.round(bytes / 1e6)} MB) to ${given}. Put it on any static host.`;
  console.log(flags.json ? toJson({ folder, files: files.length, bytes }) : summary);
}

export function addSite(root: Command): void {
  root
    .command("site")
    .description("copy the playground into a folder, for any static host")
    .argument("<folder>", "a new one, or one that this command filled before")
    .option("--smallest", "compress as far as gzip and Brotli can, which takes many minutes")
    .option("--no-compress", "write no .gz and .br copies")
    .option("--json", "print one JSON object")
    .action(writeSite);
}
