import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { Button } from "./controls.tsx";

interface FileButtonProps {
  /** The name of the hidden input, or of the button if that shows only its icon. */
  label?: string;
  kind?: "quiet";
  accept?: string;
  multiple?: boolean;
  onFiles: (files: [File, ...File[]]) => unknown;
  children?: ComponentChildren;
}

/** Opens files from the disk. The same file can be picked twice in a row. */
export function FileButton({ label, kind, onFiles, children, ...rest }: FileButtonProps): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const onChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const [first, ...others] = input.files ?? [];
    if (first) onFiles([first, ...others]);
    input.value = "";
  };
  return (
    <>
      <Button icon="upload" kind={kind} label={children ? undefined : label} onClick={() => picker.current?.click()}>
        {children}
      </Button>
      <input ref={picker} type="file" hidden aria-label={children ? label : undefined} onChange={onChange} {...rest} />
    </>
  );
}
