// Links: a program, its options and a sequence, in a URL's fragment. docs/links.md has the format.
import { deflateSync, Inflate, strFromU8, strToU8 } from "fflate";
import { catalog } from "./catalog.ts";
import type { Target } from "./catalog-types.ts";
import { PhasewalkError } from "./errors.ts";
import { namesIn, type ProgramChoice, type ProgramFile } from "./program.ts";

const linkVersion = 1;
const fingerprintDigits = 8;
const mostUnpackedBytes = 32 << 20;

export interface Link extends ProgramChoice {
  /** The sequence as text, not yet checked. */
  passes: string;
  reward?: string | undefined;
  /** The version of Phasewalk that made the link, and the start of its result's fingerprint. */
  engine?: string | undefined;
  fingerprint?: string | undefined;
  /** Any other parameters, such as the page's view. */
  extras?: Record<string, string> | undefined;
}

export interface ReadLink extends Link {
  /** What could not be read. The rest is kept. */
  problems: string[];
}

const ownKeys = ["v", "program", "file", "data", "target", "minsize", "export", "passes", "reward", "engine", "fp"];

/** Compressing a large program is slow, and a page writes its link at every step. */
const packedFiles = new WeakMap<ProgramFile, string>();

function pack(file: ProgramFile): string {
  let packed = packedFiles.get(file);
  if (packed === undefined) {
    const bytes = typeof file.data === "string" ? strToU8(file.data) : file.data;
    if (bytes.length > mostUnpackedBytes) {
      throw new PhasewalkError(`${file.name} is over the limit of ${mostUnpackedBytes >> 20} MiB for a link.`);
    }
    const base64 = btoa(strFromU8(deflateSync(bytes, { level: 9 }), true));
    packed = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    packedFiles.set(file, packed);
  }
  return packed;
}

function unpack(text: string): Uint8Array {
  const packed = strToU8(atob(text.replaceAll("-", "+").replaceAll("_", "/")), true);
  const chunks: Uint8Array[] = [];
  let size = 0;
  const inflater = new Inflate((chunk) => {
    size += chunk.length;
    chunks.push(chunk);
  });
  // In small pieces, so that a link which unpacks to gigabytes is refused before it has.
  const piece = 4096;
  for (let at = 0; at < packed.length; at += piece) {
    inflater.push(packed.subarray(at, at + piece), at + piece >= packed.length);
    if (size > mostUnpackedBytes) {
      throw new PhasewalkError(`The link's program is over the limit of ${mostUnpackedBytes >> 20} MiB.`);
    }
  }
  if (packed.length === 0) throw new Error("no data");
  const bytes = new Uint8Array(size);
  chunks.reduce((offset, chunk) => {
    bytes.set(chunk, offset);
    return offset + chunk.length;
  }, 0);
  return bytes;
}

/** The fragment, starting with `#`. Give the state's Fingerprint, and opening the link checks the replay. */
export function writeLink(link: Link): string {
  const { program, fingerprint } = link;
  const entries = {
    v: String(linkVersion),
    program: link.benchmark,
    target: link.target === "wasm32" ? undefined : link.target,
    minsize: link.minsize ? "1" : undefined,
    export: namesIn(link.export).join(),
    passes: link.passes,
    reward: link.reward === catalog.defaultReward ? undefined : link.reward,
    ...link.extras,
    engine: fingerprint && catalog.version,
    fp: fingerprint?.slice(0, fingerprintDigits),
    // Last, so that a link which is cut off keeps everything else.
    file: program?.name,
    data: program && pack(program),
  };
  const present = Object.entries(entries).filter((entry): entry is [string, string] => !!entry[1]);
  return `#${new URLSearchParams(present).toString().replaceAll("%2C", ",")}`;
}

/** Reads a fragment or a whole URL. Throws only if the link is of a later version. */
export function readLink(text: string): ReadLink {
  const parameters = new URLSearchParams(text.slice(text.indexOf("#") + 1).trim());
  const values = new Map([...parameters].map(([key, value]) => [key.trim().toLowerCase(), value]));
  const get = (key: string): string | undefined => values.get(key)?.trim() || undefined;
  const version = get("v") ?? String(linkVersion);
  if (version !== String(linkVersion)) {
    throw new PhasewalkError(
      `This link is of version ${version.slice(0, 20)}, and this Phasewalk reads version ${linkVersion}.`,
    );
  }

  const link: ReadLink = {
    benchmark: get("program"),
    target: get("target") as Target | undefined,
    minsize: values.has("minsize") && !/^(0|false|no|off)$/i.test(get("minsize") ?? "") ? true : undefined,
    export: get("export"),
    passes: get("passes") ?? "",
    reward: get("reward"),
    engine: get("engine"),
    fingerprint: get("fp")?.toLowerCase(),
    extras: Object.fromEntries([...values].filter(([key]) => !ownKeys.includes(key))),
    problems: [],
  };
  const name = get("file");
  if (name !== undefined || values.has("data")) {
    try {
      link.program = { name: name ?? "program.ll", data: unpack(get("data") ?? "") };
      link.benchmark = undefined;
    } catch (error) {
      const cutOff = "The link's program cannot be read: the link was cut off or damaged.";
      link.problems.push(error instanceof PhasewalkError ? error.message : cutOff);
    }
  }
  return link;
}

/** Says so if replaying the link gave other code than its maker saw. */
export function replayWarning(link: Link, fingerprint: string): string | undefined {
  if (!link.fingerprint || fingerprint.startsWith(link.fingerprint)) return undefined;
  const cause =
    link.engine && link.engine !== catalog.version
      ? `It was made with Phasewalk ${link.engine.slice(0, 20)}, and this is ${catalog.version}.`
      : "It may have been edited or cut off.";
  return `Replaying this link gives different code than its maker saw. ${cause}`;
}
