// The hand-ins that a teacher has collected. They are kept in this browser, in a pile for each assignment.
import { batch, computed, effect, untracked } from "@preact/signals";
import { type Assignment, hashOfAssignment } from "../../../classroom/assignment.ts";
import { asDeliveries } from "../../../classroom/copies.ts";
import { decodeText, hashOf, kindOf } from "../../../classroom/documents.ts";
import type { Found } from "../../../classroom/find.ts";
import { gather } from "../../../classroom/gather.ts";
import { type Hidden, readForMarking } from "../../../classroom/marking-file.ts";
import {
  type Batch,
  commonestSubject,
  linksOf,
  type PileRow,
  pileHashOf,
  pileOf,
  type Subject,
  withRemoval,
} from "../../../classroom/piles.ts";
import { Collection, changeSetting, messageOf, notify, offerUndo, settings } from "../../state/index.ts";
import { plural } from "../../ui/index.ts";
import { bytesOf, fileStem } from "../common/files.ts";
import { keepHidden, loadHidden } from "../common/hidden-programs.ts";
import { keepAssignment, library } from "../common/library.ts";
import { goTo } from "../common/place.ts";

/** By the hash of what each holds, so that a file that is added twice is listed once. */
const batches = new Collection<Batch>({
  name: "hand-ins",
  version: 1,
  asFile: (_key, { name, entries }) => ({ name: `${fileStem(name)}.hand-ins.csv`, data: linksOf(entries) }),
});

const known = computed(() => [...library.value].map(([hash, { assignment }]) => ({ hash, title: assignment.title })));
const oldestFirst = computed(() => [...batches.entries.value.values()].sort((a, b) => a.added - b.added));

/** This browser's assignments, and then those that only hand-ins name. */
export const subjects = computed((): Subject[] => {
  const all = [...known.value, ...oldestFirst.value.map(({ subject }) => subject)];
  const own = all.filter((subject) => pileHashOf(subject, known.value) === subject.hash);
  return [...new Map(own.map((subject) => [subject.hash, subject])).values()];
});

/** The one that the address names, or else the one that was last added to. */
export const pileHash = computed(() => {
  const named = subjects.value.find(({ hash }) => hash === settings.value.pile);
  const subject = named ?? oldestFirst.value.at(-1)?.subject ?? known.value.at(-1);
  return subject ? pileHashOf(subject, known.value) : "";
});

export const pile = computed(() => pileOf(pileHash.value, [...batches.entries.value], known.value));

export const showPile = (hash: string): void => changeSetting("pile", hash);

interface Given {
  assignment: Assignment;
  hidden?: Hidden;
}

function keep({ assignment, hidden }: Given): void {
  void keepAssignment(assignment);
  if (hidden) keepHidden(assignment, hidden);
}

export function choose(given: Given): void {
  keep(given);
  showPile(hashOfAssignment(given.assignment));
}

/** They go to the pile that most of them answer, which is then shown. */
function add(deliveries: Pick<Batch, "name" | "entries">[]): Promise<unknown> {
  const shown = subjects.peek().find(({ hash }) => hash === pileHash.peek()) ?? { hash: "", title: "" };
  const common = commonestSubject(deliveries.flatMap(({ entries }) => entries)) ?? shown;
  const added = Date.now();
  const store = ({ name, entries }: Pick<Batch, "name" | "entries">): Promise<boolean> => {
    // One table may be of another week than the rest.
    const subject = (entries.length > 1 && commonestSubject(entries)) || common;
    const key = hashOf(JSON.stringify([subject.hash, entries]));
    return batches.change(key, (old) => ({ name, subject, entries, ...old, added }));
  };
  return batch(() => {
    showPile(pileHashOf(common, known.peek()));
    return Promise.all(deliveries.map(store));
  });
}

async function readFile(file: File): Promise<Found[] | Given> {
  const { name } = file;
  try {
    const data = await bytesOf(file);
    const kind = /\.json$/i.test(name) && kindOf(decodeText(data));
    return kind === "assignment" || kind === "marking" ? readForMarking(data) : await gather({ name, data });
  } catch (error) {
    return [{ source: name, sender: "", problem: `It cannot be read. ${messageOf(error)}` }];
  }
}

export async function addFiles(picked: File[]): Promise<void> {
  await loadPiles();
  const files: { name: string; found: Found[] }[] = [];
  const assignments: [name: string, Given][] = [];
  for (const file of picked) {
    const content = await readFile(file);
    if (Array.isArray(content)) files.push({ name: file.name, found: content });
    else assignments.push([file.name, content]);
  }
  const deliveries = asDeliveries(files).map((group) => ({
    name: group.length > 1 ? `${group[0].name} and ${plural(group.length - 1, "more file")}` : group[0].name,
    entries: group.flatMap(({ found }) => found),
  }));
  if (deliveries.length > 0) void add(deliveries);
  for (const [name, given] of assignments) {
    const { assignment } = given;
    // One among the students' files must not replace the teacher's own.
    if (files.length === 0 || !library.peek().has(pileHash.peek())) {
      keep(given);
      if (files.length === 0) showPile(hashOfAssignment(assignment));
    } else if (hashOfAssignment(assignment) !== pileHash.peek()) {
      notify(`${name} is another assignment, and was left out.`, "warning");
    } else if (given.hidden) {
      notify(
        `${name} came among the hand-ins, and was left out. If it is yours, open it under The assignment.`,
        "warning",
      );
    }
  }
}

export function addPasted(entries: Found[]): void {
  void add([{ name: "Pasted", entries }]);
}

export function removeBatches(keys: string[], what: string): void {
  const restorers = batch(() => {
    // Otherwise another pile could take the place of one that is now empty.
    showPile(pileHash.peek());
    return keys.map((key) => batches.remove(key));
  });
  offerUndo(`Removed ${what}.`, () => {
    for (const restore of restorers) restore();
  });
}

/** A removed row stays listed, so that it can be put back and a newer download does not bring it again. */
export function setRowRemoved({ copies }: PileRow, isRemoved: boolean): void {
  const hash = pileHash.peek();
  for (const { batch: key, index } of copies)
    void batches.change(key, (old) => old && withRemoval(old, index, hash, isRemoved));
}

export async function loadPiles(): Promise<void> {
  await Promise.all([batches.loadAll(), loadHidden()]);
}

/** Once it is stored, the address drops the link, so that a reload does not bring back one that was removed. */
async function takeLink(token: string): Promise<void> {
  const [found] = await Promise.all([gather({ name: "Link", data: token }), loadPiles()]);
  const entries = found.map((entry) => ({ ...entry, source: "Link" }));
  await add([{ name: `Link${found[0]?.handIn ? ` of ${found[0].handIn.name}` : ""}`, entries }]);
  if (settings.peek().handin === token) goTo({ classroom: "mark", pile: pileHash.peek() });
}

const linked = computed(() => settings.value.handin);
effect(() => {
  const token = linked.value;
  if (token) untracked(() => void takeLink(token));
});
