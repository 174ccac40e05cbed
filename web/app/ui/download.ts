/** Saves `data` as a file of the user's. */
export function saveFile(name: string, data: string | Uint8Array | Blob, type = "application/octet-stream"): void {
  const href = URL.createObjectURL(new Blob([data as BlobPart], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A program's name without its ending, to name the files made from it. */
export function stemOf(name: string): string {
  return name.replace(/\.\w+$/, "") || "program";
}
