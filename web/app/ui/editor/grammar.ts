// The kinds of token in IR, machine IR and assembly. Each line stands alone.
export type Language = "ir" | "asm" | "mir" | "text";

/**
 * A comment in any target's assembly. Its mark is #, @ or //, and LLVM puts that first on the line or between spaces.
 * So the # of Arm's `#4` and the @ of `puts@PLT` begin none.
 */
export const assemblyComment = /(?<=^\s*)(?:[#@]|\/\/).*|(?<=\s)(?:[#@]|\/\/)(?!\S).*/;

/** Earlier kinds win. The kind `plain` keeps later ones from matching inside it. */
const grammars: Record<Exclude<Language, "text">, Record<string, RegExp>> = {
  ir: {
    label: /^(?:[\w.$-]+|"[^"]*"):/,
    comment: /;.*|[!#][\w.]+|\balign \d+/,
    global: /@(?:[\w.$-]+|"[^"]*")/,
    plain: /%(?:[\w.$-]+|"[^"]*")/,
    string: /c?"[^"]*"/,
    type: /\b(?:i\d+|ptr|void|half|bfloat|float|double|fp128|x86_fp80|label|metadata|token)\b/,
    keyword: /(?<=^\s*|^\s+%\S+ = |tail )[a-z_]+\b/,
    number: /-?\b(?:0x[\dA-F]+|\d+(?:\.\d+)?(?:e[+-]\d+)?|true|false|null|undef|poison|zeroinitializer)\b/,
  },
  asm: {
    string: /"(?:[^"\\]|\\.)*"/,
    comment: assemblyComment,
    label: /^[\w.$]+:|\.L[\w.$]+/,
    global: /(?<=^\s+)\.\w+/,
    keyword: /(?<=^\s+)[a-z][\w.]*/,
    type: /%\w+|\b(?:[if](?:32|64)|(?:[abdhqrstvwx]|f[ast])\d\d?|[wx]zr|zero|sp|lr|pc|ra)\b/,
    number: /[$#]?-?\b(?:0x[\da-f.p+-]+|\d+)\b/,
  },
  mir: {
    label: /^\s*bb\.\d+[\w.]*|%bb\.\d+/,
    comment: /^#.*|;.*|::.*|^\s*(?:successors|liveins):.*|\b(?:implicit(?:-def)?|killed|dead|renamable|undef)\b/,
    global: /[@&][\w.$]+|%stack\.[\w.]+/,
    type: /\$\w+/,
    plain: /%[\w.:-]+/,
    keyword: /\b(?:t2?)?[A-Z][A-Z\d_]+\w*/,
    number: /-?\b\d+\b/,
  },
};

export interface Lexer {
  pattern: RegExp;
  /** The class of a match, unless it is plain. */
  classOf(match: RegExpMatchArray): string | undefined;
}

function lexerFor(grammar: Record<string, RegExp>): Lexer {
  const kinds = Object.entries(grammar);
  const classes = kinds.map(([kind]) => (kind === "plain" ? undefined : `token-${kind}`));
  return {
    pattern: new RegExp(kinds.map(([, pattern]) => `(${pattern.source})`).join("|"), "g"),
    classOf: (match) => classes[match.findIndex((text, group) => group > 0 && text !== undefined) - 1],
  };
}

export const lexers = { ir: lexerFor(grammars.ir), asm: lexerFor(grammars.asm), mir: lexerFor(grammars.mir) };
