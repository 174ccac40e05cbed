// The user's agents. Each change is stored at once, and each file apart, so that two tabs can edit two files.
import { computed, signal } from "@preact/signals";
import greedy from "../../../docs/examples/agents/greedy.mjs?raw";
import qLearning from "../../../docs/examples/agents/q-learning.mjs?raw";
import random from "../../../docs/examples/agents/random.mjs?raw";
import { setting } from "../state/index.ts";
import { stemOf } from "../ui/index.ts";

const version = 1;
const keyPrefix = "phasewalk-agent:";
const mostBytes = 1 << 20;

export const templates = new Map([
  ["random.mjs", random],
  ["greedy.mjs", greedy],
  ["q-learning.mjs", qLearning],
]);

/** Files that another version stored. They are neither shown nor overwritten. */
const foreign = new Set<string>();

function readRecord(key: string): string | undefined {
  try {
    const record = JSON.parse(localStorage.getItem(key) ?? "");
    if (record.version === version) return String(record.code);
    foreign.add(key);
  } catch {
    // It is gone or damaged.
  }
  return undefined;
}

function storedKeys(): string[] {
  try {
    return Object.keys(localStorage).sort();
  } catch {
    return [];
  }
}

/** Edited templates, and files that were opened. */
const own = signal(new Map<string, string>());
const chosen = setting("agent", "random.mjs");

/** Why the latest change will not outlast this tab. */
export const storageProblem = signal<string | undefined>(undefined);
export const fileNames = computed(() => [...new Set([...templates.keys(), ...own.value.keys()])]);
export const fileName = computed(() => (fileNames.value.includes(chosen.value) ? chosen.value : "random.mjs"));
export const code = computed(() => own.value.get(fileName.value) ?? templates.get(fileName.value) ?? "");

function remember(name: string, text: string | undefined): void {
  const next = new Map(own.peek());
  if (text === undefined) next.delete(name);
  else next.set(name, text);
  own.value = next;
}

function follow(key: string | null): void {
  if (key?.startsWith(keyPrefix)) remember(key.slice(keyPrefix.length), readRecord(key));
}

for (const key of storedKeys()) follow(key);
addEventListener("storage", ({ key }) => follow(key));

export function chooseFile(name: string): void {
  chosen.value = name;
}

/** Without text, a template goes back to what it was, and any other file is removed. */
export function writeFile(name: string, text: string | undefined): void {
  const key = keyPrefix + name;
  remember(name, text);
  storageProblem.value = foreign.has(key)
    ? `A later Phasewalk stored ${name}, so this one leaves it alone.`
    : undefined;
  if (storageProblem.peek()) return;
  try {
    if (text === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify({ version, code: text }));
  } catch {
    storageProblem.value = "The browser's storage is full or switched off.";
  }
}

/** It never replaces other code: a name that is taken gets a number. */
function addFile(stem: string, text: string): void {
  let name = `${stem}.mjs`;
  for (let copy = 2; (own.peek().get(name) ?? templates.get(name) ?? text) !== text; copy++)
    name = `${stem}-${copy}.mjs`;
  writeFile(name, text);
  chooseFile(name);
}

/** Gives the function that brings it back. */
export function removeFile(name: string): () => void {
  const text = own.peek().get(name);
  writeFile(name, undefined);
  return () => {
    if (text === undefined) return;
    if (own.peek().has(name)) return addFile(stemOf(name), text);
    writeFile(name, text);
    chooseFile(name);
  };
}

export async function openFile(file: File): Promise<void> {
  if (file.size > mostBytes) throw new Error(`${file.name} is over the limit of ${mostBytes >> 20} MiB for an agent.`);
  const text = (await file.text()).replace(/\r\n?/g, "\n");
  if (text.includes("\0")) throw new Error(`${file.name} is not UTF-8 text.`);
  addFile(stemOf(file.name), text);
}

const identities = new Map<string, object>();

/** What stands for the file in the editor, which keeps each file's undo apart. */
export function identityOf(name: string): object {
  const identity = identities.get(name) ?? {};
  identities.set(name, identity);
  return identity;
}
