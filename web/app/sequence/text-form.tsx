import { parseSequence } from "phasewalk";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { draft, messageOf, sequence, setSequence } from "../state/index.ts";
import { Button, Note } from "../ui/index.ts";

export function TextForm(): JSX.Element {
  const field = useRef<HTMLTextAreaElement>(null);
  const [error, setError] = useState("");
  useLayoutEffect(() => field.current?.focus(), []);

  function close(): void {
    field.current?.closest("section")?.querySelector<HTMLElement>("[aria-pressed]")?.focus();
    draft.value = undefined;
  }
  async function apply(event: Event): Promise<void> {
    event.preventDefault();
    const text = draft.value ?? "";
    try {
      const names = await parseSequence(text);
      if (draft.value !== text) return;
      if (names.join() === sequence.value.join() || setSequence(names)) close();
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
        value={draft.value}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          draft.value = event.currentTarget.value;
          setError("");
        }}
      />
      {error && <Note kind="error">{error}</Note>}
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
