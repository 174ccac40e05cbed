import type { Assignment } from "../../../classroom/assignment.ts";
import { mostFileBytes, tooLarge, writeDocument } from "../../../classroom/documents.ts";
import type { SavedFile } from "../../state/index.ts";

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

export function assignmentFile(assignment: Assignment): SavedFile {
  return { name: `${fileStem(assignment.title)}.assignment.json`, data: writeDocument(assignment) };
}
