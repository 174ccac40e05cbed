// What playing either problem has in common: the list of decisions, the result, and the way through them.
import "./mlgo.css";
import { type DecisionState, PhasewalkError, type ProblemName, traceDecisions } from "phasewalk";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import {
  canRedo,
  canUndo,
  causeOfDifference,
  decisions,
  notify,
  redo,
  rules,
  session,
  setProgram,
  undo,
} from "../state/index.ts";
import { useGrowing } from "../ui/hooks/use-growing.ts";
import { useLatest } from "../ui/hooks/use-latest.ts";
import {
  Button,
  Empty,
  Failure,
  Figures,
  formatAgainst,
  Loading,
  Note,
  Panel,
  plural,
  Select,
  useAsync,
} from "../ui/index.ts";
import { PickList } from "../ui/lists/pick-list.tsx";
import { words } from "./problems.ts";
import { programFor, replay } from "./replays.ts";
import { trainers } from "./training.ts";

interface Position {
  /** The user's decisions, and then the heuristic's. */
  whole: DecisionState;
  /** The same compilation, as far as the shown decision. */
  asked: DecisionState;
}

export interface Turn extends Position {
  question: NonNullable<DecisionState["next"]>;
  /** The action that `whole` takes here. */
  taken: number;
  /** The cost after each legal action if the heuristic makes the rest, as these become known. */
  outcomes: Record<number, number>;
  choose(action: number): void;
}

const actionsOf = ({ path }: DecisionState): number[] => path.map(({ action }) => action);

async function positionOf(problem: ProblemName): Promise<Position> {
  const [made, shown] = [decisions[problem].made.value, decisions[problem].shown.value];
  const advisor = trainers[problem].advice.value;
  if (!made)
    throw new PhasewalkError("The link's decisions cannot be read. They are numbers, with commas between them.");
  const whole = await replay(problem, made, advisor);
  const index = Math.max(0, Math.min(shown, whole.path.length - 1));
  return { whole, asked: await replay(problem, actionsOf(whole).slice(0, index), advisor) };
}

function useOutcomes(
  problem: ProblemName,
  asked: DecisionState | undefined,
): ReturnType<typeof useGrowing<Turn["outcomes"]>> {
  return useGrowing<Turn["outcomes"]>(
    async (report, stop) => {
      if (!asked?.next || !rules.value.previews) return {};
      let outcomes = { [asked.next.heuristic]: asked.cost };
      for (const action of asked.next.legal) {
        report(outcomes);
        if (stop.aborted) break;
        const { cost } = await replay(problem, [...asked.decisions, action], trainers[problem].advice.peek());
        outcomes = { ...outcomes, [action]: cost };
      }
      return outcomes;
    },
    [asked, rules.value.previews],
  );
}

function DecisionList({ problem, position }: { problem: ProblemName; position: Position }): JSX.Element {
  const { whole } = position;
  const list = decisions[problem];
  return (
    <PickList
      label="Decisions"
      items={whole.path.map((decision, index) => ({ ...decision, index }))}
      chosen={Math.min(list.shown.value, whole.path.length - 1)}
      onChoose={(index) => list.show(index)}
    >
      {({ label, action, heuristic, index }) => (
        <>
          <span class="decision-number">{index + 1}</span>
          <span class="decision-label" title={label}>
            {words[problem].brief(label)}
          </span>
          <span class={action !== heuristic ? "decision-own" : index < whole.decisions.length ? "" : "muted"}>
            {action !== heuristic && <abbr title="The heuristic chooses otherwise">≠ </abbr>}
            {words[problem].action(action)}
          </span>
        </>
      )}
    </PickList>
  );
}

function Result({ problem, whole }: { problem: ProblemName; whole: DecisionState }): JSX.Element {
  const { cost, format } = words[problem];
  const own = whole.path.filter(({ action, heuristic }) => action !== heuristic).length;
  const tone = whole.cost < whole.defaultCost ? "good" : whole.cost > whole.defaultCost ? "bad" : "muted";
  return (
    <div class="game-result">
      <Figures
        items={[
          [cost, <output key="cost">{format(whole.cost)}</output>],
          ["LLVM's heuristic", format(whole.defaultCost)],
        ]}
      />
      <p class="hint">
        <strong class={tone}>{formatAgainst(whole.cost, whole.defaultCost, "the heuristic")}</strong>
        <br />
        {plural(whole.path.length, "decision")}, {own || "none"} against its choice
      </p>
    </div>
  );
}

function Controls({ problem, asked }: { problem: ProblemName; asked: DecisionState | undefined }): JSX.Element {
  const list = decisions[problem];
  const trainer = trainers[problem];
  const [isPlaying, setPlaying] = useState(false);
  async function letPolicyPlay(before: number[]): Promise<void> {
    const [began, had] = [session.peek(), list.made.peek()];
    setPlaying(true);
    const trace = await programFor(problem)
      .then((program) => traceDecisions({ program, problem, decisions: before, policy: trainer.advice.value }))
      .catch(notify);
    const made = trace?.decisions.map(({ action }) => action);
    if (made && session.peek() === began && list.made.peek() === had) list.make(made, before.length);
    setPlaying(false);
  }
  return (
    <>
      <Button
        icon="spark"
        title="The policy makes this decision and all after it"
        disabled={!asked?.next || isPlaying || !rules.value.searches}
        onClick={() => asked && letPolicyPlay(asked.decisions)}
      >
        Let the policy play on
      </Button>
      {trainer.policy.value && (
        <Select
          label="Policy"
          value={trainer.adviser.value}
          options={[
            { value: "bundled", label: "the bundled one" },
            { value: "own", label: "yours" },
          ]}
          onChange={(adviser) => (trainer.adviser.value = adviser)}
        />
      )}
      <Button icon="undo" label="Undo" title="Undo (Ctrl+Z)" disabled={!canUndo.value} onClick={undo} />
      <Button icon="redo" label="Redo" title="Redo (Ctrl+Shift+Z)" disabled={!canRedo.value} onClick={redo} />
      <Button kind="quiet" disabled={list.made.value?.length === 0} onClick={() => list.make([])}>
        Start again
      </Button>
    </>
  );
}

export function NoDecisions({ problem }: { problem: ProblemName }): JSX.Element {
  const { whyNone, example } = words[problem];
  return (
    <Empty title="There is nothing to decide">
      <p>{whyNone}</p>
      <Button onClick={() => setProgram({ benchmark: example })}>Open {example}</Button>
    </Empty>
  );
}

interface GameProps {
  problem: ProblemName;
  /** A sentence on what is played. */
  lead: string;
  children: (turn: Turn) => ComponentChildren;
}

export function Game({ problem, lead, children }: GameProps): JSX.Element {
  const list = decisions[problem];
  const inputs = [session.value?.choice, list.made.value, list.shown.value, trainers[problem].advice.value];
  const fresh = useAsync(() => positionOf(problem), inputs);
  // The last position stays in sight, dimmed, so that the list and the buttons keep the focus.
  const position = useLatest(fresh.value);
  const { result: tried, soFar: outcomes = {} } = useOutcomes(problem, fresh.value?.asked);
  useEffect(() => fresh.value && list.sign(fresh.value.whole.fingerprint), [fresh]);

  function body(): ComponentChildren {
    if (fresh.status === "failed") return <Failure {...fresh} />;
    if (!position) return <Loading label="Compiling…" />;
    const { whole, asked } = position;
    if (!asked.next) return <NoDecisions problem={problem} />;
    const index = asked.decisions.length;
    const taken = actionsOf(whole)[index] as number;
    function choose(action: number): void {
      if (!fresh.value) return;
      // To confirm a decision keeps those after it. To change it brings other questions.
      if (action === taken && index < whole.decisions.length) list.show(index + 1);
      else list.make([...asked.decisions, action]);
    }
    return (
      <>
        {fresh.value && !list.agreesWith(whole.fingerprint) && (
          <Note kind="warning">
            Replaying this link's decisions gives different code than its maker saw. {causeOfDifference}
          </Note>
        )}
        {tried.status === "failed" && <Failure {...tried} />}
        <div class="game" aria-busy={!fresh.value}>
          <div class="game-side">
            <Result problem={problem} whole={whole} />
            <DecisionList problem={problem} position={position} />
          </div>
          <div class="game-turn">{children({ ...position, question: asked.next, taken, outcomes, choose })}</div>
        </div>
      </>
    );
  }
  const toolbar = (
    <>
      <span class="toolbar-title hint">{lead}</span>
      <Controls problem={problem} asked={fresh.value?.asked} />
    </>
  );
  return (
    <Panel fill toolbar={toolbar}>
      {body()}
    </Panel>
  );
}
