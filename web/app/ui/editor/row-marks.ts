// What a code view draws on and beside its lines.
import type { Extension, Range } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, WidgetType } from "@codemirror/view";

export interface RowMark {
  /** From 1. */
  line: number;
  /** `lit` is what the user points at, and `near` what has to do with that. */
  tone?: "bad" | "warning" | "lit" | "near" | undefined;
  /** A few words after the line's end. */
  after?: string | undefined;
  /** A sentence under the line. */
  below?: { text: string; tone: "good" | "warning" } | undefined;
}

function element(tag: string, className: string, text: string): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

class TextWidget extends WidgetType {
  readonly parts: [tag: string, className: string, text: string];

  constructor(...parts: TextWidget["parts"]) {
    super();
    this.parts = parts;
  }

  override eq(other: TextWidget): boolean {
    return other.parts.every((part, index) => part === this.parts[index]);
  }

  override toDOM(): HTMLElement {
    return element(...this.parts);
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

export function drawMarks(marks: RowMark[]): Extension {
  return EditorView.decorations.compute([], ({ doc }) => {
    const ranges: Range<Decoration>[] = [];
    for (const { line, tone, after, below } of marks.filter((mark) => mark.line >= 1 && mark.line <= doc.lines)) {
      const { from, to } = doc.line(line);
      if (tone) ranges.push(Decoration.line({ class: `marked-${tone}` }).range(from));
      if (after)
        ranges.push(Decoration.widget({ widget: new TextWidget("span", "row-after", after), side: 1 }).range(to));
      if (!below) continue;
      const widget = new TextWidget("div", `row-below ${below.tone}`, below.text);
      ranges.push(Decoration.widget({ widget, side: 2, block: true }).range(to));
    }
    return Decoration.set(ranges, true);
  });
}

class MarginText extends GutterMarker {
  readonly text: string;

  constructor(text: string) {
    super();
    this.text = text;
  }

  override eq(other: MarginText): boolean {
    return other.text === this.text;
  }

  override toDOM(): HTMLElement {
    return element("span", "", this.text);
  }
}

/** A second margin, with a text for some of the lines. */
export function drawMargin(texts: Map<number, string>): Extension {
  return gutter({
    class: "row-margin",
    lineMarker(view, { from }) {
      const text = texts.get(view.state.doc.lineAt(from).number);
      return text === undefined ? null : new MarginText(text);
    },
  });
}
