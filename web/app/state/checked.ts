// Whether the sequence keeps the program's meaning. The checker's interpreter contains the program, so this needs no
// click, even for a program that came in a link.
import { computed, effect, signal } from "@preact/signals";
import { notChecked, type Validation, validate } from "phasewalk";
import { messageOf } from "./base/notices.ts";
import { isSearching } from "./searches.ts";
import type { State } from "./session.ts";
import { last, positionAfter } from "./shown.ts";

/** The check starts once the sequence has stayed the same for this long. */
const quietMilliseconds = 300;

const verdicts = new WeakMap<State, Validation>();
const verdictCount = signal(0);

/** The verdict on the whole sequence. Undefined until it is in, and while there are no steps. */
export const sequenceCheck = computed(() => {
  verdictCount.value;
  return last.value && verdicts.get(last.value);
});

export const positionOfCulprit = ({ culprit }: Validation): number => positionAfter(culprit?.step);

/** The position after the step that makes wrong code, or -1. */
export const wrongPosition = computed(() => (sequenceCheck.value ? positionOfCulprit(sequenceCheck.value) : -1));

async function check(state: State, signal: AbortSignal): Promise<void> {
  const verdict = await validate({ program: state.session.program, actions: state.actions, run: false, signal }).catch(
    (error: unknown) => notChecked(messageOf(error)),
  );
  if (signal.aborted) return;
  verdicts.set(state, verdict);
  verdictCount.value++;
}

/** Checks each sequence that the user leaves alone for a moment, unless a search needs the workers. */
export function checkWhenIdle(): void {
  effect(() => {
    const state = last.value;
    if (!state || state.actions.length === 0 || isSearching.value || verdicts.has(state)) return undefined;
    const stop = new AbortController();
    const timer = setTimeout(() => void check(state, stop.signal), quietMilliseconds);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  });
}
