import { type ProgramOptions, runSettingsOf } from "phasewalk";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { editedChoice, editOptions, messageOf } from "../state/index.ts";
import { Field } from "../ui/index.ts";
import { joinWords, splitWords } from "./words.ts";

/** How the text of each option's field is read. Flags may be typed as on a command line. */
const readers = {
  D: (text: string) => splitWords(text).map((word) => word.replace(/^-D/, "")),
  I: (text: string) => splitWords(text).map((word) => word.replace(/^-I/, "")),
  args: splitWords,
  std: (text: string) => text.trim().replace(/^-*std=/, ""),
  cpu: (text: string) => text.trim(),
  features: (text: string) => text.trim(),
  export: (text: string) => text.trim(),
  runTimeout: (text: string) => (text.trim() ? Number(text.replace(",", ".")) : ""),
} satisfies Partial<Record<keyof ProgramOptions, (text: string) => unknown>>;

/** A time limit that the engine would refuse stops the whole program from loading, so it never becomes the option. */
function errorIn(name: keyof typeof readers, text: string): string | undefined {
  try {
    if (name === "runTimeout") runSettingsOf({ runTimeout: readers.runTimeout(text) || (text.trim() ? 0 : undefined) });
    return undefined;
  } catch (error) {
    return messageOf(error).replace(
      /^The option \w+(.*), not .*/,
      `This$1. Until then the limit is ${runSettingsOf({}).timeout} s.`,
    );
  }
}

interface OptionFieldProps {
  name: keyof typeof readers;
  label: string;
  placeholder?: string;
  hint?: string;
}

export function OptionField({ name, ...rest }: OptionFieldProps): JSX.Element {
  const value = editedChoice.value[name];
  // The text stays as it was typed until something else changes the option.
  const [typed, setTyped] = useState<{ text: string; value: unknown } | undefined>(undefined);
  const written = Array.isArray(value) ? joinWords(value) : String(value ?? "");
  const onChange = (text: string): void => {
    const read = errorIn(name, text) ? "" : readers[name](text);
    const next = read === "" || (Array.isArray(read) && read.length === 0) ? undefined : read;
    setTyped({ text, value: next });
    if (next !== value) editOptions({ [name]: next });
  };
  const text = typed && Object.is(typed.value, value) ? typed.text : written;
  return (
    <Field {...rest} value={text} error={errorIn(name, text)} numeric={name === "runTimeout"} onChange={onChange} />
  );
}
