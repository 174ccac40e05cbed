// An observation as text to read, and as a file.
import type { ObservationInfo, Value } from "phasewalk";

/** Of bytes and of lists, this many are shown. The file has them all. */
const mostShown = { bytes: 32_768, numbers: 20_000 };

function toJson(value: Value): string {
  return JSON.stringify(value, (_key, part) => (ArrayBuffer.isView(part) ? Array.from(part as Float64Array) : part));
}

function hexDump(bytes: Uint8Array): string {
  return Array.from({ length: Math.ceil(bytes.length / 16) }, (_, row) => {
    const own = [...bytes.subarray(16 * row, 16 * row + 16)];
    const digits = own.map((byte) => byte.toString(16).padStart(2, "0")).join(" ");
    const letters = String.fromCharCode(...own).replace(/[^ -~]/g, ".");
    return `${(16 * row).toString(16).padStart(6, "0")}  ${digits.padEnd(47)}  ${letters}`;
  }).join("\n");
}

function holdsJson({ space }: ObservationInfo): boolean {
  return space.kind === "Sequence" && space.opaqueDataFormat?.startsWith("json://") === true;
}

/** `omitted` counts the bytes or rows that the text leaves out. */
export function previewOf(info: ObservationInfo, value: Value): { text: string; omitted?: number } {
  if (typeof value !== "object") {
    // Only a line break is put in, between the objects of a list, which is far quicker than parsing.
    return { text: holdsJson(info) ? String(value).replaceAll('},{"', '},\n{"') : String(value) };
  }
  if (value instanceof Uint8Array) {
    return { text: hexDump(value.subarray(0, mostShown.bytes)), omitted: Math.max(0, value.length - mostShown.bytes) };
  }
  if (Array.isArray(value)) {
    const width = ArrayBuffer.isView(value[0]) ? value[0].length : 1;
    const rows = value.slice(0, Math.ceil(mostShown.numbers / width));
    return { text: rows.map(toJson).join("\n"), omitted: value.length - rows.length };
  }
  return {
    text: Object.entries(value)
      .map(([key, member]) => `${key}: ${toJson(member)}`)
      .join("\n"),
  };
}

export function fileOf(info: ObservationInfo, value: Value): { ending: string; data: string | Uint8Array } {
  if (value instanceof Uint8Array) return { ending: "bin", data: value };
  if (typeof value === "string") return { ending: holdsJson(info) ? "json" : "txt", data: value };
  return { ending: "json", data: toJson(value) };
}
