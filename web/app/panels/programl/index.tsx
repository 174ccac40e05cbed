// The selected state's ProGraML graph, a function at a time.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { setting } from "../../state/index.ts";
import { GraphViewer } from "../../ui/graph/viewer.tsx";
import { layOutWith } from "../../ui/graph/worker-client.ts";
import { useLatest } from "../../ui/hooks/use-latest.ts";
import { Await, Checkbox, Empty, Panel, plural, Select, useShown } from "../../ui/index.ts";
import type { ProgramlDrawing, ProgramlRequest } from "./graphviz-worker.ts";

const chosenFunction = setting("graph-of", "");
const labels = setting("nodes", "short", ["short", "full"]);

const layOut = layOutWith<ProgramlRequest, ProgramlDrawing>(
  () => new Worker(new URL("./graphviz-worker.ts", import.meta.url), { type: "module" }),
);

export default function ProgramlPanel(): JSX.Element {
  const [part, setPart] = useState(0);
  const withText = labels.value === "full";
  const drawing = useShown(
    async (state, stop) => {
      const json = String(await state.session.observe(state, "Programl"));
      return layOut({ json, function: chosenFunction.value, part, withText }, stop);
    },
    [chosenFunction.value, part, withText],
  );
  const { functions = [], parts = [] } = useLatest(drawing.value) ?? {};
  const toolbar = (
    <>
      <Select
        label="Function"
        value={drawing.value?.function ?? chosenFunction.value}
        options={functions}
        onChange={(name) => {
          setPart(0);
          chosenFunction.value = name;
        }}
      />
      {parts.length > 1 && (
        <Select
          label="Instructions"
          value={String(drawing.value?.part ?? part)}
          options={parts.map((label, index) => ({ value: String(index), label }))}
          onChange={(value) => setPart(Number(value))}
        />
      )}
      <Checkbox label="Full text" checked={withText} onChange={(isOn) => (labels.value = isOn ? "full" : "short")} />
    </>
  );
  return (
    <Panel fill toolbar={toolbar}>
      <Await result={drawing} label="Laying out the graph…">
        {({ scene, whole, function: name }) =>
          scene.boxes.length === 0 ? (
            <Empty title="No function has a body">There are no instructions to draw.</Empty>
          ) : (
            <>
              <GraphViewer
                scene={scene}
                title="ProGraML"
                summary={`${scene.boxes.length} of ${plural(whole.nodes, "node")}, ${scene.arrows.length} of ${plural(whole.links, "edge")}`}
                fileName={`${name}-programl.svg`}
              />
              <p class="graph-foot hint">
                Instructions are square, variables round and constants dashed. Solid arrows are control, dashed ones
                data and dotted ones calls. A number is the place of an operand or successor, where it is not 0.
              </p>
            </>
          )
        }
      </Await>
    </Panel>
  );
}
