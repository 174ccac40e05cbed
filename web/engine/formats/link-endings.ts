// What chats and Markdown do to the end of a link: they leave out a last `_`, or take in the `).` of the sentence.
import { pack, unpack } from "./packing.ts";

/** The parameters that hold a user's own text, which may end in any mark. */
const freeText = /^\s*(args|stdin|D|I|export|file)\s*=/i;
const openers: Record<string, string> = { ")": "(", "]": "[", ">": "<" };
const mostStuckMarks = 8;

/** A fragment that ends in a letter or digit is linked whole. Its first parameter, said again, changes nothing. */
export function withSafeEnding(parameters: string): string {
  return /[a-z\d]$/i.test(parameters) ? parameters : `${parameters}&${parameters.split("&", 1)[0]}`;
}

/** A browser escapes these marks when it follows the link. */
const unescaped = (text: string): string => text.replace(/%(22|3C|3E|60)/gi, decodeURIComponent);

/** The parameters without the marks of a sentence that have stuck to the last one. */
export function withoutStuckMarks(parameters: string): string {
  const start = parameters.lastIndexOf("&") + 1;
  const isFreeText = freeText.test(parameters.slice(start));
  let last = isFreeText ? parameters.slice(start) : unescaped(parameters.slice(start));
  const count = (mark: string): number => last.split(mark).length;
  for (let dropped = 0; dropped < mostStuckMarks; dropped++) {
    const [ending, closer = ""] = /([)\]>]?)[.,;:!?*~'"`]*$/.exec(last.slice(-mostStuckMarks)) ?? [""];
    const isUnopened = closer !== "" && count(closer) > count(openers[closer] as string);
    const stuck = isUnopened ? ending.length : isFreeText ? 0 : ending.length - closer.length;
    if (stuck === 0) break;
    last = last.slice(0, -stuck);
  }
  return parameters.slice(0, start) + last;
}

/**
 * The data of a link from before `withSafeEnding`, if it lacks only its last `_` or `-`. Either one ends a group of four.
 * A link that was cut elsewhere may unpack with them too, but to a part of the file. That part packs differently,
 * unless the cut was in the last few bytes, and then it ends in the middle of a line. A link with a fingerprint
 * needs no such guess, as its replay is checked.
 */
export function unpackTrimmed(text: string, room: number, hasFingerprint: boolean): Uint8Array | undefined {
  for (const last of "_-") {
    const whole = text + "_".repeat(3 - (text.length % 4)) + last;
    const unpacked = unpack(whole, room);
    if (!unpacked?.isWhole || !isCompressed(whole)) continue;
    if ((hasFingerprint || endsAsFilesDo(unpacked.data)) && pack(unpacked.data) === whole) return unpacked.data;
  }
  return undefined;
}

/** Bitcode is padded with zeros. */
function endsAsFilesDo(data: Uint8Array): boolean {
  return "\n};\0".includes(String.fromCharCode(data.at(-1) ?? 0));
}

/** Bytes that DEFLATE merely stores would unpack with any ending. The block's type is in bits 1 and 2. */
function isCompressed(text: string): boolean {
  return (atob(text.slice(0, 4).replaceAll("-", "+").replaceAll("_", "/")).charCodeAt(0) & 0b110) !== 0;
}
