// What assignments, hand-ins, progress, marking files and courses have in common. Each is JSON that names its kind and version.
// In a link it is a token: `pwh.`, the packed JSON, a dot and a checksum. A token has no character that
// a URL, a spreadsheet or a mail program would escape, and its end is plain to see after lines are rejoined.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { PhasewalkError, pack, unpack } from "phasewalk";
import * as v from "valibot";

/** The latest version of each format. */
export const assignmentVersion = 2;
/** Version 2 adds the code of a pass. A hand-in without any is still written as version 1. */
export const handInVersion = 2;
export const progressVersion = 2;

const kinds = {
  assignment: { noun: "an assignment", prefix: "pwa", mostBytes: 16 << 20, latest: assignmentVersion },
  "hand-in": { noun: "a hand-in", prefix: "pwh", mostBytes: 1 << 20, latest: handInVersion },
  progress: { noun: "saved progress", prefix: "pwp", mostBytes: 64 << 20, latest: progressVersion },
  marking: { noun: "a marking file", prefix: "pwm", mostBytes: 64 << 20, latest: 1 },
  course: { noun: "a course", prefix: "pwc", mostBytes: 16 << 20, latest: 1 },
};

export type DocumentKind = keyof typeof kinds;

const checksumDigits = 8;

/** The size limit for any file that is opened, after it is unpacked. */
export const mostFileBytes = 64 << 20;
export const tooLarge = `It is over the limit of ${mostFileBytes >> 20} MiB for a file.`;

export function hashOf(data: string | Uint8Array): string {
  return bytesToHex(sha256(typeof data === "string" ? utf8ToBytes(data) : data));
}

/** Links are ASCII, so a table in a legacy encoding loses only the accents of its other cells. */
export function decodeText(data: string | Uint8Array): string {
  return typeof data === "string" ? data.replace(/^\uFEFF/, "") : new TextDecoder().decode(data);
}

/** For a file that must be text. */
export function readText(data: string | Uint8Array): string {
  const text = decodeText(data);
  if (text.includes("\0"))
    throw new PhasewalkError("It is not UTF-8 text. If it is text or a table, save it as UTF-8.");
  return text;
}

/** Puts untrusted text on one line, without the characters that control a terminal or reverse the text's direction. */
export function oneLine(text: string, most = 200): string {
  const line = text
    .normalize()
    .replace(/[\s\p{Cc}\u202A-\u202E\u2066-\u2069]+/gu, " ")
    .trim();
  return line.length > most ? `${line.slice(0, most - 1)}…` : line;
}

/** The first mail address in a text, in lower case. */
export function addressIn(text: string): string | undefined {
  return /[^\s@<>|,;"]{1,64}@[\p{L}\p{N}.-]+/u.exec(text)?.[0].toLowerCase();
}

export function headOf<Kind extends DocumentKind, const Version extends number>(kind: Kind, ...versions: Version[]) {
  return { phasewalk: v.literal(kind), version: v.picklist(versions) };
}

const versionText = v.optional(v.pipe(v.string(), v.maxLength(40)));
/** The versions of Phasewalk and of LLVM that made a document. */
export const versionEntries = { engine: versionText, llvm: versionText };

function parseJson(text: string): { value?: Record<string, unknown>; error?: string } {
  try {
    return { value: Object(JSON.parse(text)) };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

export function kindOf(text: string): DocumentKind | undefined {
  const named = parseJson(text).value?.phasewalk;
  return (Object.keys(kinds) as DocumentKind[]).find((kind) => kind === named);
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  const field = v.getDotPath(issue);
  if (issue.expected === "never") return `It has an unknown field, '${field}'.`;
  if (issue.input === undefined) return `It lacks '${field}'.`;
  const isOwnMessage = issue.message.endsWith(".");
  return isOwnMessage ? issue.message : `Its '${field}' is wrong. ${issue.message}.`;
}

/** Throws the first fault as a sentence. */
export function checked<Schema extends v.GenericSchema>(schema: Schema, value: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  throw new PhasewalkError(oneLine(describeIssue(result.issues[0]), 400));
}

function refuseSize(kind: DocumentKind): never {
  const { noun, mostBytes } = kinds[kind];
  throw new PhasewalkError(`This is over the limit of ${mostBytes >> 20} MiB for ${noun}.`);
}

export function readDocument<Schema extends v.GenericSchema>(
  kind: DocumentKind,
  schema: Schema,
  text: string,
): v.InferOutput<Schema> {
  const { noun, mostBytes, latest } = kinds[kind];
  if (text.length > mostBytes) refuseSize(kind);
  const { value, error } = parseJson(text);
  if (!value) throw new PhasewalkError(`This is not ${noun}, or it is damaged. ${oneLine(String(error))}`);
  if (value.phasewalk !== kind) {
    const other = kindOf(text);
    throw new PhasewalkError(other ? `This is ${kinds[other].noun}, not ${noun}.` : `This is not ${noun}.`);
  }
  if (typeof value.version === "number" && value.version > latest) {
    throw new PhasewalkError(
      `This is ${noun} of version ${value.version}, and this Phasewalk reads version ${latest}.`,
    );
  }
  try {
    return checked(schema, value);
  } catch (fault) {
    throw new PhasewalkError(`This cannot be read as ${noun}. ${(fault as Error).message}`);
  }
}

export function writeDocument(document: object): string {
  return `${JSON.stringify(document, null, 2)}\n`;
}

export function writeToken(document: { phasewalk: DocumentKind }): string {
  const { prefix, mostBytes } = kinds[document.phasewalk];
  const json = utf8ToBytes(JSON.stringify(document));
  if (json.length > mostBytes) refuseSize(document.phasewalk);
  const packed = pack(json);
  return `${prefix}.${packed}.${hashOf(packed).slice(0, checksumDigits)}`;
}

/** The pattern matches a whole token, or the start of one that was cut off. */
export function tokenPattern(kind: DocumentKind): RegExp {
  return new RegExp(`${kinds[kind].prefix}\\.(?:[\\w-]+\\.[0-9a-f]{${checksumDigits}})?`, "g");
}

/** The JSON in a token. */
export function openToken(kind: DocumentKind, token: string): string {
  const [, packed = "", checksum] = token.split(".");
  if (hashOf(packed).slice(0, checksumDigits) !== checksum) {
    throw new PhasewalkError(
      `The link to this ${kind} was cut off or changed on its way. Ask for it again, or for the file.`,
    );
  }
  return decodeText((unpack(packed, kinds[kind].mostBytes) ?? refuseSize(kind)).data);
}

/** A line without what a mail program adds where it wraps or quotes. */
export function unwrapped(line: string): string {
  return line
    .replace(/^[>\s]+/, "")
    .trimEnd()
    .replace(/=$/, "");
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}

/** The JSON of a file that holds the document itself, or of text that holds its link. */
export function documentIn(kind: DocumentKind, data: string | Uint8Array): string {
  const text = readText(data);
  if (/^\s*\{/.test(text)) return text;
  const [token] = linesOf(text).map(unwrapped).join("").replace(/\s/g, "").match(tokenPattern(kind)) ?? [];
  if (!token) throw new PhasewalkError(`This holds neither ${kinds[kind].noun} nor a link to one.`);
  return openToken(kind, token);
}
