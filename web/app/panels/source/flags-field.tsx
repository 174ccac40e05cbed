// The field for clang's flags. It takes effect when it is finished, since half of a flag would be refused.
import { wordsIn } from "phasewalk";
import type { JSX } from "preact";
import { applyFlags, flagsEntry, isCommand, typeFlags } from "../../programs/clang-flags.ts";
import { editedChoice } from "../../state/index.ts";
import { Field, Note } from "../../ui/index.ts";

function onPaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData("text") ?? "";
  const { value, selectionStart, selectionEnd } = event.target as HTMLInputElement;
  if (!text.trim() || !(isCommand(text) || (selectionStart === 0 && selectionEnd === value.length))) return;
  event.preventDefault();
  applyFlags(text);
}

export function FlagsField(): JSX.Element {
  const { draft, error, notes = [] } = flagsEntry.value;
  return (
    <>
      <Field
        label="Clang flags"
        value={draft ?? wordsIn(editedChoice.value.flags)}
        placeholder="-ffast-math -fno-strict-aliasing"
        hint="Type flags and press Enter, or paste a whole clang or gcc command."
        error={error}
        onChange={typeFlags}
        onFinish={() => {
          const { draft, error } = flagsEntry.peek();
          if (draft !== undefined && !error) applyFlags(draft);
        }}
        onPaste={onPaste}
      />
      {notes.length > 0 && <Note>{notes.join(" ")}</Note>}
    </>
  );
}
