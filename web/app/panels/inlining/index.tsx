// Taking the inliner's place at -Oz, one call at a time.
import "./inlining.css";
import type { CallSiteScene, FeatureSpec } from "phasewalk";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Game, type Turn } from "../../mlgo/game.tsx";
import { problemOf } from "../../mlgo/problems.ts";
import { Backers, Outcome, Question } from "../../mlgo/turn-parts.tsx";
import { setting } from "../../state/index.ts";
import { CodeView } from "../../ui/editor/code-view.tsx";
import { clip, type Scene } from "../../ui/graph/scene.ts";
import { GraphViewer } from "../../ui/graph/viewer.tsx";
import { layOutWith } from "../../ui/graph/worker-client.ts";
import { Await, formatCount, onceOnly, Panel, plural, Segmented, Table, useAsync } from "../../ui/index.ts";
import type { CallGraphRequest } from "./graphviz-worker.ts";

const details = [
  { value: "caller", label: "Call site" },
  { value: "callee", label: "Callee" },
  { value: "features", label: "Features" },
];
const detail = setting(
  "inlining.shows",
  "caller",
  details.map(({ value }) => value),
);

const layOut = layOutWith<CallGraphRequest, Scene>(
  () => new Worker(new URL("./graphviz-worker.ts", import.meta.url), { type: "module" }),
);

function CallGraph({ scene: { graph, caller, callee } }: { scene: CallSiteScene }): JSX.Element {
  const drawing = useAsync((stop) => layOut({ graph, caller, callee }, stop), [graph]);
  return (
    <div class="game-pane">
      <Await result={drawing} label="Laying out the graph…">
        {(scene) => (
          <GraphViewer
            scene={scene}
            title="Call graph"
            summary={`${scene.boxes.length} of ${plural(graph.functions.length, "function")}`}
            fileName="call-graph.svg"
          />
        )}
      </Await>
      <p class="graph-foot hint">
        Sizes are in IR instructions. A dashed function is local, so it is deleted once its last call is inlined.
      </p>
    </div>
  );
}

function Details({ turn, scene }: { turn: Turn; scene: CallSiteScene }): JSX.Element {
  const marks = useMemo(() => [{ line: scene.line + 1, tone: "warning" as const }], [scene]);
  const toolbar = (
    <Segmented label="Details" value={detail.value} options={details} onChange={(value) => (detail.value = value)} />
  );
  return (
    <div class="game-pane">
      <Panel fill={detail.value !== "features"} toolbar={toolbar}>
        {detail.value === "caller" && (
          <CodeView
            label="Caller"
            language="ir"
            text={scene.callerIr}
            line={Math.max(1, scene.line - 8)}
            marks={marks}
          />
        )}
        {detail.value === "callee" && <CodeView label="Callee" language="ir" text={scene.calleeIr} />}
        {detail.value === "features" && (
          <Table<FeatureSpec>
            label="Features"
            rows={problemOf("inlining").features}
            columns={[
              {
                title: "Feature",
                cell: ({ name, description }) => (
                  <>
                    <code>{name}</code>
                    <p class="hint">{description}</p>
                  </>
                ),
              },
              { title: "Value", numeric: true, cell: ({ name }) => formatCount(Number(turn.question.features[name])) },
            ]}
          />
        )}
      </Panel>
    </div>
  );
}

function CallSite({ turn }: { turn: Turn }): JSX.Element {
  const scene = turn.asked.scene as CallSiteScene;
  const nameOf = (index: number): string => clip(scene.graph.functions[index]?.label ?? "");
  const answer = (action: number, title: string): JSX.Element => (
    <button
      type="button"
      class="call-answer"
      aria-current={turn.taken === action}
      onClick={onceOnly(() => turn.choose(action))}
    >
      <span class="row">
        <strong>{title}</strong> <Backers turn={turn} action={action} />
      </span>
      <Outcome problem="inlining" turn={turn} action={action} />
    </button>
  );
  return (
    <>
      <div class="call-question">
        <Question turn={turn}>
          Inline <code>{nameOf(scene.callee)}</code> into <code>{nameOf(scene.caller)}</code>?
        </Question>
        <div class="call-answers">
          {answer(1, "Inline")}
          {answer(0, "Keep the call")}
        </div>
      </div>
      <div class="game-panes">
        <CallGraph scene={scene} />
        <Details turn={turn} scene={scene} />
      </div>
    </>
  );
}

export default function InliningPanel(): JSX.Element {
  return (
    <Game
      problem="inlining"
      lead="You are the inliner at -Oz. Each answer shows the size that results if LLVM's heuristic decides the rest."
    >
      {(turn) => <CallSite turn={turn} />}
    </Game>
  );
}
