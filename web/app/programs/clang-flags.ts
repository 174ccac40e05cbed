// Clang's flags, or a whole command, as they are typed or pasted.
import { computed, signal } from "@preact/signals";
import { findTarget, isCompiler, listOf, type ProgramChoice, readClangCommand, wordsIn } from "phasewalk";
import { editedChoice, messageOf, reviseProgram, targetOf } from "../state/index.ts";

/** Whether the Source view shows the options. */
export const showsOptions = signal(false);

interface Entry {
  /** Text that has not taken effect, because it is still being typed or was refused. */
  draft?: string;
  error?: string;
  notes?: string[];
}

const latest = signal<{ entry: Entry; of: ProgramChoice } | undefined>(undefined);

/** What the field shows besides the program's flags. A draft lasts until the flags change, and notes until anything does. */
export const flagsEntry = computed((): Entry => {
  const { entry = {}, of } = latest.value ?? {};
  const now = editedChoice.value;
  return (entry.draft === undefined ? of === now : of?.flags === now.flags) ? entry : {};
});

function show(entry: Entry): void {
  latest.value = { entry, of: editedChoice.peek() };
}

export function typeFlags(draft: string): void {
  show({ draft });
}

/** Whether the text names a compiler before its first flag. */
export function isCommand(text: string): boolean {
  const words = text.slice(0, 1000).split(/[\s"']+/);
  const firstFlag = words.findIndex((word) => word.startsWith("-"));
  return words.slice(0, firstFlag < 0 ? 2 : firstFlag).some(isCompiler);
}

/** A command describes the whole compilation, so what it does not set is cleared. */
const cleared = { D: undefined, I: undefined, std: undefined, cpu: undefined, features: undefined, minsize: undefined };

function withFlags(before: ProgramChoice, text: string): { after: ProgramChoice; notes: string[] } {
  const { options, notes } = readClangCommand(text);
  const old = targetOf(before);
  // A flag such as -mthumb names the target of the program's own triple, which must stay.
  const keepsTarget = !options.target || (!isCommand(text) && options.target === findTarget(old)?.name);
  const kept: ProgramChoice = isCommand(text)
    ? { ...before, ...cleared }
    : { ...before, ...(!keepsTarget && { cpu: undefined, features: undefined }) };
  const after = { ...kept, ...options, flags: options.flags, target: keepsTarget ? before.target : options.target };
  for (const name of ["D", "I"] as const) {
    if (options[name]) after[name] = [...new Set([kept[name], options[name]].flatMap(listOf))];
  }
  const set = [
    !keepsTarget && `the target ${options.target}`,
    options.std && "the standard",
    options.D && "the macros",
    options.I && "the include folders",
    options.minsize && "minsize",
  ].filter((part) => typeof part === "string");
  const summary = set.length > 0 ? [`This also set ${new Intl.ListFormat("en-GB").format(set)}.`] : [];
  return { after, notes: [...summary, ...notes] };
}

/** It is one step of undo. Text that is refused changes nothing, and stays in the field. */
export function applyFlags(text: string): void {
  const before = editedChoice.peek();
  if (text.trim() === wordsIn(before.flags)) {
    show({});
    return;
  }
  try {
    const { after, notes } = withFlags(before, text);
    reviseProgram(after);
    show({ notes });
  } catch (error) {
    // The field has only one line.
    const draft = text
      .replace(/[\\^`][ \t]*\r?\n/g, " ")
      .replace(/\s*\n\s*/g, " ")
      .trim();
    show({ draft, error: `${messageOf(error)} Nothing has changed.` });
  }
}
