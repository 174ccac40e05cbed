// One line of a diff: highlighted, and with the words that differ from its other version marked.
import type { ComponentChildren, JSX } from "preact";
import { lexers } from "../ui/editor/grammar.ts";
import type { DiffLanguage } from "./parts.ts";

/** The stretch of `text` between the words that it starts and ends with as `other` does. */
function differingStretch(text: string, other: string): [from: number, to: number] {
  const [own = [], others = []] = [text, other].map((line) => line.match(/[%!#@]?[\w.$-]+|./g) ?? []) as string[][];
  const most = Math.min(own.length, others.length);
  const stretchUnder = (plain: (word?: string) => string | undefined): [number, number] | undefined => {
    let [head, tail] = [0, 0];
    while (head < most && plain(own[head]) === plain(others[head])) head++;
    while (head + tail < most && plain(own.at(-1 - tail)) === plain(others.at(-1 - tail))) tail++;
    if (head === own.length && head === others.length) return undefined;
    return [own.slice(0, head).join("").length, own.slice(0, own.length - tail).join("").length];
  };
  // Numbers count only where nothing else differs.
  return stretchUnder((word) => word?.replace(/^([%!#])\d+$/, "$1")) ?? stretchUnder((word) => word) ?? [0, 0];
}

interface CodeLineProps {
  text: string;
  other: string | undefined;
  language: DiffLanguage;
}

export function CodeLine({ text: raw, other, language }: CodeLineProps): JSX.Element {
  // LLVM pads comments out to a far column, which would wrap.
  const tidy = (line: string): string => line.replace(/(?<=\S) {4,}(?=(?:[;#@]|\/\/) [^"]*$)/, "  ");
  const text = tidy(raw);
  const { pattern, classOf } = lexers[language];
  const tokens = [...text.matchAll(pattern)].filter(classOf);
  const colour = (from: number, to: number): ComponentChildren[] => {
    const pieces: ComponentChildren[] = [];
    let at = from;
    for (const token of tokens) {
      const [start, end] = [Math.max(token.index, from), Math.min(token.index + token[0].length, to)];
      if (start >= end) continue;
      pieces.push(text.slice(at, start), <span class={classOf(token)}>{text.slice(start, end)}</span>);
      at = end;
    }
    return [...pieces, text.slice(at, to)];
  };
  const [from, to] = other === undefined ? [0, 0] : differingStretch(text, tidy(other));
  return (
    <code>
      {colour(0, from)}
      {from < to && <mark>{colour(from, to)}</mark>}
      {colour(to, text.length)}
    </code>
  );
}
