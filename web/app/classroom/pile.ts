// What a teacher has collected to mark. It lasts while the tab does.
import { computed, effect, signal } from "@preact/signals";
import { type Assignment, hashOfAssignment, readAssignment } from "../../classroom/assignment.ts";
import { decodeText, kindOf } from "../../classroom/documents.ts";
import type { Found } from "../../classroom/find.ts";
import { gather } from "../../classroom/gather.ts";
import { messageOf, notify, settings } from "../state/index.ts";
import { bytesOf } from "./files.ts";
import { keepAssignment, library } from "./library.ts";

export interface PileFile {
  name: string;
  found: Found[];
}

export const pasted = signal("");
export const files = signal<PileFile[]>([]);
/** The hash of the assignment that the teacher chose. */
export const chosen = signal("");

const foundInPasted = signal<Found[]>([]);
const pauseMilliseconds = 300;

export const pile = computed(() => [...files.value.flatMap(({ found }) => found), ...foundInPasted.value]);

/** Unless one was chosen, the one in this browser that most of the hand-ins answer. */
export const assignmentHash = computed(() => {
  if (library.value.has(chosen.value)) return chosen.value;
  const votes = (hash: string): number => pile.value.filter(({ handIn }) => handIn?.assignment === hash).length;
  return [...library.value.keys()].filter(votes).sort((a, b) => votes(b) - votes(a))[0] ?? "";
});

export function choose(assignment: Assignment): void {
  keepAssignment(assignment);
  chosen.value = hashOfAssignment(assignment);
}

async function addFile(file: File, isAlone: boolean): Promise<PileFile[]> {
  const { name } = file;
  try {
    const data = await bytesOf(file);
    if (!/\.json$/i.test(name) || kindOf(decodeText(data)) !== "assignment")
      return [{ name, found: await gather({ name, data }) }];
    // One among the students' files must not replace the teacher's own.
    if (isAlone || !assignmentHash.peek()) choose(readAssignment(data));
    else if (hashOfAssignment(readAssignment(data)) !== assignmentHash.peek())
      notify(`${name} is another assignment, and was left out.`, "warning");
    return [];
  } catch (error) {
    return [{ name, found: [{ source: name, sender: "", problem: `It cannot be read. ${messageOf(error)}` }] }];
  }
}

/** A file that is added twice counts once. */
export async function addFiles(picked: File[]): Promise<void> {
  const added: PileFile[] = [];
  for (const file of picked) added.push(...(await addFile(file, picked.length === 1)));
  const known = new Set(files.peek().map((file) => JSON.stringify(file)));
  files.value = [...files.peek(), ...added.filter((file) => !known.has(JSON.stringify(file)))];
}

effect(() => {
  const data = pasted.value;
  const timer = setTimeout(async () => {
    const found = data.trim() === "" ? [] : await gather({ name: "Pasted", data });
    if (pasted.peek() === data) foundInPasted.value = found;
  }, pauseMilliseconds);
  return () => clearTimeout(timer);
});

// A hand-in's link that is opened joins those that were pasted.
const linked = computed(() => settings.value.handin);
effect(() => {
  const token = linked.value;
  if (token && !pasted.peek().includes(token)) pasted.value = `${pasted.peek()}\n${token}`.trimStart();
});
