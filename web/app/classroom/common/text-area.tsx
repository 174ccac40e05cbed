import type { JSX } from "preact";
import { useId } from "preact/hooks";

interface TextAreaProps {
  label: string;
  value: string;
  rows: number;
  hint?: string;
  placeholder?: string;
  onChange: (value: string) => void;
}

export function TextArea({ label, hint, onChange, ...rest }: TextAreaProps): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <textarea
        id={id}
        aria-describedby={hint && `${id}-hint`}
        onInput={(event) => onChange(event.currentTarget.value)}
        {...rest}
      />
      {hint && (
        <p class="hint" id={`${id}-hint`}>
          {hint}
        </p>
      )}
    </div>
  );
}
