// The sequences that were tried on each program. They follow the program through edits, and all tabs add to one list.
import { computed, effect } from "@preact/signals";
import { filesDigest } from "../document/digest.ts";
import { choice, enabledNames, onChange } from "../document/work.ts";
import { Collection } from "./collection.ts";

const mostBranches = 200;

/**
 * Keyed by the digest of the program's files. The work itself is kept elsewhere, so a failure to store these needs no
 * message.
 */
const tried = new Collection<string[][]>({ name: "branches", version: 1 });
const key = computed(() => filesDigest(choice.value));
const none: string[][] = [];

/** Every sequence tried on this program that no other one continues, oldest first. */
export const branches = computed(() => tried.entries.value.get(key.value) ?? none);

export function startsWith(whole: string[], start: string[]): boolean {
  return start.length <= whole.length && start.every((name, index) => name === whole[index]);
}

function withBranch(known: string[][], names: string[]): string[][] {
  if (names.length === 0 || known.some((branch) => startsWith(branch, names))) return known;
  return [...known.filter((branch) => !startsWith(names, branch)), names].slice(-mostBranches);
}

export function followBranches(): void {
  effect(() => void tried.load(key.value));
  onChange(({ before, after, isRevision }) => {
    const [from, to] = [filesDigest(before.choice), filesDigest(after.choice)];
    const moves = isRevision && from !== to;
    const inherited = moves ? (tried.entries.peek().get(from) ?? none) : none;
    const added = [...inherited, enabledNames(after.steps)];
    const known = tried.entries.peek().get(to) ?? none;
    if (added.reduce(withBranch, known) !== known) void tried.change(to, (old = []) => added.reduce(withBranch, old));
    if (inherited.length > 0 && before.choice.program && after.choice.program) void tried.set(from, undefined);
  });
}
