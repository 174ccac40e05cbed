// The assignments that were made or opened in this browser, so that nobody has to look for a link twice.
import { signal } from "@preact/signals";
import { type Assignment, hashOfAssignment, readAssignment } from "../../classroom/assignment.ts";
import { get, update } from "../state/database.ts";

const storageKey = "phasewalk-assignments";

/** Each assignment's file, by its hash. */
type Stored = Record<string, string>;

/** By hash, oldest first. */
export const library = signal<ReadonlyMap<string, Assignment>>(new Map());

/** False if the browser refused the latest, so that the list lasts only as long as this tab. */
export const isLibraryStored = signal(true);

const refused = (): void => {
  isLibraryStored.value = false;
};

export function keepAssignment(assignment: Assignment): void {
  const hash = hashOfAssignment(assignment);
  library.value = new Map([...library.peek(), [hash, assignment]]);
  update<Stored>(storageKey, (stored) => ({ ...stored, [hash]: JSON.stringify(assignment) })).then(
    () => (isLibraryStored.value = true),
    refused,
  );
}

export function dropAssignment(hash: string): void {
  library.value = new Map([...library.peek()].filter(([other]) => other !== hash));
  update<Stored>(storageKey, ({ [hash]: _dropped, ...others } = {}) => others).catch(refused);
}

async function load(): Promise<void> {
  const entries = Object.entries((await get<Stored>(storageKey)) ?? {}).flatMap(([hash, file]) => {
    try {
      return [[hash, readAssignment(file)] as const];
    } catch {
      // One of a later version stays stored for that version.
      return [];
    }
  });
  library.value = new Map([...entries, ...library.peek()]);
}

load().catch(refused);
// Another tab may have made one meanwhile.
addEventListener("focus", () => load().catch(refused));
