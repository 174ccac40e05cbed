import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { mostFileBytes, tooLarge } from "../../classroom/documents.ts";
import { Button } from "../ui/index.ts";

export async function bytesOf(file: File): Promise<Uint8Array> {
  if (file.size > mostFileBytes) throw new Error(tooLarge);
  return new Uint8Array(await file.arrayBuffer());
}

/** A title or a student's name, as the start of a file's name. */
export function fileStem(text: string): string {
  return (
    text
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 60) || "untitled"
  );
}

interface FileButtonProps {
  /** The name of the hidden input. */
  label: string;
  multiple?: boolean;
  onFiles: (files: [File, ...File[]]) => unknown;
  children: ComponentChildren;
}

export function FileButton({ label, multiple, onFiles, children }: FileButtonProps): JSX.Element {
  const picker = useRef<HTMLInputElement>(null);
  const onChange = (): void => {
    const input = picker.current as HTMLInputElement;
    const [first, ...rest] = input.files ?? [];
    if (first) onFiles([first, ...rest]);
    input.value = "";
  };
  return (
    <>
      <Button icon="upload" onClick={() => picker.current?.click()}>
        {children}
      </Button>
      <input ref={picker} type="file" hidden multiple={multiple} aria-label={label} onChange={onChange} />
    </>
  );
}
