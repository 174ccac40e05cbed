import { mostFileBytes, tooLarge } from "../../classroom/documents.ts";

export async function bytesOf(file: File): Promise<Uint8Array> {
  if (file.size > mostFileBytes) throw new Error(tooLarge);
  return new Uint8Array(await file.arrayBuffer());
}

/** A title or a student's name, as the start of a file's name. */
export function fileStem(text: string): string {
  return (
    text
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 60) || "untitled"
  );
}
