// Code that is pasted or dropped anywhere on the page, or picked from the disk, and a compiler's command that is pasted.
import { catalog, filesOf, isPassFile, type ProgramFile } from "phasewalk";
import { takeClassroomFiles } from "../classroom/entry.tsx";
import {
  addFiles,
  editedChoice,
  isLinkFile,
  notify,
  openFiles,
  openFilesOfProgram,
  openLinkFile,
} from "../state/index.ts";
import { showView } from "../ui/show-view.ts";
import { applyFlags, isCommand, showsOptions } from "./clang-flags.ts";
import { guessExtension } from "./language.ts";

async function readFiles(picked: File[]): Promise<ProgramFile[]> {
  const { programBytes } = catalog.limits;
  if (picked.reduce((bytes, { size }) => bytes + size, 0) > programBytes) {
    throw new Error(`${picked[0]?.name} is over the limit of ${programBytes >> 20} MiB for a program.`);
  }
  const read = async (file: File): Promise<ProgramFile> => ({
    name: file.name,
    data: new Uint8Array(await file.arrayBuffer()),
  });
  return Promise.all(picked.map(read)).catch(() => {
    throw new Error("That could not be read. Drop files, and not their folder.");
  });
}

/** The files join those that `beside` gives once they are read. If it gives none, they are a new program. */
export async function takeFiles(picked: File[], beside: () => ProgramFile[]): Promise<void> {
  if (takeClassroomFiles(picked)) return;
  try {
    for (const link of picked.filter(isLinkFile)) await openLinkFile(link);
    const files = await readFiles(picked.filter((file) => !isLinkFile(file)));
    if (files.length === 0) return;
    // A pass is no program, so it joins the one that is open.
    if (files.every(isPassFile)) addFiles(files, await openFilesOfProgram());
    else if (beside().length > 0) addFiles(files, beside());
    else openFiles(files);
    showView("source");
  } catch (error) {
    notify(error);
  }
}

export function followArrivals(): void {
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  // Captured, or an editor would insert the file's text at the pointer.
  const onDrop = (event: DragEvent): void => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    void takeFiles([...(event.dataTransfer?.files ?? [])], () => filesOf(editedChoice.peek().program));
  };
  addEventListener("drop", onDrop, { capture: true });

  addEventListener("paste", (event) => {
    // The path reaches into the editors' shadow roots.
    const fields = 'input[type="text"], input[type="search"], textarea, [contenteditable]:not([aria-readonly])';
    if (event.composedPath().some((target) => (target as Element).matches?.(fields))) return;
    const data = event.clipboardData?.getData("text") ?? "";
    const extension = guessExtension(data);
    if (extension) openFiles([{ name: `main.${extension}`, data }]);
    else if (isCommand(data)) {
      applyFlags(data);
      showsOptions.value = true;
    } else return;
    showView("source");
  });
}
