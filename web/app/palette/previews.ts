// What each action would do to a state, worked out on the workers while no search needs them.
import { type Evaluation, evaluateAll } from "phasewalk";
import { useEffect, useState } from "preact/hooks";
import { isSearching, notify, offeredActions, rules, type State } from "../state/index.ts";

export type Preview = { kind: "changes"; change: number } | { kind: "no-op" } | { kind: "fails"; error: string };
/** By the action's name. */
export type Previews = ReadonlyMap<string, Preview>;

/** The step's own result is drawn first, and someone who clicks on does not start a round each time. */
const startMilliseconds = 120;
const redrawMilliseconds = 200;

const byState = new WeakMap<State, Map<string, Preview>>();

function previewOf(state: State, result: Evaluation): Preview {
  if ("error" in result) return { kind: "fails", error: result.error };
  return result.fingerprint === state.fingerprint
    ? { kind: "no-op" }
    : { kind: "changes", change: result.cost - state.cost };
}

export function isComplete(previews: Previews): boolean {
  return !rules.value.previews || offeredActions.value.every(({ name }) => previews.has(name));
}

/** Those known so far. The component is drawn again as more come in. */
export function usePreviews(state: State | undefined): Previews {
  const [, setCount] = useState({});
  const [attempts, setAttempts] = useState(0);
  const [actions, areOn] = [offeredActions.value, rules.value.previews];
  const known = (state && areOn ? byState.get(state) : undefined) ?? new Map<string, Preview>();
  if (state && areOn) byState.set(state, known);
  const isPaused = isSearching.value;

  useEffect(() => {
    if (!state || isPaused || isComplete(known)) return;
    const stop = new AbortController();
    const names = actions.map(({ name }) => name).filter((name) => !known.has(name));
    const redraws = setInterval(() => setCount({}), redrawMilliseconds);
    const start = setTimeout(async () => {
      await evaluateAll({
        program: state.session.program,
        reward: state.session.reward.name,
        sequences: names.map((name) => [...state.actions, name]),
        signal: stop.signal,
        onResult: (index, result) => known.set(names[index] as string, previewOf(state, result)),
      }).catch((error: unknown) => stop.signal.aborted || notify(error, "error", () => setAttempts((old) => old + 1)));
      clearInterval(redraws);
      if (!stop.signal.aborted) setCount({});
    }, startMilliseconds);
    return () => {
      stop.abort();
      clearTimeout(start);
      clearInterval(redraws);
    };
  }, [state, isPaused, actions, areOn, attempts]);
  return known;
}
