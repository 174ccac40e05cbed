// Cuts IR or assembly into its functions and the rest, and gives each line a key that renumbering
// does not change.
//
//   %7 = load i32, ptr %3, !tbaa !9      has the key      · = load i32, ptr ·, !tbaa <what !9 holds>
export type DiffLanguage = "ir" | "asm";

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
  lines: Line[];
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
    opens: /^\s*\.type\s+(.+),@function/,
    closes: /^\s*(?:end_function|\.size\s)/,
    unstable: /"(?:[^"\\]|\\.)*"|\s*#.*|\.L(?:BB|CPI|JTI|tmp|func_begin|func_end)[\d_]+/g,
    rest: "Data and directives",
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

/** The line, from 1, on which each function starts. */
export function functionStarts(whole: string, language: DiffLanguage): Map<string, number> {
  const starts = new Map<string, number>();
  for (const [index, text] of whole.split("\n").entries()) {
    const title = syntax[language].opens.exec(text)?.[1];
    if (title) starts.set(title, index + 1);
  }
  return starts;
}

export function cutIntoParts(whole: string, language: DiffLanguage, intern: Interner): Part[] {
  const { opens, closes, unstable, rest } = syntax[language];
  const texts = whole.split("\n");
  const entryNames = language === "ir" ? nameTableEntries(texts, intern) : new Map<string, string>();

  function readLine(text: string, number: number): Line {
    const numbered: string[] = [];
    const key = text.replace(unstable, (token) => {
      if (token.startsWith('"')) return token;
      if (language === "ir" && /^[!#]/.test(token)) return entryNames.get(token) ?? token.charAt(0);
      if (/^[\s#]/.test(token)) return "";
      numbered.push(token.replace("%", ""));
      return "·";
    });
    return { text, number, key, numbered };
  }

  const functions: Part[] = [];
  const others: Part = { title: rest, isFunction: false, lines: [] };
  const tables: Part = { title: "Attributes and metadata", isFunction: false, lines: [] };
  let open: Part | undefined;
  for (const [index, text] of texts.entries()) {
    const title = opens.exec(text.startsWith("; Function Attrs:") ? (texts[index + 1] ?? "") : text)?.[1];
    if (title && title !== open?.title) {
      open = { title, isFunction: true, lines: [] };
      functions.push(open);
    }
    const line = readLine(text, index + 1);
    if (open) open.lines.push(line);
    // An entry's own name stands for all that it holds.
    else if (tableEntry.test(text)) tables.lines.push({ ...line, key: line.key.replace(/ = .*/, "") });
    else if (text !== "") others.lines.push(line);
    if (closes.test(text)) open = undefined;
  }
  // Their order means nothing.
  tables.lines.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)));
  return [...functions, others, tables].filter(({ lines }) => lines.length > 0);
}
