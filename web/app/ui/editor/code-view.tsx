import { standardKeymap } from "@codemirror/commands";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { mountEditor } from "./editor.ts";
import { highlight, type Language } from "./highlight.ts";
import { drawMargin, drawMarks, type RowMark } from "./row-marks.ts";

export type { RowMark };

interface CodeViewProps {
  label: string;
  text: string;
  language: Language;
  /** More for the editor, such as the colours of another language. It is read once for each text. */
  extension?: Extension;
  /** The line to put at the top, from 1. */
  line?: number | undefined;
  /** A line to bring into sight, if it is not. Each new object does that again. */
  reveal?: { line: number } | undefined;
  /** These two are compared by identity. */
  marks?: RowMark[] | undefined;
  margin?: Map<number, string> | undefined;
  /** The mouse is over this line, or has left. */
  onHover?: (line: number | undefined) => void;
  /** A click, a touch or a key has put the cursor on this line. */
  onPick?: (line: number) => void;
}

const markings = new Compartment();
const margins = new Compartment();

/** CodeMirror would also scroll all that is around the editor to put a line at its top, and with it a question out of sight. */
const scrollsItselfAlone = EditorView.scrollHandler.of((view, { head }, { y }) => {
  const { top, bottom } = view.lineBlockAt(head);
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (y === "start") view.scrollDOM.scrollTop = top;
  if (y === "center" && (top < scrollTop || bottom + 12 > scrollTop + clientHeight)) {
    view.scrollDOM.scrollTop = top - clientHeight / 3;
  }
  return y === "start" || y === "center";
});

const longText = 200_000;

/** A long text follows a moment later, so that one task does not both draw the page and take the text apart. */
function useInOwnTask(text: string): string {
  const [latest, setLatest] = useState("");
  const isLong = text.length > longText;
  useLayoutEffect(() => {
    const timer = setTimeout(() => setLatest(isLong ? text : ""));
    return () => clearTimeout(timer);
  }, [text]);
  return isLong ? latest : text;
}

/** Text of any length, to read. It fills a `<Panel fill>`, or any box that has a height. */
export function CodeView(props: CodeViewProps): JSX.Element {
  const { label, language, line, reveal, marks, margin } = props;
  const text = useInOwnTask(props.text);
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;
  const startOf = ({ state: { doc } }: EditorView, number: number): number =>
    doc.line(Math.min(number, doc.lines)).from;

  useLayoutEffect(() => {
    const lineUnder = (view: EditorView, { clientY }: MouseEvent): number =>
      view.state.doc.lineAt(view.lineBlockAtHeight(clientY - view.documentTop).from).number;
    const pointing = [
      EditorView.domEventObservers({
        mousemove: (event, view) => latest.current.onHover?.(lineUnder(view, event)),
        mouseleave: () => latest.current.onHover?.(undefined),
        // A touch, or a click where the cursor already is, moves no cursor.
        click: (event, view) => latest.current.onPick?.(lineUnder(view, event)),
      }),
      EditorView.updateListener.of(({ state, transactions }) => {
        const isByKey = transactions.some((each) => each.isUserEvent("select") && !each.isUserEvent("select.pointer"));
        if (isByKey) latest.current.onPick?.(state.doc.lineAt(state.selection.main.head).number);
      }),
    ];
    const view = mountEditor(host.current as HTMLElement, label, text, [
      [EditorState.readOnly.of(true), lineNumbers(), highlight(language), keymap.of(standardKeymap)],
      [markings.of([]), margins.of([]), pointing, scrollsItselfAlone, props.extension ?? []],
      // A phone would otherwise cover the text with its keyboard.
      EditorView.contentAttributes.of({ inputmode: "none" }),
    ]);
    editor.current = view;
    return () => view.destroy();
  }, [label, text, language]);
  useLayoutEffect(() => {
    editor.current?.dispatch({ effects: markings.reconfigure(drawMarks(marks ?? [])) });
  }, [label, text, language, marks]);
  useLayoutEffect(() => {
    editor.current?.dispatch({ effects: margins.reconfigure(margin ? drawMargin(margin) : []) });
  }, [label, text, language, margin]);
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !line) return;
    const anchor = startOf(view, line);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "start" }) });
  }, [text, line]);
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !reveal) return;
    const anchor = startOf(view, reveal.line);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  }, [text, reveal]);
  return <div class="code" ref={host} />;
}
