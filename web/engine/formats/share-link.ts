// Links: a program, its options and a sequence, in a URL's fragment. docs/links.md has the format.

import { strToU8 } from "fflate";
import { PhasewalkError } from "../base/errors.ts";
import { refuseUnknown } from "../base/option-checks.ts";
import { catalog } from "../protocol/catalog.ts";
import { type ProgramChoice, splitChoice } from "../source/program-choice.ts";
import { filesOf, isPassFile, mostFiles, nameOfProgram, type ProgramFile } from "../source/program-files.ts";
import { optionNames, readOptions, writeOptions } from "../source/program-options.ts";
import { unpackTrimmed, withoutStuckMarks, withSafeEnding } from "./link-endings.ts";
import { pack, packInBackground, unpack } from "./packing.ts";
import { currentVersions, type Versions, whyFigureMoved } from "./versions.ts";

const linkVersion = 1;
const fingerprintDigits = 8;
const mostUnpackedBytes = 32 << 20;

export interface Link extends ProgramChoice, Versions {
  /** The sequence as text, not yet checked. */
  passes: string;
  reward?: string | undefined;
  /** The start of its result's fingerprint. */
  fingerprint?: string | undefined;
  /** Any other parameters, such as the page's view. */
  extras?: Record<string, string> | undefined;
}

export interface ReadLink extends Link {
  /** What could not be read. The rest is kept. */
  problems: string[];
  /** If the program was cut off or damaged, as much of its files as could be read. */
  salvaged?: ProgramFile[];
}

/** Those of a link that was read are among them, so that it can be written again. */
const linkFields: (keyof ReadLink)[] = [
  "passes",
  "reward",
  "fingerprint",
  "extras",
  "engine",
  "llvm",
  "problems",
  "salvaged",
];

const ownKeys = ["v", "program", "file", "data", "passes", "reward", "engine", "llvm", "fp", ...optionNames].map(
  (key) => key.toLowerCase(),
);

/** Compressing a large program is slow, and a page writes its link at every step. */
const packedFiles = new WeakMap<ProgramFile, string>();

function packFile(file: ProgramFile): string {
  const packed = packedFiles.get(file) ?? pack(file.data);
  packedFiles.set(file, packed);
  return packed;
}

/** Compresses a large program in the background, so that `writeLink` then takes no time. */
export async function prepareLink({ program }: ProgramChoice): Promise<void> {
  for (const file of filesOf(program)) {
    if (!packedFiles.has(file)) packedFiles.set(file, await packInBackground(file.data));
  }
}

/** Each `file` names the `data` in the same position. */
function readFiles(
  names: string[],
  packed: string[],
  hasFingerprint: boolean,
): Pick<ReadLink, "program" | "salvaged" | "problems"> {
  const count = Math.max(names.length, packed.length);
  if (count > mostFiles) return { problems: [`The link's program is over the limit of ${mostFiles} files.`] };
  const files: ProgramFile[] = [];
  let room = mostUnpackedBytes;
  let isDamaged = false;
  for (let index = 0; index < count; index++) {
    const unpacked = unpack(packed[index] ?? "", room);
    if (!unpacked) return { problems: [`The link's program is over the limit of ${mostUnpackedBytes >> 20} MiB.`] };
    const { data, isWhole } = unpacked;
    const mended = isWhole || index < count - 1 ? undefined : unpackTrimmed(packed[index] ?? "", room, hasFingerprint);
    const file = { name: names[index]?.trim() || "program.ll", data: mended ?? data };
    files.push(file);
    if (isWhole && /^[\w-]+$/.test(packed[index] ?? "")) packedFiles.set(file, packed[index] as string);
    room -= data.length;
    isDamaged ||= !isWhole && !mended;
  }
  if (!isDamaged) return { program: count === 1 ? files[0] : files, problems: [] };
  return { salvaged: files, problems: ["The link's program cannot be read: the link was cut off or damaged."] };
}

/** The fragment, starting with `#`. Give the state's Fingerprint, and opening the link checks the replay. */
export function writeLink(link: Link): string {
  refuseUnknown(splitChoice(link)[1], linkFields);
  const { fingerprint } = link;
  const files = filesOf(link.program);
  const sizeOf = ({ data }: ProgramFile): number => (typeof data === "string" ? strToU8(data) : data).length;
  if (files.reduce((bytes, file) => bytes + sizeOf(file), 0) > mostUnpackedBytes) {
    throw new PhasewalkError(`${nameOfProgram(files)} is over the limit of ${mostUnpackedBytes >> 20} MiB for a link.`);
  }
  const present = (entries: object): [string, string][] => Object.entries(entries).filter(([, value]) => value);
  const parameters = new URLSearchParams([
    ...present({ v: String(linkVersion), program: link.benchmark }),
    ...writeOptions(link),
    ...present({
      passes: link.passes,
      reward: link.reward === catalog.defaultReward ? undefined : link.reward,
      ...link.extras,
      ...(fingerprint && currentVersions),
      fp: fingerprint?.slice(0, fingerprintDigits),
    }),
    // Last, so that a link which is cut off keeps everything else, and shows which files it lacks.
    ...files.map(({ name }) => ["file", name]),
    ...files.map((file) => ["data", packFile(file)]),
  ]);
  return `#${withSafeEnding(parameters.toString().replaceAll("%2C", ","))}`;
}

/** Reads a fragment or a whole URL. Throws only if the link is of a later version. */
export function readLink(text: string): ReadLink {
  const parameters = new URLSearchParams(withoutStuckMarks(text.slice(text.indexOf("#") + 1).trim()));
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
    ...readOptions([...parameters]),
    passes: get("passes") ?? "",
    reward: get("reward"),
    engine: get("engine"),
    llvm: get("llvm"),
    fingerprint: get("fp")?.toLowerCase(),
    extras: Object.fromEntries([...values].filter(([key]) => !ownKeys.includes(key))),
    problems: [],
  };
  const all = (wanted: string): string[] =>
    [...parameters].filter(([key]) => key.trim().toLowerCase() === wanted).map(([, value]) => value);
  if (!values.has("file") && !values.has("data")) return link;
  const own = readFiles(all("file"), all("data"), link.fingerprint !== undefined);
  const hasOwnCode = filesOf(own.program).some((file) => !isPassFile(file));
  return { ...link, ...own, ...(hasOwnCode && { benchmark: undefined }) };
}

/** The likely cause, if the link's replay gives other code than its maker saw. */
export function whyReplayDiffers(link: Link): string {
  const { engine = catalog.version } = link;
  const moved = whyFigureMoved(link, { choice: link, reward: link.reward });
  if (moved) return `All its steps are kept. ${moved}`;
  if (engine === catalog.version) return "It may have been edited or cut off.";
  return `It was made with Phasewalk ${engine.slice(0, 20)}, and this is ${catalog.version}.`;
}

/** Says so if replaying the link gave other code than its maker saw, or if the same code is now counted differently. */
export function replayWarning(link: Link, fingerprint: string): string | undefined {
  if (!link.fingerprint) return undefined;
  if (!fingerprint.startsWith(link.fingerprint)) {
    return `Replaying this link gives different code than its maker saw. ${whyReplayDiffers(link)}`;
  }
  const moved = whyFigureMoved(link, { reward: link.reward });
  return moved && `This link gives the code that its maker saw, but its figures may differ. ${moved}`;
}
