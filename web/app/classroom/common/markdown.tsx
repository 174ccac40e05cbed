// Markdown that anybody may have written. micromark keeps its HTML as text, and empties links that would run code.
import { micromark } from "micromark";
import { gfmTable, gfmTableHtml } from "micromark-extension-gfm-table";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { changeSetting } from "../../state/index.ts";

const options = {
  extensions: [gfmTable(), { disable: { null: ["labelStartImage", "htmlFlow", "htmlText"] } }],
  htmlExtensions: [gfmTableHtml()],
};

/** A link such as `#view=flow` opens that view and keeps the work. */
function onClick(event: MouseEvent): void {
  const href = (event.target as Element).closest("a")?.getAttribute("href");
  if (!href?.startsWith("#view=")) return;
  event.preventDefault();
  for (const [key, value] of new URLSearchParams(href.slice(1))) changeSetting(key, value);
  document.getElementById("view")?.scrollIntoView({ block: "nearest" });
}

function render(text: string): string {
  return micromark(text, options).replace(/<a (?!href="#view=)/g, '<a target="_blank" rel="noreferrer" ');
}

export function Markdown({ text }: { text: string }): JSX.Element {
  const html = useMemo(() => render(text), [text]);
  // biome-ignore lint/a11y: The clicks come from the links inside, which the keyboard reaches.
  return <div class="markdown" onClick={onClick} dangerouslySetInnerHTML={{ __html: html }} />;
}
