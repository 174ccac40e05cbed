// The states that exploring found, drawn as they come.
import "./states.css";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import {
  type Depth,
  exploration,
  type GraphState,
  reward,
  setSequence,
  shown,
  shownExploration,
  startExploration,
  stateGraph,
  view,
} from "../../state/index.ts";
import { Button, Checkbox, Empty, formatCount, Loading, Note, Panel, plural, Section, Table } from "../../ui/index.ts";
import type { LinkKind } from "./arrange.ts";
import { actionsTo, Drawing } from "./drawing.tsx";

const kindNames: Record<LinkKind, string> = {
  unpruned: "To a new state",
  cross_pruned: "Another way there",
  back_pruned: "Back to an older one",
};

const open = (state: GraphState): void => void setSequence(actionsTo(state));

function DepthList({ number, depth }: { number: number; depth: Depth }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => host.current?.scrollIntoView({ block: "start" }), [number]);
  const { count, best, worstCost } = depth;
  const title = `States at depth ${number}`;
  const share = best.length < count ? `The best ${best.length} of ${formatCount(count)}` : `All ${count}`;
  const opener = (state: GraphState): JSX.Element => (
    <button type="button" class="link-button mono" onClick={() => open(state)}>
      {actionsTo(state).join(", ")}
    </button>
  );
  return (
    <div ref={host}>
      <Section title={title} hint={`${share}. The worst costs ${formatCount(worstCost)}.`}>
        <Table
          label={title}
          rows={best}
          columns={[
            { title: "Sequence", cell: opener },
            { title: "Cost", numeric: true, cell: ({ cost }) => formatCount(cost) },
            { title: "Reward", numeric: true, cell: (state) => state.reward.toFixed(4) },
          ]}
        />
      </Section>
    </div>
  );
}

export default function StatesPanel(): JSX.Element {
  const [kinds, setKinds] = useState<LinkKind[]>(["unpruned", "cross_pruned", "back_pruned"]);
  const [listed, setListed] = useState(-1);
  const run = shownExploration.value;
  const grown = stateGraph.value;
  const best = grown?.graph.best;
  if (run?.error)
    return (
      <Panel>
        <Note kind="error">{run.error}</Note>
      </Panel>
    );
  if (run?.isRunning && grown && !best) return <Loading label="Exploring…" />;
  if (!grown || !best) {
    return (
      <Empty title="Nothing is explored yet">
        <p>Exploring tries every order of some passes. Each distinct state that it finds is drawn here, as it comes.</p>
        <div class="row">
          <Button kind="primary" icon="play" onClick={() => void startExploration()}>
            Explore
          </Button>
          <Button onClick={() => (view.value = "explore")}>Choose the passes</Button>
        </div>
      </Empty>
    );
  }

  const { states, depths, edgeCount } = grown.graph;
  const depth = depths[listed];
  const found = run?.progress?.states ?? 0;
  const toolbar = (
    <>
      {Object.entries(kindNames).map(([kind, label]) => (
        <span key={kind} class="edge-key">
          <Checkbox
            label={label}
            checked={kinds.includes(kind as LinkKind)}
            onChange={(isOn) => setKinds(isOn ? [...kinds, kind as LinkKind] : kinds.filter((other) => other !== kind))}
          />
          <svg class="edges pointed" aria-hidden="true">
            <path class={kind} d="M0,5h20" />
          </svg>
        </span>
      ))}
      <span class="spacer" />
      {run?.isRunning && (
        <Button once icon="stop" onClick={exploration.stop}>
          Stop
        </Button>
      )}
    </>
  );
  return (
    <Panel toolbar={toolbar}>
      {found > states.length && (
        <Note>
          These are the first of the {formatCount(found)} states that were found. Explore lists the best of all.
        </Note>
      )}
      <Section
        title={`${plural(states.length, "state")} and ${plural(edgeCount, "edge")}${run?.isRunning ? " so far" : ""}`}
        hint={`Each state shows its ${reward.value.unit}, and is greener for more reward. The thick line is the best path. Click a state to make its steps your sequence.`}
        actions={
          <Button once onClick={() => open(best)}>
            Open the best, {formatCount(best.cost)}
          </Button>
        }
      >
        <Drawing grown={grown} kinds={kinds} current={shown.value?.actions} onOpen={open} onList={setListed} />
      </Section>
      {depth && <DepthList number={listed} depth={depth} />}
    </Panel>
  );
}
