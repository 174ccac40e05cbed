// Cuts IR or assembly into its functions and the rest, and gives each line a key that renumbering
// does not change.
//
//   %7 = load i32, ptr %3, !tbaa !9      has the key      · = load i32, ptr ·, !tbaa <what !9 holds>
import { assemblyComment } from "../ui/editor/grammar.ts";

export type DiffLanguage = "ir" | "asm" | "mir";

export interface Line {
  text: string;
  /** Its place in the whole text, from 1. */
  number: number;
  key: string;
  /** The numbered values and labels that the key leaves out, in order. */
  numbered: string[];
}

export interface Part {
  title: string;
  isFunction: boolean;
  /** Reading lines is most of a diff's work, so it waits until the part's turn. */
  readLines(): Line[];
}

/** Gives equal texts the same short name. Both sides of a diff share one. */
export type Interner = (text: string) => string;

export function makeInterner(): Interner {
  const names = new Map<string, string>();
  return (text) => {
    if (!names.has(text)) names.set(text, `<${names.size}>`);
    return names.get(text) as string;
  };
}

const syntax = {
  ir: {
    opens: /^define [^@]*@("[^"]*"|[^(]+)\(/,
    closes: /^\}/,
    /** Strings come first, so that nothing matches inside them. */
    unstable: /"[^"]*"|\s+; preds = .*|%\d+\b|^\d+(?=:)|[!#]\d+\b/g,
    rest: "Globals and declarations",
  },
  asm: {
    opens: /^\s*\.type\s+(.+),[@%]function/,
    closes: /^\s*(?:end_function|\.size\s)/,
    unstable: new RegExp(
      [
        /"(?:[^"\\]|\\.)*"/.source,
        `\\s*(?:${assemblyComment.source})`,
        /\.L(?:BB|CPI|JTI|PC|tmp|func_begin|func_end|pcrel_hi)[\d_]+/.source,
      ].join("|"),
      "g",
    ),
    rest: "Data and directives",
  },
  // One function, which is still IR on the earlier side of instruction selection. Its numbers never shift.
  mir: {
    opens: /^(?:# Machine code for function |define [^@]*@"?)([^"(]+)/,
    closes: /^\}/,
    unstable: /"[^"]*"/g,
    rest: "The rest",
  },
};

const tableEntry = /^(?:attributes )?([!#]\d+) = (.*)/;
const reference = /"[^"]*"|!\d+\b/g;
/** Metadata may be cyclic, so nodes count as equal if they are so to this depth. */
const metadataDepth = 4;

/** A name for what each `#3` and `!9` stands for. */
function nameTableEntries(texts: string[], intern: Interner): Map<string, string> {
  const entries = texts.map((text) => tableEntry.exec(text)).filter((match) => match !== null);
  let names = new Map<string, string>();
  for (let depth = 0; depth < metadataDepth; depth++) {
    const known = names;
    const resolve = (token: string): string => (token.startsWith('"') ? token : (known.get(token) ?? "!"));
    names = new Map(entries.map(([, id = "", body = ""]) => [id, intern(body.replace(reference, resolve))]));
  }
  return names;
}

/** The name of the function that this line opens. In assembly an alias is declared as a function, but has no body. */
function titleAt(texts: string[], index: number, language: DiffLanguage): string | undefined {
  const title = syntax[language].opens.exec(texts[index] ?? "")?.[1];
  if (!title) return undefined;
  return texts.slice(index + 1, index + 3).some((text) => text.startsWith(`.set ${title},`)) ? undefined : title;
}

/** The line, from 1, on which each function starts. */
export function functionStarts(whole: string, language: DiffLanguage): Map<string, number> {
  const starts = new Map<string, number>();
  const texts = whole.split("\n");
  for (const index of texts.keys()) {
    const title = titleAt(texts, index, language);
    if (title) starts.set(title, index + 1);
  }
  return starts;
}

export function cutIntoParts(whole: string, language: DiffLanguage, intern: Interner): Part[] {
  const { closes, unstable, rest } = syntax[language];
  const texts = whole.split("\n");
  const entryNames = language === "ir" ? nameTableEntries(texts, intern) : new Map<string, string>();

  function readLine(text: string, number: number): Line {
    const numbered: string[] = [];
    const key = text.replace(unstable, (token) => {
      if (token.startsWith('"')) return token;
      if (language === "ir" && /^[!#]/.test(token)) return entryNames.get(token) ?? token.charAt(0);
      if (/^[\s#@/]/.test(token)) return "";
      numbered.push(token.replace("%", ""));
      return "·";
    });
    return { text, number, key, numbered };
  }

  const functions: { title: string; places: number[] }[] = [];
  const others: number[] = [];
  const tables: number[] = [];
  let open: (typeof functions)[number] | undefined;
  for (let index = 0; index < texts.length; index++) {
    const text = texts[index] as string;
    const title = titleAt(texts, text.startsWith("; Function Attrs:") ? index + 1 : index, language);
    if (title && title !== open?.title) {
      open = { title, places: [] };
      functions.push(open);
    }
    if (open) open.places.push(index);
    else if (text !== "") (tableEntry.test(text) ? tables : others).push(index);
    if (closes.test(text)) open = undefined;
  }

  const read = (places: number[]): Line[] => places.map((index) => readLine(texts[index] as string, index + 1));
  // An entry's own name stands for all that it holds, and their order means nothing.
  const readTables = (): Line[] =>
    read(tables)
      .map((line) => ({ ...line, key: line.key.replace(/ = .*/, "") }))
      .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)));
  return [
    ...functions.map(({ title, places }) => ({ title, isFunction: true, readLines: () => read(places) })),
    { title: rest, isFunction: false, readLines: () => read(others) },
    { title: "Attributes and metadata", isFunction: false, readLines: readTables },
  ];
}
