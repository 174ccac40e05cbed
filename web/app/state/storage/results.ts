// The results of searches and explorations, each with the program and the settings that made it.
// Every run has a key of its own, so neither a later run nor another tab writes over it.
import { computed, type ReadonlySignal, signal } from "@preact/signals";
import {
  areRunsHeld,
  catalog,
  type ExploreGraph,
  holdRuns,
  nameOfProgram,
  type ProgramChoice,
  requireByName,
  type SearchResult,
} from "phasewalk";
import { codeDigest, programDigest } from "../document/digest.ts";
import { choice, reward, visit } from "../document/work.ts";
import { Collection, newKey, type SavedFile, together } from "./collection.ts";

export interface KeptRun {
  choice: ProgramChoice;
  reward: string;
  options: object;
  /** An exploration's graph lacks the edges that changed nothing, which are most. `edgeCount` counts them too. */
  result: SearchResult & { graph?: ExploreGraph; edgeCount?: number };
}

interface Listing {
  /** Identifies the program and the reward. */
  subject: string;
  programName: string;
  reward: string;
  algorithm: string;
  options: Record<string, unknown>;
  cost: number;
  unit: string;
  /** In milliseconds since 1970. */
  time: number;
  isHeld: boolean;
}

export interface KeptResult extends Listing {
  key: string;
}

/** How many results are kept for one algorithm, program and reward. The one with the lowest cost is kept as well. */
export const mostKeptResults = 10;

const listings = new Collection<Listing>({ name: "results", version: 1 });
const runs = new Collection<KeptRun>({ name: "runs", version: 1, asFile: fileOf });

/** The keys of the results that this tab made or opened, the latest first. It shows these before another tab's. */
const picked = signal<string[]>([]);

/** The latest first. */
export const keptResults = computed(() =>
  [...listings.entries.value]
    .map(([key, listing]): KeptResult => ({ ...listing, key }))
    .sort((a, b) => b.time - a.time),
);

export const loadResultList = (): Promise<void> => listings.loadAll();

function subjectOf(program: ProgramChoice, rewardName: string): string {
  const dependsOnInput = /^(Executed|Runtime)/.test(rewardName);
  return `${dependsOnInput ? programDigest(program) : codeDigest(program)} ${rewardName}`;
}

const subject = computed(() => subjectOf(choice.value, reward.value.name));

function resultsOf(wanted: string, algorithm: string): KeptResult[] {
  return keptResults.value.filter((result) => result.subject === wanted && result.algorithm === algorithm);
}

/** A Q table is saved as the file that Open a table reads. */
function fileOf(key: string, { options, reward, result }: KeptRun): SavedFile {
  const { programName = "", algorithm } = listings.entries.peek().get(key) ?? {};
  const stem = programName.replace(/\.\w+$/, "") || "program";
  return result.table
    ? { name: `${stem}-q-table.json`, data: JSON.stringify(result.table) }
    : { name: `${stem}-${algorithm}.json`, data: JSON.stringify({ reward, options, ...result }) };
}

function compacted(result: KeptRun["result"]): KeptRun["result"] {
  if (!result.graph) return result;
  const { nodes, edges } = result.graph;
  const graph = { nodes, edges: edges.filter(({ kind }) => kind !== "self_pruned") };
  return { ...result, graph, edgeCount: edges.length };
}

export function keepResult(algorithm: string, run: KeptRun): void {
  const key = newKey();
  // The Q table that a run started from is not kept, since the table in its result includes it.
  const options = Object.fromEntries(Object.entries(run.options).filter(([name]) => name !== "table"));
  const listing: Listing = {
    subject: subjectOf(run.choice, run.reward),
    programName: nameOfProgram(run.choice.program) || (run.choice.benchmark ?? ""),
    reward: run.reward,
    algorithm,
    options,
    cost: run.result.best.cost,
    unit: requireByName(catalog.rewards, "reward", run.reward).unit,
    time: Date.now(),
    isHeld: areRunsHeld(run.choice),
  };
  void listings.set(key, listing);
  void runs.set(key, { ...run, options, result: compacted(run.result) });
  picked.value = [key, ...picked.peek()];

  const others = resultsOf(listing.subject, algorithm);
  const [best] = others.toSorted((a, b) => a.cost - b.cost);
  for (const old of others.slice(mostKeptResults).filter((other) => other !== best)) {
    void listings.set(old.key, undefined);
    void runs.set(old.key, undefined);
  }
}

/** The result to show for this algorithm, on the open program and reward. It is read from storage when first looked at. */
export function keptRunOf(algorithm: string): ReadonlySignal<KeptRun | undefined> {
  const stored = computed(() => {
    const keys = resultsOf(subject.value, algorithm).map(({ key }) => key);
    const key = picked.value.find((own) => keys.includes(own)) ?? keys[0];
    if (key === undefined) return undefined;
    const run = runs.entries.value.get(key);
    if (!run) void runs.load(key);
    return run;
  });
  // If the open choice is another object, as with other input, return a copy, since verdicts are remembered by a
  // result's identity.
  return computed(() => {
    const run = stored.value;
    return !run || run.choice === choice.value ? run : { ...run, choice: choice.value, result: { ...run.result } };
  });
}

async function requireRun({ key }: KeptResult): Promise<KeptRun> {
  const run = await runs.load(key);
  if (!run) throw new Error("That result is no longer stored. Another tab may have deleted it.");
  return run;
}

/** Opens its program and reward, and makes it the result that its algorithm's view shows. */
export async function pickResult(result: KeptResult): Promise<void> {
  const run = await requireRun(result);
  picked.value = [result.key, ...picked.peek()];
  if (result.subject === subject.peek()) return;
  if (result.isHeld) holdRuns(run.choice);
  visit({ choice: run.choice, reward: run.reward });
}

export async function exportResult(result: KeptResult): Promise<SavedFile> {
  return fileOf(result.key, await requireRun(result));
}

/** Resolves to the function that brings it back. */
export async function deleteResult({ key }: KeptResult): Promise<() => void> {
  await runs.load(key);
  return together(listings.remove(key), runs.remove(key));
}
