// The sequence as text. Until the user types in it, it follows the steps.
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { draft, edit, messageOf, mostSteps, steps, tooManySteps } from "../state/index.ts";
import { Button, Note } from "../ui/index.ts";
import { readSteps, writeSteps } from "./spelling.ts";

export function TextForm({ onClose }: { onClose: () => void }): JSX.Element {
  const field = useRef<HTMLTextAreaElement>(null);
  const [error, setError] = useState("");
  useLayoutEffect(() => field.current?.focus(), []);

  function close(): void {
    field.current?.closest("section")?.querySelector<HTMLElement>("[aria-pressed]")?.focus();
    onClose();
  }
  async function apply(event: Event): Promise<void> {
    event.preventDefault();
    const text = draft.value;
    if (text === undefined) return close();
    try {
      const typed = await readSteps(text);
      if (draft.value !== text) return;
      if (typed.length > mostSteps) throw new Error(tooManySteps);
      close();
      if (writeSteps(typed) !== writeSteps(steps.value)) edit({ steps: typed });
    } catch (problem) {
      setError(messageOf(problem));
    }
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "Escape") close();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void apply(event);
  }

  return (
    <form class="sequence-text" onSubmit={apply}>
      <textarea
        ref={field}
        class="mono"
        aria-label="Steps as text"
        placeholder="Passes, with commas, spaces or lines between them. Or paste an opt command."
        spellcheck={false}
        autocapitalize="off"
        value={draft.value ?? writeSteps(steps.value)}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          draft.value = event.currentTarget.value;
          setError("");
        }}
      />
      {error && draft.value !== undefined && <Note kind="error">{error}</Note>}
      <div class="row">
        <Button type="submit" title="Ctrl+Enter">
          Apply
        </Button>
        <Button kind="quiet" onClick={close}>
          Cancel
        </Button>
      </div>
    </form>
  );
}
