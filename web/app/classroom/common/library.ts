// The assignments that were made or opened in this browser, so that nobody has to look for a link twice.
import { computed } from "@preact/signals";
import { type Assignment, hashOfAssignment, readAssignment } from "../../../classroom/assignment.ts";
import { type KeptAssignment, withWording, withWordingInUse, wordingsOf } from "../../../classroom/wordings.ts";
import { Collection, offerUndo } from "../../state/index.ts";
import { del, get } from "../../state/storage/database.ts";
import { assignmentFile } from "./files.ts";

export const libraryName = "assignments";
/** Where the release 0.1 kept each assignment's file, by its hash. */
export const releasedLibraryKey = "phasewalk-assignments";

interface Shelved extends KeptAssignment {
  /** Milliseconds since 1970. */
  added: number;
}

const shelf = new Collection<Shelved>({
  name: libraryName,
  version: 1,
  asFile: (_hash, { assignment }) => assignmentFile(assignment),
});

/** By hash, oldest first. */
export const library = computed(
  (): ReadonlyMap<string, KeptAssignment> =>
    new Map([...shelf.entries.value].sort(([, a], [, b]) => a.added - b.added)),
);

export const allWordings = computed(() => [...library.value.values()].flatMap(wordingsOf));

let lastAdded = 0;

function shelve(assignment: Assignment, join: typeof withWording): Promise<boolean> {
  // Those that come in one file keep their order.
  lastAdded = Math.max(Date.now(), lastAdded + 1);
  const added = lastAdded;
  return shelf.change(hashOfAssignment(assignment), (old) => ({ added, ...old, ...join(old, assignment) }));
}

/** If it is here in other words, those stay in use. Resolves to whether it was stored. */
export const keepAssignment = (assignment: Assignment): Promise<boolean> => shelve(assignment, withWording);

/** The wording that was in use is kept too. */
export const preferWording = (assignment: Assignment): void => void shelve(assignment, withWordingInUse);

export function removeAssignment(hash: string): void {
  const removed = shelf.entries.peek().get(hash);
  if (!removed) return;
  void shelf.set(hash, undefined);
  offerUndo(`Removed the assignment '${removed.assignment.title}'. Its attempts and hand-ins are kept.`, () => {
    void shelf.change(hash, (now) => ({ ...removed, ...(now ? wordingsOf(now) : []).reduce(withWording, removed) }));
  });
}

async function moveReleased(): Promise<void> {
  const files = Object.values((await get<Record<string, string>>(releasedLibraryKey)) ?? {});
  const moves = await Promise.allSettled(files.map(async (file) => keepAssignment(readAssignment(file))));
  const areMoved = moves.every((move) => move.status === "fulfilled" && move.value);
  if (files.length > 0 && areMoved) await del(releasedLibraryKey);
}

export async function loadLibrary(): Promise<void> {
  await shelf.loadAll();
  // Storage that is switched off holds nothing to move.
  await moveReleased().catch(() => {});
}
