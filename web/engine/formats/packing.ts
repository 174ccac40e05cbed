// Data as text that can stand in a URL: deflated, then in Base64's URL alphabet.
import { deflateSync, Inflate, strFromU8, strToU8 } from "fflate";
import { joinBytes } from "../base/bytes.ts";

function toText(deflated: Uint8Array): string {
  return btoa(strFromU8(deflated, true)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export function pack(data: string | Uint8Array): string {
  return toText(deflateSync(typeof data === "string" ? strToU8(data) : data, { level: 9 }));
}

/** For megabytes, over which `pack` would hold up its thread. */
export async function packInBackground(data: string | Uint8Array): Promise<string> {
  const stream = new Blob([data.slice()]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  return toText(new Uint8Array(await new Response(stream).arrayBuffer()));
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
    const piece = 16_384;
    const most = packed.subarray(0, -1);
    for (let at = 0; at < most.length && size <= room; at += piece) inflater.push(most.subarray(at, at + piece));
    // The inflater notices a missing end only if the final piece is not empty.
    if (size <= room) inflater.push(packed.subarray(-1), true);
  } catch {
    isWhole = false;
  }
  return size > room ? undefined : { data: joinBytes(chunks), isWhole };
}
