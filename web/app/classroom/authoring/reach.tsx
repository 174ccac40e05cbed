// Telling a teacher whether the target can be reached, while the rules are being typed.
import type { Scored } from "phasewalk";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { type AssignmentRules, rewardOf } from "../../../classroom/assignment.ts";
import { brokenRule } from "../../../classroom/check.ts";
import { findReach } from "../../../classroom/reach.ts";
import { LoadButton } from "../../searching/parts.tsx";
import { choice, isHeld, last, messageOf } from "../../state/index.ts";
import { Button, Failure, formatCount, Note, plural, useAsync } from "../../ui/index.ts";

const pauseMilliseconds = 500;
const firstSeconds = 10;

interface Finding {
  best?: Pick<Scored, "cost" | "actions"> | undefined;
  isOptimal?: boolean;
  isOver?: boolean;
  error?: string | undefined;
}

export interface ReachState extends Finding {
  searchLonger(): void;
}

/** The best within the rules: what the search has found, or the teacher's own sequence if that is better. */
export function useReach(rules: AssignmentRules | undefined): ReachState {
  const [found, setFound] = useState<Finding & { rules?: AssignmentRules }>({});
  const [longer, setLonger] = useState({ rules, seconds: firstSeconds });
  const seconds = longer.rules === rules ? longer.seconds : firstSeconds;
  useEffect(() => {
    if (!rules) return;
    const leave = new AbortController();
    const report = (finding: Finding): unknown => leave.signal.aborted || setFound({ ...finding, rules });
    const timer = setTimeout(() => {
      const end = new AbortController();
      const { signal } = end;
      // AbortSignal.any would need Safari 17.4.
      for (const cause of [leave.signal, AbortSignal.timeout(1000 * seconds)]) cause.onabort = () => end.abort();
      // The playground's own choice, which knows whether its program may run.
      findReach(rules, { signal, choice: choice.peek(), onBetter: (best) => report({ best }) }).then(
        (reach) => report({ ...reach, isOver: true }),
        (error: unknown) => report({ error: messageOf(error), isOver: true }),
      );
    }, pauseMilliseconds);
    return () => {
      clearTimeout(timer);
      leave.abort();
    };
  }, [rules, longer.rules === rules && longer, isHeld.value]);

  const state = last.value;
  const own = useAsync(
    () => rules && state && brokenRule(rules, state.actions).then((broken) => (broken ? undefined : state)),
    [rules, state],
  ).value;
  const finding = found.rules === rules ? found : {};
  const isOwnBetter = own && own.cost < (finding.best?.cost ?? Number.POSITIVE_INFINITY);
  return {
    ...finding,
    ...(isOwnBetter && { best: own, isOptimal: false }),
    searchLonger() {
      setFound({ ...found, isOver: false, error: undefined });
      setLonger({ rules, seconds: (found.error ? 1 : 6) * seconds });
    },
  };
}

interface ReachNoteProps {
  rules: AssignmentRules;
  reach: ReachState;
  /** NaN while there is none. */
  target: number;
  onTarget: (cost: number) => void;
}

function headlineOf({ best, isOptimal, isOver }: Finding, target: number): string {
  if (best && best.cost <= target)
    return best.actions.length > 0 ? "The target is reachable." : "The target is met with no steps at all.";
  if (!isOver) return "Searching within these rules…";
  if (Number.isNaN(target)) return "Choose a target.";
  return isOptimal ? "The target cannot be reached." : "No way to the target was found, though there may be one.";
}

export function ReachNote({ rules, reach, target, onTarget }: ReachNoteProps): JSX.Element {
  const { best, isOptimal, isOver, error } = reach;
  if (error) return <Failure error={error} retry={reach.searchLonger} />;
  const isDoubtful = best && (best.cost <= target ? best.actions.length === 0 : isOver && !Number.isNaN(target));
  const lead = isOptimal
    ? "Every sequence was tried, and the best gives"
    : `The best found${isOver ? "" : " so far"} gives`;
  return (
    <div class="stack" data-testid="reach" aria-busy={!isOver}>
      <Note kind={isDoubtful ? "warning" : "info"}>
        <b>{headlineOf(reach, target)}</b>{" "}
        {best &&
          `${lead} ${formatCount(best.cost)} ${rewardOf(rules).unit}, in ${plural(best.actions.length, "step")}.`}
      </Note>
      <div class="row">
        {best && best.cost !== target && (
          <Button onClick={() => onTarget(best.cost)}>Make {formatCount(best.cost)} the target</Button>
        )}
        {best && <LoadButton actions={best.actions} />}
        {isOver && !isOptimal && <Button onClick={reach.searchLonger}>Search longer</Button>}
      </div>
    </div>
  );
}
