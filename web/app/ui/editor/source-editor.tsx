// One file in an editor, with the compiler's messages at their lines.
import {
  defaultKeymap,
  history,
  historyField,
  historyKeymap,
  indentWithTab,
  redo,
  redoDepth,
  undo,
  undoDepth,
} from "@codemirror/commands";
import { cpp } from "@codemirror/lang-cpp";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { type EditorState, type Extension, type Text, Transaction } from "@codemirror/state";
import { type Command, EditorView, type KeyBinding, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import type { Diagnostic } from "phasewalk";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { mountEditor } from "./editor.ts";
import { highlight } from "./highlight.ts";
import { sourceColours } from "./source-colours.ts";

/** The linter's own marks are images in data: URLs, which the content security policy forbids. */
const marksTheme = EditorView.theme({
  ".cm-diagnostic": { fontFamily: "var(--mono)" },
  ".cm-lintRange": { backgroundImage: "none !important", textDecoration: "underline wavy var(--tone)" },
  ".cm-lint-marker": { content: "normal !important", margin: "3px 0", borderRadius: "50%", background: "var(--tone)" },
  ".cm-lintRange-error, .cm-lint-marker-error": { "--tone": "var(--bad)" },
  ".cm-lintRange-warning, .cm-lint-marker-warning": { "--tone": "var(--warning)" },
  ".cm-lintRange-info, .cm-lint-marker-info": { "--tone": "var(--accent)" },
});

/** A line and a column, or neither for wherever the cursor is. */
export type Place = Partial<Pick<Diagnostic, "line" | "column">>;

/** The compiler counts a column in bytes. */
function positionOf(text: Text, { line = 1, column = 1 }: Place): number {
  const { from, text: content } = text.line(Math.max(1, Math.min(line, text.lines)));
  return from + new TextDecoder().decode(new TextEncoder().encode(content).subarray(0, column - 1)).length;
}

/** Each file's cursor and history of typing, which outlast the editor that showed it. */
const memories = new WeakMap<object, { text: string; state: EditorState }>();

/** For a file that goes on as another object, with the same text. */
export function passOnHistory(from: object, to: object): void {
  const memory = memories.get(from);
  if (memory) memories.set(to, memory);
}

/** The keys of one of the history's commands, for another command. */
function keysFor(command: Command, run: Command): KeyBinding[] {
  return historyKeymap.filter((key) => key.run === command).map((key) => ({ ...key, run }));
}

interface SourceEditorProps {
  /** Stands for the file, by its identity. Undo in the editor never leaves the file. */
  file: object;
  text: string;
  isIr: boolean;
  /** For a language that is neither IR nor C++. */
  grammar?: (() => Extension) | undefined;
  label?: string;
  /** Undefined while they are not yet known, so that the old ones follow the edits. */
  diagnostics: Diagnostic[] | undefined;
  /** The keyboard and the cursor go there whenever it is a new object. */
  target: Place | undefined;
  /** Gives what stands for the file from now on. */
  onChange: (text: string, isAllPasted: boolean) => object;
  /** What the keys for undo and redo do in a file in which nothing was typed. */
  beyond?: { undo(): void; redo(): void };
}

export function SourceEditor(props: SourceEditorProps): JSX.Element {
  const { file, text, isIr, grammar = cpp, label = "Source code", diagnostics, target } = props;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | undefined>(undefined);
  const latest = useRef(props);
  latest.current = props;
  /** What the editor holds. */
  const held = useRef<Pick<SourceEditorProps, "file" | "text" | "isIr" | "grammar"> | undefined>(undefined);

  function onUpdate({ docChanged, state, transactions: [first] }: ViewUpdate): void {
    if (!held.current) return;
    if (docChanged) {
      const typed = state.doc.toString();
      const isAllPasted = !!first?.isUserEvent("input.paste") && first.changes.desc.toJSON().length === 2;
      held.current = { ...held.current, text: typed, file: latest.current.onChange(typed, isAllPasted) };
    }
    memories.set(held.current.file, { text: held.current.text, state });
  }
  const goBeyond = (way: "undo" | "redo"): Command => {
    return ({ state }) => {
      if (undoDepth(state) + redoDepth(state) === 0) latest.current.beyond?.[way]();
      return true;
    };
  };

  useLayoutEffect(() => {
    const before = held.current;
    if (before?.file === file && before.text === text && before.isIr === isIr && before.grammar === grammar) return;
    const memory = memories.get(file);
    const earlier = memory?.text === text ? memory.state : undefined;
    const hadFocus = editor.current?.hasFocus;
    editor.current?.destroy();
    held.current = { file, text, isIr, grammar };
    const view = mountEditor(host.current as HTMLElement, label, text, [
      isIr ? highlight("ir") : [grammar(), sourceColours, indentOnInput()],
      [lineNumbers(), lintGutter(), marksTheme, history(), bracketMatching(), EditorView.updateListener.of(onUpdate)],
      earlier ? historyField.init(() => earlier.field(historyField)) : [],
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      keymap.of([...keysFor(undo, goBeyond("undo")), ...keysFor(redo, goBeyond("redo"))]),
    ]);
    editor.current = view;
    if (earlier) {
      const annotations = Transaction.addToHistory.of(false);
      view.dispatch({ selection: earlier.selection, scrollIntoView: true, annotations });
    }
    if (hadFocus) view.focus();
  }, [file, text, isIr, grammar]);
  useLayoutEffect(() => () => editor.current?.destroy(), []);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !diagnostics) return;
    const marks = diagnostics.map((diagnostic) => {
      const from = positionOf(view.state.doc, diagnostic);
      const severity = diagnostic.severity === "note" ? ("info" as const) : diagnostic.severity;
      return { from, to: view.state.wordAt(from)?.to ?? from, severity, message: diagnostic.message };
    });
    view.dispatch(setDiagnostics(view.state, marks));
  }, [diagnostics, file, isIr, grammar]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !target) return;
    if (target.line !== undefined) {
      const anchor = positionOf(view.state.doc, target);
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    }
    // On a touch screen, that would cover the file with a keyboard.
    if (target.line !== undefined || !matchMedia("(pointer: coarse)").matches) view.focus();
  }, [target]);

  return <div class="code" ref={host} />;
}
