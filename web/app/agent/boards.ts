// The scoreboard's results. Agents that played on the same terms share a board, and are ranked together.
import { computed } from "@preact/signals";
import { type Contest, isComplete, players, type Row } from "../../agent/score.ts";
import { Collection, defaultTarget, digestOf } from "../state/index.ts";

/** One agent's latest contest on some terms. */
export interface Entry {
  terms: Contest;
  unit: string;
  file: string;
  rows: Row[];
  /** In milliseconds since 1970. */
  time: number;
}

export interface Board {
  key: string;
  /** The latest first. */
  entries: [Entry, ...Entry[]];
}

const entries = new Collection<Entry>({
  name: "scoreboard",
  version: 1,
  asFile: (_, entry) => ({ name: `${entry.file}-scores.json`, data: JSON.stringify(entry) }),
});
void entries.loadAll();

export function boardKeyOf({ programs, options, reward, seconds }: Contest): string {
  return digestOf(JSON.stringify([programs, options.target ?? defaultTarget.name, !!options.minsize, reward, seconds]));
}

const keyOf = ({ terms, file }: Entry): string => `${boardKeyOf(terms)}/${file}`;
const playedIn = (entry: Entry | undefined): number => entry?.rows.filter(isComplete).length ?? 0;

/** The latest first. */
export const boards = computed(() => {
  const found = new Map<string, Board>();
  for (const entry of [...entries.entries.value.values()].sort((a, b) => b.time - a.time)) {
    const key = boardKeyOf(entry.terms);
    if (found.has(key)) found.get(key)?.entries.push(entry);
    else found.set(key, { key, entries: [entry] });
  }
  return [...found.values()];
});

/** A contest that was cut short does not replace a fuller one. */
export function keepEntry(entry: Entry): void {
  const copy = structuredClone(entry);
  if (playedIn(copy) > 0) void entries.change(keyOf(copy), (old) => (playedIn(old) > playedIn(copy) ? old : copy));
}

/** Gives the function that brings it back. */
export function removeEntry(entry: Entry): () => void {
  return entries.remove(keyOf(entry));
}

/** The first entry's rows, in which it is "agent". The other agents play beside the searches, under their files' names. */
export function joinEntries([first, ...others]: Board["entries"]): { rows: Row[]; among: string[] } {
  const rows = first.rows.map((row, index): Row => {
    const costs = others.flatMap(({ file, rows }) => (rows[index]?.agent ? [[file, rows[index].agent.cost]] : []));
    return { ...row, searches: { ...row.searches, ...Object.fromEntries(costs) } };
  });
  return { rows, among: players.toSpliced(1, 0, ...others.map(({ file }) => file)) };
}
