// Names for a program that depend only on its content. What is stored about a program is filed under them.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { filesOf, type ProgramChoice, type ProgramFile, writeLink } from "phasewalk";

const digits = 32;
const fileDigests = new WeakMap<ProgramFile, string>();

export function digestOf(data: string | Uint8Array): string {
  return bytesToHex(sha256(typeof data === "string" ? utf8ToBytes(data) : data)).slice(0, digits);
}

function fileDigest(file: ProgramFile): string {
  const digest = fileDigests.get(file) ?? digestOf(file.data);
  fileDigests.set(file, digest);
  return digest;
}

/** The digest of the files and all options. */
export function programDigest({ program, benchmark, ...options }: ProgramChoice): string {
  const files = filesOf(program).map((file) => [file.name, fileDigest(file)]);
  // A link spells each option in one way, however it was given.
  return digestOf(JSON.stringify([files, writeLink({ ...options, benchmark: benchmark?.toLowerCase(), passes: "" })]));
}

/** The digest of what is compiled, without the input and the time limit of a run. */
export function codeDigest(choice: ProgramChoice): string {
  return programDigest({ ...choice, args: undefined, stdin: undefined, runTimeout: undefined });
}

/** The digest of the files alone. */
export function filesDigest({ program, benchmark }: ProgramChoice): string {
  return programDigest({ program, benchmark });
}

export function sizeOf({ program }: ProgramChoice): number {
  return filesOf(program).reduce((bytes, { data }) => bytes + data.length, 0);
}
