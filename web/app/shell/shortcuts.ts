// The keys that work anywhere on the page, outside a text field.
import { redo, undo } from "../state/index.ts";

export function followKeys(): void {
  addEventListener("keydown", (event) => {
    // The path reaches into the editors' shadow roots.
    const target = event.composedPath()[0] as Element;
    const isTyping = target.matches?.(
      'textarea, input[type="text"], input[type="search"], [contenteditable], dialog *',
    );
    if (isTyping || event.defaultPrevented || event.altKey) return;
    const key = event.key.toLowerCase();
    const isCommand = event.ctrlKey || event.metaKey;
    if (isCommand && key === "z") (event.shiftKey ? redo : undo)();
    else if (event.ctrlKey && key === "y") redo();
    else if (!isCommand && key === "/") document.getElementById("pass-filter")?.focus();
    else return;
    event.preventDefault();
  });
}
