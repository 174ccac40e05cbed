import type { JSX } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { Button } from "./controls.tsx";

/** A line of text, with a button that copies it. */
export function Copyable({ label, text, verb }: { label: string; text: string; verb?: string }): JSX.Element {
  const id = useId();
  const field = useRef<HTMLInputElement>(null);
  const [outcome, setOutcome] = useState<{ text: string; message: string } | undefined>(undefined);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome({ text, message: "Copied" });
    } catch {
      field.current?.select();
      setOutcome({ text, message: "The browser refused. Copy the selected text yourself." });
    }
  };
  return (
    <div class="field">
      <div class="row">
        <label for={id}>{label}</label>
        <span class="hint" role="status">
          {outcome?.text === text && outcome.message}
        </span>
      </div>
      <div class="copyable">
        <input id={id} ref={field} class="mono" type="text" readOnly value={text} />
        <Button icon="copy" label={verb ?? `Copy ${label}`} onClick={copy}>
          {verb ?? "Copy"}
        </Button>
      </div>
    </div>
  );
}
