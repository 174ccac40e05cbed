// One file in an editor, with the compiler's messages at their lines.
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { cpp } from "@codemirror/lang-cpp";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Annotation, type Extension, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import type { Diagnostic } from "phasewalk";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { mountEditor } from "./editor.ts";
import { highlight } from "./highlight.ts";

const colours = tagHighlighter([
  { tag: tags.keyword, class: "token-keyword" },
  { tag: [tags.typeName, tags.namespace], class: "token-type" },
  { tag: [tags.function(tags.variableName), tags.function(tags.definition(tags.variableName))], class: "token-global" },
  { tag: [tags.number, tags.bool, tags.null], class: "token-number" },
  { tag: [tags.string, tags.character, tags.escape], class: "token-string" },
  { tag: tags.comment, class: "token-comment" },
  { tag: [tags.processingInstruction, tags.labelName], class: "token-label" },
]);

/** The linter's own marks are images in data: URLs, which the content security policy forbids. */
const marksTheme = EditorView.theme({
  ".cm-lintRange": { backgroundImage: "none !important", textDecoration: "underline wavy var(--tone)" },
  ".cm-lint-marker": { content: "normal !important", margin: "3px 0", borderRadius: "50%", background: "var(--tone)" },
  ".cm-lintRange-error, .cm-lint-marker-error": { "--tone": "var(--bad)" },
  ".cm-lintRange-warning, .cm-lint-marker-warning": { "--tone": "var(--warning)" },
  ".cm-lintRange-info, .cm-lint-marker-info": { "--tone": "var(--accent)" },
});

const fromOutside = Annotation.define<boolean>();

/** The compiler counts a column in bytes. */
function positionOf(text: Text, { line, column }: Diagnostic): number {
  const { from, text: content } = text.line(Math.max(1, Math.min(line, text.lines)));
  return from + new TextDecoder().decode(new TextEncoder().encode(content).subarray(0, column - 1)).length;
}

interface SourceEditorProps {
  text: string;
  isIr: boolean;
  /** For a language that is neither IR nor C++. */
  grammar?: () => Extension;
  label?: string;
  /** Undefined while they are not yet known, so that the old ones follow the edits. */
  diagnostics: Diagnostic[] | undefined;
  /** The cursor goes there whenever it is a new object. */
  target: Diagnostic | undefined;
  onChange: (text: string, isAllPasted: boolean) => void;
}

export function SourceEditor(props: SourceEditorProps): JSX.Element {
  const { text, isIr, grammar = cpp, label = "Source code", diagnostics, target, onChange } = props;
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | undefined>(undefined);
  const latest = useRef({ text, onChange, hadFocus: false });
  latest.current.onChange = onChange;

  useLayoutEffect(() => {
    const listener = EditorView.updateListener.of(({ docChanged, state, transactions: [first] }) => {
      if (!docChanged || first?.annotation(fromOutside)) return;
      latest.current.text = state.doc.toString();
      const isAllPasted = !!first?.isUserEvent("input.paste") && first.changes.desc.toJSON().length === 2;
      latest.current.onChange(latest.current.text, isAllPasted);
    });
    latest.current.text = text;
    const view = mountEditor(host.current as HTMLElement, label, text, [
      isIr ? highlight("ir") : [grammar(), syntaxHighlighting(colours), indentOnInput()],
      [lineNumbers(), lintGutter(), marksTheme, history(), bracketMatching(), listener],
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
    ]);
    editor.current = view;
    if (latest.current.hadFocus) view.focus();
    return () => {
      latest.current.hadFocus = view.hasFocus;
      view.destroy();
    };
  }, [isIr]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || text === latest.current.text) return;
    latest.current.text = text;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, annotations: fromOutside.of(true) });
  }, [text]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !diagnostics) return;
    const marks = diagnostics.map((diagnostic) => {
      const from = positionOf(view.state.doc, diagnostic);
      const severity = diagnostic.severity === "note" ? ("info" as const) : diagnostic.severity;
      return { from, to: view.state.wordAt(from)?.to ?? from, severity, message: diagnostic.message };
    });
    view.dispatch(setDiagnostics(view.state, marks));
  }, [diagnostics, isIr]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || !target) return;
    const anchor = positionOf(view.state.doc, target);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.focus();
  }, [target]);

  return <div class="code" ref={host} />;
}
