// Colours for IR and assembly in an editor. Only the lines in sight are looked at.
import type { Extension } from "@codemirror/state";
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { type Language, lexers } from "./grammar.ts";

export type { Language };

export function highlight(language: Language): Extension {
  if (language === "text") return [];
  const { pattern, classOf } = lexers[language];
  const matcher = new MatchDecorator({
    regexp: new RegExp(pattern),
    decoration(match) {
      const kind = classOf(match);
      return kind ? Decoration.mark({ class: kind }) : null;
    },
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
