// The assignment that a teacher is writing, with its program. It is kept until the next one, and tabs share it.
import { batch, computed } from "@preact/signals";
import { areRunsHeld, filesOf, holdRuns, isPassFile } from "phasewalk";
import { type Assignment, hashOfAssignment } from "../../../classroom/assignment.ts";
import { identityOf } from "../../../classroom/program.ts";
import { Collection, firstWork, lastCause, offerUndo, visit, type Work, work } from "../../state/index.ts";
import { ifAllowed } from "../../state/storage/afresh.ts";
import { fileStem } from "../common/files.ts";
import { hiddenOf, keepHidden, loadHidden } from "../common/hidden-programs.ts";
import { allWordings, library, preferWording } from "../common/library.ts";
import { course, showAttempt } from "../common/tasks.ts";
import { blankForm, type Form, formOf, hasText, hiddenIn, readForm, textOf } from "./form.ts";

/** What the assignment is on. */
interface Subject extends Pick<Work, "choice" | "reward"> {
  /** It came from somebody else, and may not run without a click. */
  isHeld: boolean;
}

interface Draft {
  form: Form;
  /** The hash of the assignment that was made of it, until it is changed. */
  made?: string;
}

/** Where the release 0.1 kept the form, without a program, in localStorage. */
const releasedKey = "phasewalk-assignment-form";
const key = "draft";

// Two collections, so that a keystroke does not store the program again.
const drafts = new Collection<Draft>({
  name: "assignment-draft",
  version: 1,
  asFile: (_key, { form }) => ({ name: `${fileStem(form.title)}.draft.md`, data: textOf(form) }),
});
const subjects = new Collection<Subject>({ name: "assignment-draft-program", version: 1 });

/** The course that is being bundled: its title, and its tasks by their keys. */
const outlines = new Collection<{ title: string; keys: string[] }>({ name: "course-draft", version: 1 });
export const outline = computed(() => outlines.entries.value.get(key) ?? { title: "", keys: [] });
export const changeOutline = (changes: Partial<typeof outline.value>): void =>
  void outlines.set(key, { ...outline.peek(), ...changes });

const draft = computed(() => drafts.entries.value.get(key));
const subject = computed(() => subjects.entries.value.get(key));

export const form = computed(() => draft.value?.form ?? blankForm);
export const made = computed(() => library.value.get(draft.value?.made ?? "")?.assignment);

/** A teacher edits a pass while setting a task on it, and that makes no other program. */
function spell({ choice, reward }: Pick<Work, "choice" | "reward">): string {
  const program = choice.program && filesOf(choice.program).filter((file) => !isPassFile(file));
  return `${reward} ${identityOf({ ...choice, program })}`;
}

const shownSpelling = computed(() => spell(work.value));
const ownSpelling = computed(() => subject.value && spell(subject.value));

/** The draft's program and reward, if the playground has others. */
export const absentSubject = computed(() =>
  hasText(form.value) && ownSpelling.value !== shownSpelling.value ? subject.value : undefined,
);

/** Puts the draft on the playground's program and reward. */
export function moveDraftHere(): void {
  const { choice, reward } = work.peek();
  const isMoved = ownSpelling.peek() !== shownSpelling.peek();
  if (isMoved && draft.peek()?.made) void drafts.set(key, { form: form.peek() });
  void subjects.set(key, { choice, reward, isHeld: areRunsHeld(choice) });
}

export function openSubject({ choice, reward, isHeld }: Subject): void {
  if (isHeld) holdRuns(choice);
  visit({ choice, reward, steps: [] });
}

export function changeForm(changes: Partial<Form>): void {
  const isSettled = absentSubject.peek() || ownSpelling.peek() === shownSpelling.peek();
  batch(() => {
    if (!isSettled) moveDraftHere();
    void drafts.set(key, { form: { ...form.peek(), ...changes } });
  });
}

/** It throws if the form's hidden programs are not valid. */
export function keepAsMade(assignment: Assignment): void {
  const hidden = hiddenIn(form.peek(), assignment);
  batch(() => {
    if (assignment.pass) keepHidden(assignment, hidden);
    moveDraftHere();
    preferWording(assignment);
    void drafts.set(key, { form: form.peek(), made: hashOfAssignment(assignment) });
  });
}

/** Text that no assignment holds is replaced only after a question, and can be had back. */
export function startFrom(assignment: Assignment | undefined): void {
  const [old, oldSubject] = [draft.peek(), subject.peek()];
  const known = [...course.map((task) => task.assignment), ...allWordings.peek()];
  const isUnsaved =
    old && hasText(old.form) && !old.made && !known.some((other) => textOf(formOf(other)) === textOf(old.form));
  if (isUnsaved && !confirm("Replace the text that you have typed?")) return;
  batch(() => {
    if (assignment) showAttempt(assignment, assignment.solution ?? { passes: [], answers: {} });
    moveDraftHere();
    void drafts.set(key, { form: assignment ? formOf(assignment, hiddenOf(hashOfAssignment(assignment))) : blankForm });
  });
  if (!isUnsaved) return;
  offerUndo(`Replaced the draft '${old.form.title || "Untitled"}'.`, () => {
    void drafts.set(key, old);
    void subjects.set(key, oldSubject);
    if (oldSubject && absentSubject.peek()) openSubject(oldSubject);
  });
}

let hasBeenShown = false;

/**
 * For as long as the form is in sight, the draft goes with the teacher's changes of program and reward. A page that
 * was just opened on no program of its own takes the draft's, but only once, so that Back is not undone.
 */
export function followSubject(): () => void {
  const { choice, reward, steps } = work.peek();
  const isUntouched = steps.length === 0 && spell({ choice, reward }) === spell(firstWork);
  const absent = absentSubject.peek();
  if (absent && isUntouched && !hasBeenShown) openSubject(absent);
  hasBeenShown = true;

  let before = shownSpelling.peek();
  return shownSpelling.subscribe((now) => {
    if (now !== before && before === ownSpelling.peek() && lastCause.peek() !== "visit") moveDraftHere();
    before = now;
  });
}

export async function loadDraft(): Promise<void> {
  await Promise.all([drafts.load(key), subjects.load(key), outlines.load(key), loadHidden()]);
  const released = ifAllowed(() => readForm(localStorage.getItem(releasedKey) ?? ""));
  if (!released || hasText(form.peek())) return;
  if (await drafts.set(key, { form: released })) localStorage.removeItem(releasedKey);
}
