// Finding the row of `catalog.targets` that a name or a triple means.
import { catalog, findByName, requireByName } from "../protocol/catalog.ts";
import type { TargetInfo } from "../protocol/catalog-types.ts";

/** What sources are compiled for. The row gives the headers and the default flags. */
export interface Platform {
  row: TargetInfo;
  triple: string;
}

/** The last part of a triple for which clang writes ELF or WebAssembly, and lays out types as the headers expect. */
const systems = /^(unknown|none|elf|linux|gnu|musl|(gnu|musl)?eabi(hf)?|wasi(p1)?)$/;
const foreignSystems = /-(apple|windows|w64|uefi)-/;

export function architectureOf(triple: string): string {
  return triple.replace(/-.*/s, "");
}

/** One spelling for all the names and versions that triples have for a little-endian architecture. */
function familyOf(architecture: string): string {
  return architecture
    .replace(/^(amd64|x64)$/, "x86_64")
    .replace(/^arm64$/, "aarch64")
    .replace(/^(arm|thumb)(v\d[\w.]*(?<!eb))?$/, "thumb");
}

function findPlatform(given: string): Platform | undefined {
  const name = String(given).trim().toLowerCase();
  const named = findByName(catalog.targets, name);
  if (named) return { row: named, triple: named.triple };

  const [architecture = "", ...rest] = name.split("-");
  const row = catalog.targets.find(({ triple }) => familyOf(architectureOf(triple)) === familyOf(architecture));
  // By itself, "arm" could mean any of Arm's architectures.
  if (!row || name === "arm" || !/^[\w.]+(-\w+){0,3}$/.test(name)) return undefined;
  if (rest.length === 0) {
    const hasVersion = /^(arm|thumb)v/.test(architecture);
    return { row, triple: hasVersion ? row.triple.replace(/^[^-]+/, architecture) : row.triple };
  }
  if (!systems.test(rest.at(-1) as string) || foreignSystems.test(name)) return undefined;
  const plain = (triple: string): string => triple.replace(/-(unknown|pc)(?=-)/, "").replace(/-wasi$/, "-wasip1");
  const triple = name.replace(/^x64/, "x86_64");
  return { row, triple: plain(triple) === plain(row.triple) ? row.triple : triple };
}

/** The row of `catalog.targets` for a value of the option `target`. Without a value, it is the default target. */
export function findTarget(name?: string): TargetInfo | undefined {
  return name === undefined ? catalog.targets[0] : findPlatform(name)?.row;
}

/** The same with its triple, or an error that lists the targets. */
export function requirePlatform(name: string = (catalog.targets[0] as TargetInfo).name): Platform {
  const platform = findPlatform(name);
  if (platform) return platform;
  const row = requireByName(catalog.targets, "target", name);
  return { row, triple: row.triple };
}

/** The one spelling of the option `target` for this platform. */
export function nameOfPlatform({ row, triple }: Platform): string {
  return triple === row.triple ? row.name : triple;
}
