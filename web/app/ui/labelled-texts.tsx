import type { JSX } from "preact";

/** Labels with their texts, in a fixed-width font. A row without a text is left out. */
export function LabelledTexts({
  rows,
  class: className,
}: {
  rows: (string | null | undefined)[][];
  class: string;
}): JSX.Element {
  return (
    <dl class={className}>
      {rows.map(
        ([label, text]) =>
          text && (
            <div key={label}>
              <dt>{label}</dt>
              <dd class="mono">{text}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
