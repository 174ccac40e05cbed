// Counting a hand-in once, however often it reached the teacher: in a link and again in a table, or in two
// downloads of one form.
import { addressIn } from "./documents.ts";
import type { Found } from "./find.ts";

/** Equal for copies. What is not a hand-in has only its sender, or else its place, to be known by. */
function contentOf({ handIn, problem, sender, source }: Found): string {
  return JSON.stringify(handIn ?? [problem, addressIn(sender) ?? (sender || source)]);
}

const placeInFile = /, (line|row|mail) \d+$/;
/** What a browser adds to the name of a second download. */
const copyNumber = / ?\(\d+\)(?=\.[^/\\]*$)/;

const fileOf = ({ source }: Found): string => source.replace(placeInFile, "").replace(copyNumber, "");

/** Two students may have one name and the same steps, and one may send in another's link. */
function mayHaveOneSender(a: Found, b: Found): boolean {
  const [first, second] = [addressIn(a.sender), addressIn(b.sender)];
  return !first || !second || first === second;
}

/** Inside one table or archive, each row or file is a student's own unless it shows otherwise. */
function isRepeat(a: Found, b: Found): boolean {
  const address = addressIn(a.sender);
  return address ? address === addressIn(b.sender) : a.sender === b.sender && fileOf(a) === fileOf(b);
}

/** An earlier download of a class list has a blank row for each student who had yet to hand in. */
function isFilledBy(blank: Found, other: Found): boolean {
  const address = addressIn(blank.sender);
  if (address) return address === addressIn(other.sender);
  const cells = other.sender.split(" | ");
  return blank.sender.split(" | ").every((cell) => cells.includes(cell));
}

/** Of files that are given together, each table or archive is a delivery. The rest are one, with a file for each student. */
export function asDeliveries<File extends { found: Found[] }>(files: File[]): [File, ...File[]][] {
  const isCollection = ({ found }: File): boolean => found.length > 1 || /, row \d+$/.test(found[0]?.source ?? "");
  const [single, ...singles] = files.filter((file) => !isCollection(file));
  const collections = files.filter(isCollection).map((file): [File] => [file]);
  return single ? [[single, ...singles], ...collections] : collections;
}

/**
 * Each list is what one delivery held, oldest first. Each group of the result is one hand-in's copies, led
 * by the latest that tells its sender.
 */
export function groupCopies<Entry extends Found>(deliveries: Entry[][]): [Entry, ...Entry[]][] {
  const groups: [Entry, ...Entry[]][] = [];
  const byContent = new Map<string, typeof groups>();
  for (const delivery of deliveries) {
    const isFilledElsewhere = (blank: Found): boolean =>
      deliveries.some((other) => other !== delivery && other.some((entry) => entry.handIn && isFilledBy(blank, entry)));
    const ownCopy = new Map<Entry[], Entry>();
    for (const entry of delivery) {
      if (entry.isBlankRow && isFilledElsewhere(entry)) continue;
      const alike = byContent.get(contentOf(entry)) ?? [];
      const group = alike.find((copies) => {
        const own = ownCopy.get(copies);
        return own ? isRepeat(own, entry) : copies.every((copy) => mayHaveOneSender(copy, entry));
      });
      const joined = group ?? [entry];
      ownCopy.set(joined, entry);
      if (!group) {
        groups.push(joined);
        byContent.set(contentOf(entry), [...alike, joined]);
      } else if (entry.sender || !group[0].sender) group.unshift(entry);
      else group.push(entry);
    }
  }
  return groups;
}

export function withoutCopies<Entry extends Found>(deliveries: Entry[][]): Entry[] {
  return groupCopies(deliveries).map(([first]) => first);
}
