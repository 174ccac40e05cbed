// Code that is pasted or dropped anywhere on the page, or picked from the disk.
import { catalog, filesOf, type ProgramFile } from "phasewalk";
import { takeClassroomFiles } from "../classroom/entry.tsx";
import {
  applyEdits,
  editedChoice,
  editFiles,
  isLinkFile,
  notify,
  openFiles,
  openLinkFile,
  view,
} from "../state/index.ts";

/** Earlier rows win. */
const signs: [extension: string, sign: RegExp][] = [
  ["ll", /^\W?\s*(?:define .*@.*\{|declare .*@|target (?:triple|datalayout) ?=|; ModuleID)/m],
  ["cpp", /^\s*(?:#\s*include\s*<\w+>|template\s*<|(?:using )?namespace \w|class \w+[\w\s:]*\{)|\bstd::\w/m],
  ["c", /^\s*#\s*include\b|\)\s*\{/m],
];

/** The extension that text seems to call for, if it looks like code at all. */
export function guessExtension(text: string): string | undefined {
  const start = text.slice(0, 20_000);
  return signs.find(([, sign]) => sign.test(start))?.[0];
}

function isHeader({ name }: ProgramFile): boolean {
  return /\.(h|hh|hpp|hxx|inc|def)$/i.test(name);
}

/** Files replace the program, unless they are only headers or `beside` says that they join it. */
export async function takeFiles(picked: File[], beside?: ProgramFile[]): Promise<void> {
  if (takeClassroomFiles(picked)) return;
  const link = picked.find(isLinkFile);
  if (link) return openLinkFile(link);
  const { programBytes } = catalog.limits;
  if (picked.reduce((bytes, { size }) => bytes + size, 0) > programBytes) {
    return notify(`${picked[0]?.name} is over the limit of ${programBytes >> 20} MiB for a program.`);
  }
  const read = async (file: File): Promise<ProgramFile> => ({
    name: file.name,
    data: new Uint8Array(await file.arrayBuffer()),
  });
  const files = await Promise.all(picked.map(read)).catch(() => {
    notify("That could not be read. Drop files, and not their folder.");
    return [];
  });
  if (files.length === 0) return;

  const present = beside ?? (files.every(isHeader) ? filesOf(editedChoice.peek().program) : []);
  if (present.length > 0) {
    editFiles([...present.filter((old) => !files.some(({ name }) => name === old.name)), ...files]);
    applyEdits();
  } else {
    openFiles(files);
  }
  view.value = "source";
}

export function followArrivals(): void {
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  // Captured, or an editor would insert the file's text at the pointer.
  const onDrop = (event: DragEvent): void => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    void takeFiles([...(event.dataTransfer?.files ?? [])]);
  };
  addEventListener("drop", onDrop, { capture: true });

  addEventListener("paste", (event) => {
    // The path reaches into the editors' shadow roots.
    const fields = 'input[type="text"], input[type="search"], textarea, [contenteditable]:not([aria-readonly])';
    if (event.composedPath().some((target) => (target as Element).matches?.(fields))) return;
    const data = event.clipboardData?.getData("text") ?? "";
    const extension = guessExtension(data);
    if (!extension) return;
    openFiles([{ name: `main.${extension}`, data }]);
    view.value = "source";
  });
}
