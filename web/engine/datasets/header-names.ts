// The names of the files that a source might ask the preprocessor for. Conditions are not evaluated.
//
//   #include "a.h"                  a.h
//   #if __has_include(<b.h>)        b.h
//   #include CONFIG                 c.h, given #define CONFIG "c.h" in any file, or -DCONFIG='"c.h"'
//
// No other string counts, since the files go into links: a program that opens "key.txt" must not publish it.

const comment = String.raw`/\*(?:[^*]|\*(?!/))*\*/`;
const gap = String.raw`(?:[^\S\r\n]|${comment})*`;
const keywords = "include_next|include|import|embed|define|if|elif";
const restOfLine = String.raw`(?:[^/"\r\n]+|".*?"|//.*|${comment}|.)*`;
const directive = new RegExp(String.raw`(?:^|\*/)[^\S\r\n]*(?:#|%:)${gap}(${keywords})\b(${restOfLine})`, "gm");
/** A name in quotation marks or angle brackets, a word, or what is skipped: a comment, or a test for a macro. */
const token = new RegExp(
  String.raw`${comment}|//.*|\bdefined[\s(]+\w+|("[^"]+"|<[^<>"&|]+>)|([\w.-]+(?:/[\w.-]+)*)`,
  "g",
);

export interface HeaderName {
  name: string;
  /** It is not looked for beside the file that asks for it. */
  isAngled: boolean;
}

function tokensOf(text: string): string[] {
  return [...text.matchAll(token)].flatMap(([, name, word]) => name ?? word ?? []);
}

export class HeaderNames {
  /** The tokens of all the definitions of each macro. */
  readonly #macros = new Map<string, string[]>();

  /** Takes `NAME=VALUE`, or what follows `#define`. */
  define(definition: string): void {
    const [name = "", ...value] = tokensOf(definition);
    this.#macros.set(name, [...(this.#macros.get(name) ?? []), ...value]);
  }

  /** Learns a file's macros. Returns the tokens of its directives that can name a file, to give to `namesIn`. */
  scan(source: string): string[] {
    const operands: string[] = [];
    for (const [, keyword, operand = ""] of source.replace(/\\[ \t]*\r?\n/g, "").matchAll(directive)) {
      if (keyword === "define") this.define(operand);
      else operands.push(...tokensOf(operand));
    }
    return operands;
  }

  /** What the tokens may stand for, by the macros that are known so far. */
  namesIn(operands: string[]): HeaderName[] {
    const tokens = new Set(operands);
    for (const word of tokens) for (const part of this.#macros.get(word) ?? []) tokens.add(part);
    // A bare name such as a.h counts too, since a macro can put it in quotation marks.
    return [...tokens]
      .filter((word) => /^["<]|\.\w/.test(word))
      .map((word) => ({ name: word.replace(/^["<]|[">]$/g, "").replaceAll("\\", "/"), isAngled: word[0] === "<" }));
  }
}
