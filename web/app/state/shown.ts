// The engine's view of the work. Each value here is derived from today's work or is undefined, so
// nothing stale can be shown.
import { computed, effect, signal } from "@preact/signals";
import { catalog, findByName, type ProgramChoice, preloadFirstPart, type RewardInfo } from "phasewalk";
import { fetchRestOfLlvm } from "./back-ends.ts";
import { type FirstScreen, firstScreenPath } from "./base/first-screen.ts";
import { messageOf, notify } from "./base/notices.ts";
import { choice, isOpening, reward, selected, steps } from "./document/work.ts";
import { type Outcome, Session, type State } from "./session.ts";

interface Loaded {
  choice: ProgramChoice;
  reward: RewardInfo;
  session?: Session;
  error?: unknown;
}

/** The share of LLVM's first part that has arrived, until it has been compiled. */
export const download = signal<number | undefined>(0);

/** It waits out a failed download, which the user can try again. */
export const llvmIsLoaded = new Promise<void>((resolve) => download.subscribe((share) => share ?? resolve()));

const loaded = signal<Loaded | undefined>(undefined);
const attempts = signal(0);
const stepsTaken = signal(0);

const upToDate = computed(() => {
  const latest = loaded.value;
  return latest?.choice === choice.value && latest.reward === reward.value ? latest : undefined;
});

export const session = computed(() => (isOpening.value ? undefined : upToDate.value?.session));
const fetchedScreen = signal<{ choice: ProgramChoice; screen: FirstScreen } | undefined>(undefined);

/** What is known of today's program without LLVM. Only a program that was opened during LLVM's download has it. */
export const firstScreen = computed(() => {
  const fetched = fetchedScreen.value;
  const suits = fetched?.choice === choice.value && reward.value.name === catalog.defaultReward && !isOpening.value;
  return suits ? fetched.screen : undefined;
});

async function fetchFirstScreen(wanted: ProgramChoice): Promise<void> {
  const { benchmark = "", target = catalog.targets[0]?.name, ...options } = wanted;
  const row = findByName(catalog.benchmarks, benchmark);
  if (!row || target !== catalog.targets[0]?.name || Object.values(options).some(Boolean)) return;
  const response = await fetch(firstScreenPath(row.name));
  fetchedScreen.value = { choice: wanted, screen: await response.json() };
}

/** Why there is no session, if it is not just on its way. */
export const loadFailure = computed(() => upToDate.value?.error);
export const loadError = computed(() => (loadFailure.value ? messageOf(loadFailure.value) : undefined));

/** The start, then the outcome of each step as far as the replay has come. A disabled step repeats the state. */
export const trace = computed<Outcome[]>(() => {
  stepsTaken.value;
  const open = session.value;
  if (!open) return [];
  let state = open.start;
  const outcomes: Outcome[] = [{ state }];
  for (const step of steps.value) {
    const outcome = step.disabled ? { state } : open.known(state, step.name);
    if (!outcome) break;
    outcomes.push(outcome);
    state = outcome.state;
  }
  return outcomes;
});

/** The selected state, the one before the selected step, and the one at the end of the sequence. */
export const shown = computed<State | undefined>(() => trace.value[selected.value]?.state);
export const shownBefore = computed<State | undefined>(() => trace.value[selected.value - 1]?.state);
export const last = computed<State | undefined>(() => trace.value[steps.value.length]?.state);

/** The position at which so many steps have run. It is later than that count if some before it are disabled or failed. */
export function positionAfter(count: number | undefined): number {
  return trace.value.findIndex(({ state }) => state.actions.length === count);
}

/** Why the step that ends at this position did not run, if it did not. */
export function whyPassedOver(position: number): "off" | "failed" | undefined {
  if (steps.value[position - 1]?.disabled) return "off";
  return trace.value[position]?.error ? "failed" : undefined;
}

export function retryLoading(): void {
  attempts.value++;
}

/** A step may have failed for want of memory, time or a download. */
export function retrySteps(): void {
  session.peek()?.forgetFailures();
  stepsTaken.value++;
}

async function load(wanted: Loaded, stop: AbortSignal): Promise<void> {
  const previous = loaded.peek()?.session;
  loaded.value = undefined;
  try {
    // First, so that on a slow line it does not share the line with LLVM. The page can do without it.
    if (download.peek() !== undefined) await fetchFirstScreen(wanted.choice).catch(() => {});
    await preloadFirstPart((progress) => {
      // In whole percents, so that a slow processor does not redraw for each chunk.
      download.value = Math.min(1, Math.floor((100 * progress.loaded) / progress.total) / 100);
    });
    download.value = undefined;
    // First, so that the new session takes over the worker that no search occupies.
    await previous?.close();
    if (stop.aborted) return;
    const opened = await Session.open(wanted.choice, wanted.reward);
    if (stop.aborted) return await opened.close();
    loaded.value = { ...wanted, session: opened };
    fetchRestOfLlvm();
    await opened.measureBaselines().catch((error: unknown) => stop.aborted || notify(error, "error", retryLoading));
  } catch (error) {
    if (!stop.aborted) loaded.value = { ...wanted, error };
  }
}

/** Keeps the engine in step with the work. */
export function followWork(): void {
  effect(() => {
    attempts.value;
    const stop = new AbortController();
    void load({ choice: choice.value, reward: reward.value }, stop.signal);
    return () => stop.abort();
  });
  effect(() => {
    const reached = trace.value.at(-1)?.state;
    const next = steps.value[trace.value.length - 1];
    if (reached && next) void reached.session.step(reached, next.name).then(() => stepsTaken.value++);
  });
}
