// The graphs of the selected state's analyses: dominators, loops, block frequencies and calls.
import { analyseFunction, callGraph, type FunctionAnalysis } from "phasewalk";
import type { JSX } from "preact";
import type { Scene } from "../../ui/graph/scene.ts";
import { GraphViewer } from "../../ui/graph/viewer.tsx";
import { useLatest } from "../../ui/hooks/use-latest.ts";
import { Await, Empty, formatCount, Panel, plural, useAsync, useShown } from "../../ui/index.ts";
import {
  chosenFunction,
  DetailChoice,
  detail,
  FunctionChoice,
  KindChoice,
  layOut,
  titles,
  useNotes,
} from "./choices.tsx";
import { type AnalysisKind, depthOf } from "./sketches.ts";
import { useValueChoice } from "./value-facts.tsx";

const summaries: Record<AnalysisKind, (analysis: FunctionAnalysis) => string> = {
  dominators: () => "Every path to a block goes through those above it",
  loops: ({ loops }) => plural(loops.length, "loop"),
  frequencies: () => "LLVM's guess, for each call of the function",
};

function LoopList({ analysis }: { analysis: FunctionAnalysis }): JSX.Element {
  const { loops, blocks } = analysis;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it.
    <section class="graph-details" aria-label="Trip counts" tabIndex={0}>
      {loops.map(({ header, tripCount, mostTrips }, index) => (
        <p key={header} style={{ paddingLeft: `${16 * (depthOf(analysis, index) - 1)}px` }}>
          <b>Loop {index + 1}</b>, at <code>{blocks[header]?.name}</code>: trip count{" "}
          {tripCount === null ? "unknown" : <code>{tripCount}</code>}
          {mostTrips !== null && String(mostTrips) !== tripCount && `, at most ${formatCount(mostTrips)}`}
        </p>
      ))}
      <p class="hint">
        {loops.length === 0
          ? "This function has no loops."
          : "A trip count is how often the header runs. A test at the top runs once more than the body."}
        {loops.some(({ tripCount }) => tripCount === null) &&
          " LLVM cannot count a loop whose counter is in memory: run sroa first."}
      </p>
    </section>
  );
}

function Drawn({
  kind,
  analysis,
  scene,
}: {
  kind: AnalysisKind;
  analysis: FunctionAnalysis;
  scene: Scene;
}): JSX.Element {
  const { viewer, details } = useValueChoice(analysis.function ?? "", analysis.blocks);
  return (
    <>
      <GraphViewer
        scene={scene}
        title={titles[kind]}
        summary={summaries[kind](analysis)}
        fileName={`${analysis.function}-${kind}.svg`}
        {...viewer}
      />
      {kind === "loops" && <LoopList analysis={analysis} />}
      {details}
    </>
  );
}

export function AnalysisGraph({ kind }: { kind: AnalysisKind }): JSX.Element {
  const wanted = chosenFunction.value || undefined;
  const result = useShown(
    ({ session, actions }) => analyseFunction({ program: session.program, actions, function: wanted }),
    [wanted],
  );
  const analysis = result.value;
  const notes = useNotes(analysis?.function);
  const withCode = detail.value === "code";
  const scenes = useAsync(
    (stop) => analysis && layOut({ kind, analysis, notes, withCode }, stop),
    [kind, analysis, notes.length, withCode],
  );
  const functions = useLatest(analysis)?.functions ?? [];
  const toolbar = (
    <>
      <KindChoice />
      <FunctionChoice
        value={analysis?.function}
        options={functions.map(({ name, label }) => ({ value: name, label }))}
      />
      <DetailChoice />
    </>
  );
  return (
    <Panel fill toolbar={toolbar}>
      <Await result={result}>
        {(found) =>
          found.function === null ? (
            <Empty title="No function has a body">There is nothing to draw.</Empty>
          ) : (
            <Await result={scenes} label="Laying out the graph…">
              {([scene]) => <Drawn kind={kind} analysis={found} scene={scene as Scene} />}
            </Await>
          )
        }
      </Await>
    </Panel>
  );
}

export function CallGraph(): JSX.Element {
  const scenes = useShown(async ({ session, actions }, stop) =>
    layOut({ kind: "calls", functions: await callGraph({ program: session.program, actions }) }, stop),
  );
  return (
    <Panel fill toolbar={<KindChoice />}>
      <Await result={scenes} label="Laying out the graph…">
        {([scene]) =>
          scene?.boxes.length ? (
            <GraphViewer
              scene={scene}
              title={titles.calls}
              summary={`${plural(scene.boxes.length, "function")}. Dashed ones are only declared`}
              fileName="calls.svg"
            />
          ) : (
            <Empty title="The module has no functions" />
          )
        }
      </Await>
    </Panel>
  );
}
