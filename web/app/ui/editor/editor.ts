// CodeMirror, in the page's colours.
import { search, searchKeymap } from "@codemirror/search";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

const theme = EditorView.theme({
  "&": { height: "100%", color: "var(--text)", backgroundColor: "var(--surface)", fontSize: "12.5px" },
  "&.cm-focused": { outline: "none" },
  "&:has(.cm-content:focus-visible)::after": {
    content: '""',
    position: "absolute",
    inset: "0",
    zIndex: "250",
    border: "1px solid var(--accent)",
    pointerEvents: "none",
  },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "20px", overflow: "auto", scrollbarWidth: "thin" },
  ".cm-content": { caretColor: "var(--text)", padding: "6px 0" },
  ".cm-gutters": { backgroundColor: "var(--surface)", color: "var(--text-faint)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 8px 0 12px" },
  ".cm-panels, .cm-tooltip": { backgroundColor: "var(--sunken)", color: "var(--text)", borderColor: "var(--line)" },
  ".cm-textfield, .cm-button": {
    background: "var(--surface)",
    color: "var(--text)",
    border: "1px solid var(--line-strong)",
    borderRadius: "5px",
    fontSize: "12px",
  },
  ".cm-panel.cm-search [name=close]": { color: "var(--text)" },
  ".cm-searchMatch": { backgroundColor: "var(--warning-soft)", outline: "1px solid var(--warning)" },
  ".marked-bad": { backgroundColor: "var(--bad-soft)", boxShadow: "inset 3px 0 var(--bad)" },
  ".marked-warning": { backgroundColor: "var(--warning-soft)", boxShadow: "inset 3px 0 var(--warning)" },
  ".marked-lit": { backgroundColor: "var(--accent-soft)", boxShadow: "inset 3px 0 var(--accent)" },
  ".marked-near": { backgroundColor: "var(--sunken)", boxShadow: "inset 3px 0 var(--line-strong)" },
  ".row-margin .cm-gutterElement": { minWidth: "5ch", paddingRight: "8px", fontSize: "11px", textAlign: "right" },
  ".row-after": {
    marginLeft: "14px",
    padding: "1px 6px",
    borderRadius: "4px",
    backgroundColor: "var(--good-soft)",
    color: "var(--good)",
  },
  ".row-below": {
    padding: "2px 8px 3px 12px",
    font: "12px/17px var(--sans)",
    whiteSpace: "normal",
    "&.good": { backgroundColor: "var(--good-soft)", color: "var(--good)" },
    "&.warning": { backgroundColor: "var(--warning-soft)", color: "var(--warning)" },
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
    background: "var(--accent)",
    color: "var(--on-accent)",
  },
  ".cm-completionInfo": { fontFamily: "var(--sans)" },
  ...Object.fromEntries(
    ["keyword", "type", "global", "number", "string", "comment", "label"].map((kind) => [
      `.token-${kind}`,
      { color: `var(--code-${kind})` },
    ]),
  ),
});

/**
 * Puts an editor in `host`, which should have the class "code". It lives in a shadow root, since only
 * there does CodeMirror add its styles in a way that the content security policy allows.
 */
export function mountEditor(host: HTMLElement, label: string, doc: string, extensions: Extension): EditorView {
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  const named = EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });
  const common = [theme, named, search({ top: true }), keymap.of(searchKeymap)];
  return new EditorView({ root, parent: root, doc, extensions: [extensions, common] });
}
