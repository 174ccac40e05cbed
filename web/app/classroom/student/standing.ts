// Where the playground's work stands against the open task, by the same checks that marking makes.
import { untracked } from "@preact/signals";
import type { SearchResult } from "phasewalk";
import { useLayoutEffect, useRef } from "preact/hooks";
import { brokenRule, judge, type Verdict } from "../../../classroom/check.ts";
import {
  type Attempt,
  type Bench,
  type SearchGoal,
  type SearchSettings,
  searchSettingsOf,
} from "../../../classroom/goals.ts";
import { type CostRow, judgePass } from "../../../classroom/pass-bench.ts";
import {
  exploration,
  isHeld,
  last,
  type Session,
  searching,
  settings,
  shownExploration,
  shownSearch,
  view,
} from "../../state/index.ts";
import { useAsync } from "../../ui/index.ts";
import { showView } from "../../ui/show-view.ts";
import { answersOf, attemptOn, fillIn, isOnTask, type Task } from "../common/tasks.ts";
import { isKept, saveVerdict, shownAttempt } from "./attempts.ts";

export interface Standing {
  attempt: Attempt;
  /** A rule that the steps break. Then there is no verdict. */
  broken?: string;
  verdict?: Verdict;
  /** For a pass, its cost on each program beside that of LLVM's own. */
  rows?: CostRow[];
}

/** These change what a search shows, and not what it finds. */
const idleOptions = ["algorithm", "graph", "logEvery", "maxStates", "showTopn", "workers"];

function spelling(options: object): string {
  const entries = Object.entries(options).filter(([name]) => !idleOptions.includes(name));
  return entries
    .map(([name, value]) => `${name}=${value}`.replace(/\s/g, ""))
    .sort()
    .join();
}

export const runnerOf = (algorithm: string) => (algorithm === "explore" ? exploration : searching);

const shownRunOf = (algorithm: string) => (algorithm === "explore" ? shownExploration.value : shownSearch(algorithm));

/** The result that the views show counts wherever and whenever it was started, if it had the goal's options. */
function finishedSearch(algorithm: string, options: SearchSettings): SearchResult | undefined {
  const run = untracked(() => shownRunOf(algorithm));
  return run && spelling(run.options) === spelling(options) ? run.result : undefined;
}

export function startGoalSearch({ assignment }: Task, goal: SearchGoal): void {
  const answers = answersOf(assignment);
  const options = searchSettingsOf(goal, { answers });
  if (!options) return;
  fillIn(assignment, answers);
  if (view.value !== "states" && assignment.settings?.view) showView(assignment.settings.view);
  if (goal.algorithm === "explore")
    void exploration.start({ ...options, graph: true, maxStates: goal.evaluations + 1 });
  else void searching.start({ ...options, algorithm: goal.algorithm });
}

function benchOn(session: Session): Bench {
  return {
    after: async (steps) => (await session.stateAfter(steps)).env,
    search: async (algorithm, options) => finishedSearch(algorithm, options),
  };
}

/** While the next is worked out, `standing` is the last one, so that nothing flickers. */
export function useStanding(task: Task): {
  standing: Standing | undefined;
  isCurrent: boolean;
  error?: string;
  retry?: () => void;
} {
  const { assignment } = task;
  const state = isOnTask.value && settings.value.begun ? last.value : undefined;
  const answers = answersOf(assignment);
  const result = useAsync(() => {
    if (!state) return undefined;
    if (assignment.pass) {
      const written = untracked(() => attemptOn(assignment));
      return judgePass(assignment, written).then((judged): Standing => ({ attempt: written, ...judged }));
    }
    const attempt = { passes: state.actions, answers };
    return brokenRule(assignment, attempt.passes).then(
      async (broken): Promise<Standing> =>
        broken ? { attempt, broken } : { attempt, verdict: await judge(assignment, attempt, benchOn(state.session)) },
    );
  }, [
    assignment,
    state,
    JSON.stringify(answers),
    ...assignment.goals.map((goal) => goal.kind === "search" && shownRunOf(goal.algorithm)?.result),
    isHeld.value,
  ]);

  const isOwn = shownAttempt.value && isKept(shownAttempt.value);
  // Not a later effect, by which time the playground may show something else.
  useLayoutEffect(() => {
    const { attempt, verdict } = result.value ?? {};
    if (attempt && verdict) saveVerdict(attempt, verdict);
  }, [result, isOwn]);

  const latest = useRef<Standing | undefined>(undefined);
  if (result.status !== "pending" || !isOnTask.value) latest.current = result.value;
  const failure = result.status === "failed" && { error: result.error, retry: result.retry };
  return { standing: latest.current, isCurrent: result.status === "done", ...failure };
}
