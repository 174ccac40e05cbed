// Colours for IR and assembly. Each line stands alone, so only those in sight are looked at.
import type { Extension } from "@codemirror/state";
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

export type Language = "ir" | "asm" | "text";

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
    comment: /#.*/,
    label: /^[\w.$]+:|\.L[\w.$]+/,
    global: /(?<=^\s+)\.\w+/,
    keyword: /(?<=^\s+)[a-z][\w.]*/,
    type: /%\w+|\b[if](?:32|64)\b/,
    number: /\$?-?\b(?:0x[\da-f.p+-]+|\d+)\b/,
  },
};

export function highlight(language: Language): Extension {
  if (language === "text") return [];
  const kinds = Object.entries(grammars[language]);
  const marks = kinds.map(([kind]) => (kind === "plain" ? null : Decoration.mark({ class: `token-${kind}` })));
  const matcher = new MatchDecorator({
    regexp: new RegExp(kinds.map(([, pattern]) => `(${pattern.source})`).join("|"), "g"),
    decoration: (match) => marks[match.findIndex((text, group) => group > 0 && text !== undefined) - 1] ?? null,
  });
  return ViewPlugin.define(
    (view) => ({
      marks: matcher.createDeco(view),
      update(update: ViewUpdate) {
        if (update.docChanged || update.viewportChanged) this.marks = matcher.createDeco(update.view);
      },
    }),
    { decorations: (plugin) => plugin.marks },
  );
}
