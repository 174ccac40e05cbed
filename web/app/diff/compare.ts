// The difference between two texts of IR or assembly, function by function and line by line.
import { diff } from "@codemirror/merge";
import { cutIntoParts, type DiffLanguage, type Line, makeInterner, type Part } from "./parts.ts";

export interface Side {
  texts: string[];
  numbers: number[];
}

export interface PartDiff {
  title: string;
  isFunction: boolean;
  before: Side;
  after: Side;
  /** For each row, an index into each side or -1. */
  left: number[];
  right: number[];
  /** For each row: `=` the same, `~` two versions of one line, `!` unrelated. */
  kinds: string;
  removed: number;
  added: number;
}

export interface Comparison {
  /** Only those that changed. */
  parts: PartDiff[];
  unchangedFunctions: number;
}

type Pair = [before: number, after: number];

/** After this the diff is still right, but no longer the shortest. */
const patienceMilliseconds = 2000;
const rowsOnScreen = 40;
/** A part's title, and unchanged lines that are shown. */
const rowsAroundChanges = 6;
const firstSurrogate = 0xd800;

/** The pairs of a longest common subsequence. Each key becomes a character, for a diff of strings. */
function align(before: string[], after: string[], deadline: number): Pair[] {
  const inBefore = new Set(before);
  const codes = new Map(after.filter((key) => inBefore.has(key)).map((key, index) => [key, index % firstSurrogate]));
  // Keys that one side lacks cannot match, and leaving them out is much of the speed.
  const shared = (keys: string[]): number[] => [...keys.keys()].filter((index) => codes.has(keys[index] as string));
  const spell = (keys: string[], places: number[]): string =>
    places.map((place) => String.fromCharCode(codes.get(keys[place] as string) as number)).join("");
  const [placesA, placesB] = [shared(before), shared(after)];
  const changes = diff(spell(before, placesA), spell(after, placesB), { timeout: Math.max(1, deadline - Date.now()) });

  const pairs: Pair[] = [];
  let [a, b] = [0, 0];
  for (const { fromA, toA, toB } of [...changes, { fromA: placesA.length, toA: 0, toB: 0 }]) {
    while (a < fromA) pairs.push([placesA[a++] as number, placesB[b++] as number]);
    [a, b] = [toA, toB];
  }
  return pairs.filter(([left, right]) => before[left] === after[right]);
}

/** Keeps the pairs whose numbered values are the same values, whatever their numbers. */
function keepConsistent(pairs: Pair[], before: Line[], after: Line[]): Pair[] {
  const forth = new Map<string, string>();
  const back = new Map<string, string>();
  const bind = (old: string, next = ""): boolean => {
    if (!forth.has(old) && !back.has(next)) {
      forth.set(old, next);
      back.set(next, old);
    }
    return forth.get(old) === next;
  };
  for (const [left, right] of pairs) {
    const { key, numbered } = before[left] as Line;
    if (/^\s*·(?: =|:)/.test(key)) bind(numbered[0] as string, after[right]?.numbered[0]);
  }
  return pairs.filter(([left, right]) =>
    before[left]?.numbered.every((old, at) => bind(old, after[right]?.numbered[at])),
  );
}

/** What two versions of a line have in common: the name that it defines, or else its first word. */
function headOf({ key }: Line): string {
  return /^\s*(?:· = )?\S*/.exec(key)?.[0] ?? "";
}

function compareLines(before: Line[], after: Line[], deadline: number): Omit<PartDiff, "title" | "isFunction"> {
  const left: number[] = [];
  const right: number[] = [];
  let kinds = "";
  let [a, b] = [0, 0];
  /** Adds the unrelated lines that come before a pair. */
  const catchUp = ([toA, toB]: Pair): void => {
    while (a < toA || b < toB) {
      left.push(a < toA ? a++ : -1);
      right.push(b < toB ? b++ : -1);
      kinds += "!";
    }
  };
  const take = (kind: string): void => {
    left.push(a++);
    right.push(b++);
    kinds += kind;
  };
  const takeChanged = ([toA, toB]: Pair): void => {
    const [fromA, fromB] = [a, b];
    if (a < toA && b < toB) {
      for (const pair of align(before.slice(a, toA).map(headOf), after.slice(b, toB).map(headOf), deadline)) {
        catchUp([fromA + pair[0], fromB + pair[1]]);
        take("~");
      }
    }
    catchUp([toA, toB]);
  };

  const keysOf = (lines: Line[]): string[] => lines.map(({ key }) => key);
  const same = keepConsistent(align(keysOf(before), keysOf(after), deadline), before, after);
  for (const pair of same) {
    takeChanged(pair);
    take("=");
  }
  takeChanged([before.length, after.length]);

  const sideOf = (lines: Line[]): Side => ({
    texts: lines.map(({ text }) => text),
    numbers: lines.map(({ number }) => number),
  });
  const [removed, added] = [before.length - same.length, after.length - same.length];
  return { before: sideOf(before), after: sideOf(after), left, right, kinds, removed, added };
}

/** What a function is called once its name is stripped, in IR and in assembly. */
const unnamed = /^(\d+|(\.L)?__unnamed_\d+)$/;

/** Stripping renames functions and keeps their order. Each is then compared with itself, under both names. */
function pairRenamed(old: Map<string, Part>, next: Map<string, Part>): [Map<string, Part>, Map<string, Part>] {
  const gone = [...old.keys()].filter((title) => !next.has(title));
  const fresh = [...next.keys()].filter((title) => !old.has(title));
  const areStripped = [gone, fresh].some((titles) => titles.every((title) => unnamed.test(title)));
  if (gone.length !== fresh.length || !areStripped) return [old, next];
  const retitle = (parts: Map<string, Part>, own: string[]): Map<string, Part> => {
    const titles = new Map(own.map((title, index) => [title, `${gone[index]} → ${fresh[index]}`]));
    const retitled = [...parts.values()].map((part) => ({ ...part, title: titles.get(part.title) ?? part.title }));
    return new Map(retitled.map((part) => [part.title, part]));
  };
  return [retitle(old, gone), retitle(next, fresh)];
}

/** `onStart` gets the first changed parts as soon as they fill a screen. The result starts with the same ones. */
export function compareCode(
  before: string,
  after: string,
  language: DiffLanguage,
  onStart?: (parts: PartDiff[]) => void,
): Comparison {
  const deadline = Date.now() + patienceMilliseconds;
  const intern = makeInterner();
  const byTitle = (text: string) => new Map(cutIntoParts(text, language, intern).map((part) => [part.title, part]));
  const [old, next] = pairRenamed(byTitle(before), byTitle(after));
  const all = [...new Map([...next, ...old]).values()].sort((a, b) => Number(b.isFunction) - Number(a.isFunction));
  const parts: PartDiff[] = [];
  let unchangedFunctions = 0;
  let rowsToFill = rowsOnScreen;
  for (const { title, isFunction } of all) {
    const lines = compareLines(old.get(title)?.readLines() ?? [], next.get(title)?.readLines() ?? [], deadline);
    if (lines.removed + lines.added === 0) {
      unchangedFunctions += Number(isFunction);
      continue;
    }
    parts.push({ title, isFunction, ...lines });
    if (rowsToFill <= 0) continue;
    rowsToFill -= Math.max(lines.removed, lines.added) + Math.min(lines.kinds.length, rowsAroundChanges);
    if (rowsToFill <= 0) onStart?.([...parts]);
  }
  return { parts, unchangedFunctions };
}
