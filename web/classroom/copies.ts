// Counting a hand-in once, however often it reached the teacher: in a link and again in a table, or in two
// downloads of one form.
import { addressIn } from "./documents.ts";
import type { Found } from "./find.ts";

/**
 * A key that is equal for copies. An entry with no hand-in is known by its problem and its sender, or else its place.
 */
function contentOf({ handIn, problem, sender, source }: Found): string {
  return JSON.stringify(handIn ?? [problem, addressIn(sender) ?? (sender || source)]);
}

const placeInFile = /, (line|row|mail) \d+$/;
/** What a browser adds to the name of a second download. */
const copyNumber = / ?\(\d+\)(?=\.[^/\\]*$)/;

const fileOf = ({ source }: Found): string => source.replace(placeInFile, "").replace(copyNumber, "");

/**
 * Equal content is not enough to be a copy: two students may have the same name and steps, or one may send in another's
 * link.
 */
function mayHaveOneSender(a: Found, b: Found): boolean {
  const [first, second] = [addressIn(a.sender), addressIn(b.sender)];
  return !first || !second || first === second;
}

/**
 * Whether two equal entries of one table or archive are from one student. Each row or file counts as a different
 * student unless it shows otherwise.
 */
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

/**
 * Groups files that were given together into deliveries. Each table or archive is one. The remaining files, one for
 * each student, together make another.
 */
export function asDeliveries<File extends { found: Found[] }>(files: File[]): [File, ...File[]][] {
  const isCollection = ({ found }: File): boolean => found.length > 1 || /, row \d+$/.test(found[0]?.source ?? "");
  const [single, ...singles] = files.filter((file) => !isCollection(file));
  const collections = files.filter(isCollection).map((file): [File] => [file]);
  return single ? [[single, ...singles], ...collections] : collections;
}

/**
 * Groups the copies of each hand-in. `deliveries` holds the entries of each delivery, oldest first. Each group starts
 * with the latest copy that names its sender.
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
