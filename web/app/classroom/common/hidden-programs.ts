// The hidden programs of the teacher's assignments, by the assignments' hashes. Only marking reads them.
import { type Assignment, hashOfAssignment } from "../../../classroom/assignment.ts";
import type { Hidden } from "../../../classroom/marking-file.ts";
import { Collection } from "../../state/index.ts";

const stored = new Collection<Hidden>({ name: "hidden-programs", version: 1 });

export const hiddenOf = (hash: string): Hidden | undefined => stored.entries.value.get(hash);

export function keepHidden(assignment: Assignment, hidden: Hidden | undefined): void {
  void stored.set(hashOfAssignment(assignment), hidden);
}

export const loadHidden = (): Promise<void> => stored.loadAll();
