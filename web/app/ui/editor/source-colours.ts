// The page's colours, for a language that has a parser.
import { syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tagHighlighter, tags } from "@lezer/highlight";

const colours = tagHighlighter([
  { tag: tags.keyword, class: "token-keyword" },
  { tag: [tags.typeName, tags.namespace], class: "token-type" },
  { tag: [tags.function(tags.variableName), tags.function(tags.definition(tags.variableName))], class: "token-global" },
  { tag: [tags.number, tags.bool, tags.null], class: "token-number" },
  { tag: [tags.string, tags.character, tags.escape], class: "token-string" },
  { tag: tags.comment, class: "token-comment" },
  { tag: [tags.processingInstruction, tags.labelName], class: "token-label" },
]);

export const sourceColours: Extension = syntaxHighlighting(colours);
