// Opening what a teacher has collected: files, tables, saved mail, and a learning platform's zip of them all.
import { unzipSync } from "fflate";
import { PhasewalkError } from "phasewalk";
import PostalMime from "postal-mime";
import { decodeText, mostFileBytes, oneLine, readText, tooLarge } from "./documents.ts";
import { asOneDelivery, type Found, findInText } from "./find.ts";
import { spelt } from "./measures.ts";

const mostHandIns = 5000;
/** A zip of mail with zipped attachments is as deep as real files go. */
const mostLayers = 3;

export interface Delivery {
  name: string;
  data: string | Uint8Array;
}

/** What is left of the limits while one file is opened, however its parts nest. */
interface Room {
  bytes: number;
}

/** A path through hidden files, such as those that macOS adds to folders and archives. */
export function isHidden(path: string): boolean {
  return path.split(/[\\/]/).some((part) => part.startsWith(".") || /^(__MACOSX|Thumbs\.db|desktop\.ini)$/i.test(part));
}

function isZip(data: Delivery["data"]): data is Uint8Array {
  return typeof data !== "string" && data.subarray(0, 4).join() === "80,75,3,4";
}

async function openZip(name: string, data: Uint8Array, room: Room, layer: number): Promise<Found[]> {
  const entries = unzipSync(data, {
    filter({ name, originalSize }) {
      room.bytes -= Math.max(originalSize, 1024);
      if (room.bytes < 0) throw new PhasewalkError(tooLarge);
      return !name.endsWith("/") && !isHidden(name);
    },
  });
  // An office document is a zip of XML, which has each link as text and again as a target.
  if (/\.(xlsx|ods|docx|odt)$/i.test(name)) {
    const found = Object.values(entries).flatMap((part) => findInText(name, decodeText(part)));
    const damaged = findInText(name, decodeText(entries["xl/sharedStrings.xml"] ?? "")).filter(
      ({ problem }) => problem,
    );
    return [...asOneDelivery(found, name, "").filter(({ handIn }) => handIn), ...damaged];
  }
  const found: Found[] = [];
  for (const [path, part] of Object.entries(entries)) {
    found.push(...(await open({ name: `${name}/${path}`, data: part }, room, layer + 1)));
  }
  return found;
}

/**
 * The messages of an .eml or .mbox file. Text that merely has headers pasted above it lacks the MIME ones, and gives
 * none.
 */
function messagesIn(text: string): string[] {
  const messages = text.split(/^From \S+ .*\d:\d\d.*\r?\n/m).filter((message) => message.trim() !== "");
  const headers = messages[0]?.split(/\r?\n\r?\n/, 1)[0] ?? "";
  return /^[\w-]+:/.test(headers) && /^(MIME-Version|Content-Type|Message-ID):/im.test(headers) ? messages : [];
}

async function openMail(source: string, message: string, room: Room, layer: number): Promise<Found[]> {
  const { from, text, html, attachments } = await PostalMime.parse(message);
  const found = [text, html].flatMap((body) => findInText(source, body ?? ""));
  for (const { filename, content } of attachments) {
    const data = typeof content === "string" ? content : new Uint8Array(content);
    found.push(...(await open({ name: filename ?? "attachment", data }, room, layer + 1)));
  }
  return asOneDelivery(found, source, oneLine(from?.address ?? ""));
}

async function findIn({ name, data }: Delivery, room: Room, layer: number): Promise<Found[]> {
  if (data.length > mostFileBytes) throw new PhasewalkError(tooLarge);
  if (layer > mostLayers) throw new PhasewalkError(`It lies more than ${mostLayers} archives or mails deep.`);
  if (isZip(data)) return openZip(name, data, room, layer);
  const text = readText(data);
  const messages = messagesIn(text);
  if (messages.length === 0) return findInText(name, text);
  const found: Found[] = [];
  for (const [index, message] of messages.entries()) {
    found.push(...(await openMail(messages.length > 1 ? `${name}, mail ${index + 1}` : name, message, room, layer)));
  }
  return found;
}

async function open(delivery: Delivery, room: Room, layer: number): Promise<Found[]> {
  const name = oneLine(delivery.name);
  try {
    const found = await findIn({ ...delivery, name }, room, layer);
    if (found.length > mostHandIns)
      throw new PhasewalkError(`It has over ${spelt(mostHandIns)} hand-ins, which is the limit.`);
    return found.length > 0 ? found : asOneDelivery([], name, "");
  } catch (error) {
    const { message } = error as Error;
    return [
      {
        source: name,
        sender: "",
        problem: error instanceof PhasewalkError ? message : `It cannot be opened: ${message}.`,
      },
    ];
  }
}

/**
 * Finds the hand-ins in a file. It gives at least one entry, so that no file is skipped in silence, and never rejects.
 */
export function gather(delivery: Delivery): Promise<Found[]> {
  return open(delivery, { bytes: mostFileBytes }, 0);
}
