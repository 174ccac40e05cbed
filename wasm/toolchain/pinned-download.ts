// Downloading a file whose hash is known, from the system's Debian mirror or else from its own address.
import { readFileSync } from "node:fs";
import { sha256 } from "./cache.ts";
import { hasDebianMirror } from "./debian.ts";
import { announce } from "./shell.ts";

export interface PinnedFile {
  /** What messages call it. */
  name: string;
  hash: string;
  /** Downloads it with apt, and returns its path. */
  fromDebian(): Promise<string>;
  url: string;
}

async function download({ name, fromDebian, url }: PinnedFile): Promise<Uint8Array> {
  try {
    if (hasDebianMirror) return readFileSync(await fromDebian());
  } catch {
    announce(`the Debian mirror has no ${name}, so trying ${url}`);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

export async function downloadPinned(file: PinnedFile): Promise<Uint8Array> {
  const data = await download(file);
  if (sha256(data) !== file.hash) throw new Error(`That is not ${file.name}'s archive: its SHA-256 differs.`);
  return data;
}
