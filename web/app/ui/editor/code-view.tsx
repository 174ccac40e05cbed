import { standardKeymap } from "@codemirror/commands";
import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { mountEditor } from "./editor.ts";
import { highlight, type Language } from "./highlight.ts";

interface CodeViewProps {
  label: string;
  text: string;
  language: Language;
  /** The line to scroll to, from 1. */
  line?: number | undefined;
  /** Lines to tint, in order. Compared by identity. */
  marks?: { line: number; tone: "bad" | "warning" }[];
}

function tint(marks: CodeViewProps["marks"] = []): Extension {
  return EditorView.decorations.compute([], ({ doc }) =>
    Decoration.set(
      marks.map(({ line, tone }) => Decoration.line({ class: `marked-${tone}` }).range(doc.line(line).from)),
    ),
  );
}

/** CodeMirror would also scroll all that is around the editor to put a line at its top, and with it a question out of sight. */
const scrollsItselfAlone = EditorView.scrollHandler.of((view, { head }, { y }) => {
  if (y === "start") view.scrollDOM.scrollTop = view.lineBlockAt(head).top;
  return y === "start";
});

/** Text of any length, to read. It fills a `<Panel fill>`, or any box that has a height. */
export function CodeView({ label, text, language, line, marks }: CodeViewProps): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | undefined>(undefined);
  useLayoutEffect(() => {
    const extensions = [EditorState.readOnly.of(true), lineNumbers(), highlight(language), keymap.of(standardKeymap)];
    const view = mountEditor(host.current as HTMLElement, label, text, [extensions, tint(marks), scrollsItselfAlone]);
    editor.current = view;
    return () => view.destroy();
  }, [label, text, language, marks]);
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !line) return;
    const anchor = view.state.doc.line(Math.min(line, view.state.doc.lines)).from;
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "start" }) });
  }, [text, line, marks]);
  return <div class="code" ref={host} />;
}
