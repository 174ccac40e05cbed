// Data as text that can stand in a URL: deflated, then in Base64's URL alphabet.
import { deflateSync, Inflate, inflateSync, strFromU8, strToU8 } from "fflate";
import { joinBytes } from "./bytes.ts";

export function pack(data: string | Uint8Array): string {
  const bytes = typeof data === "string" ? strToU8(data) : data;
  const base64 = btoa(strFromU8(deflateSync(bytes, { level: 9 }), true));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** Gives what comes before any damage, or nothing if that is more than `room` bytes. */
export function unpack(text: string, room: number): { data: Uint8Array; isWhole: boolean } | undefined {
  const [readable = ""] = /^[\w-]*/.exec(text.replace(/\s/g, "")) ?? [];
  const base64 = readable.slice(0, readable.length % 4 === 1 ? -1 : undefined);
  const packed = strToU8(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), true);
  const chunks: Uint8Array[] = [];
  let size = 0;
  let isWhole = packed.length > 0;
  const inflater = new Inflate((chunk) => {
    size += chunk.length;
    chunks.push(chunk);
  });
  try {
    // In small pieces, so that a link which unpacks to gigabytes is refused before it has.
    const piece = 4096;
    for (let at = 0; at < packed.length && size <= room; at += piece) inflater.push(packed.subarray(at, at + piece));
    if (size <= room) inflater.push(new Uint8Array(), true);
    // Only this form notices a stream that ends within its last block.
    if (size <= room) inflateSync(packed, { out: new Uint8Array(size) });
  } catch {
    isWhole = false;
  }
  return size > room ? undefined : { data: joinBytes(chunks), isWhole };
}
