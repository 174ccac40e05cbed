// The control-flow graph of one function, before and after the selected step.
import "./flow.css";
import { type ControlFlow, compareControlFlow, type FlowBlock } from "phasewalk";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { setting, shownBefore } from "../../state/index.ts";
import type { Scene } from "../../ui/graph/scene.ts";
import { GraphViewer } from "../../ui/graph/viewer.tsx";
import { layOutWith } from "../../ui/graph/worker-client.ts";
import { useLatest } from "../../ui/hooks/use-latest.ts";
import {
  Await,
  Button,
  Checkbox,
  Empty,
  Panel,
  plural,
  Segmented,
  Select,
  useAsync,
  useShown,
} from "../../ui/index.ts";
import type { FlowRequest } from "./graphviz-worker.ts";

const chosenFunction = setting("graph-of", "");
const chosenSides = setting("sides", "both", ["before", "both", "after"]);
const detail = setting("blocks", "code", ["code", "names"]);

const layOut = layOutWith<FlowRequest, Scene[]>(
  () => new Worker(new URL("./graphviz-worker.ts", import.meta.url), { type: "module" }),
);

const groups = { changed: "Changed", added: "Added", removed: "Removed", same: "Unchanged" };

interface Side {
  title: string;
  blocks: FlowBlock[];
  mark: "+" | "−";
}

function sidesOf(flow: ControlFlow, isStep: boolean, wanted: string): Side[] {
  const before: Side = { title: "Before", blocks: flow.before, mark: "−" };
  const after: Side = { title: "After", blocks: flow.after, mark: "+" };
  if (!isStep) return [{ ...after, title: "As loaded" }];
  if ([...flow.before, ...flow.after].every(({ change }) => change === "same")) {
    return [{ ...after, title: "Unchanged by this step" }];
  }
  return wanted === "before" ? [before] : wanted === "after" ? [after] : [before, after];
}

/** The indices of the blocks that differ. */
function changesIn(blocks: FlowBlock[]): number[] {
  return blocks.flatMap(({ change }, index) => (change === "same" ? [] : [index]));
}

function SideView({
  side,
  scene,
  name,
  visit,
}: {
  side: Side;
  scene: Scene;
  name: string;
  visit: number;
}): JSX.Element {
  const { title, blocks } = side;
  if (blocks.length === 0) {
    return <Empty title={title === "Before" ? "This step made the function" : "This step removed the function"} />;
  }
  const changes = changesIn(blocks);
  return (
    <GraphViewer
      scene={scene}
      title={title}
      summary={`${plural(blocks.length, "block")}${changes.length > 0 ? `, ${changes.length} marked` : ""}`}
      fileName={`${name}${side.mark === "−" ? "-before" : ""}.svg`}
      focus={changes[Math.max(0, visit - 1) % changes.length]}
      visit={visit}
    />
  );
}

export default function FlowPanel(): JSX.Element {
  const earlier = shownBefore.value;
  const flow = useShown(
    ({ session, actions }) =>
      compareControlFlow({
        program: session.program,
        before: earlier?.actions ?? actions,
        after: actions,
        function: chosenFunction.value || undefined,
      }),
    [earlier, chosenFunction.value],
  );
  const sides = flow.value ? sidesOf(flow.value, !!earlier, chosenSides.value) : [];
  const withCode = detail.value === "code";
  const scenes = useAsync(
    (stop) => flow.value && layOut({ sides, withCode }, stop),
    [flow.value, chosenSides.value, withCode],
  );
  const [visited, setVisited] = useState({ scenes: scenes.value, count: 0 });
  const visit = visited.scenes === scenes.value ? visited.count : 0;
  const listed = useLatest(flow.value);

  const functions = Object.entries(groups).flatMap(([kind, group]) =>
    (listed?.functions ?? [])
      .filter(({ change }) => change === kind)
      .map(({ name, label }) => ({ value: name, label, ...(earlier && { group }) })),
  );
  const toolbar = (
    <>
      <Select
        label="Function"
        value={flow.value?.function ?? chosenFunction.value}
        options={functions}
        onChange={(name) => (chosenFunction.value = name)}
      />
      {earlier && (
        <Segmented
          label="States to draw"
          value={chosenSides.value}
          options={[
            { value: "before", label: "Before" },
            { value: "both", label: "Both" },
            { value: "after", label: "After" },
          ]}
          onChange={(value) => (chosenSides.value = value)}
        />
      )}
      <Checkbox label="Instructions" checked={withCode} onChange={(isOn) => (detail.value = isOn ? "code" : "names")} />
      <span class="spacer" />
      {earlier && (
        <Button
          disabled={!scenes.value || sides.every(({ blocks }) => changesIn(blocks).length === 0)}
          onClick={() => setVisited({ scenes: scenes.value, count: visit + 1 })}
        >
          Next change
        </Button>
      )}
    </>
  );
  return (
    <Panel fill toolbar={toolbar}>
      <Await result={flow}>
        {({ function: name }) =>
          name === null ? (
            <Empty title="No function has a body">There is no control flow to draw.</Empty>
          ) : (
            <Await result={scenes} label="Laying out the graph…">
              {(placed) => (
                <div class="flow-sides">
                  {sides.map((side, index) => (
                    <SideView key={side.title} side={side} scene={placed[index] as Scene} name={name} visit={visit} />
                  ))}
                </div>
              )}
            </Await>
          )
        }
      </Await>
    </Panel>
  );
}
