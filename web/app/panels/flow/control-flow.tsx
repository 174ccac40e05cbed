// The control-flow graph of one function, before and after the selected step.
import { type ControlFlow, compareControlFlow, type FlowBlock, type PlacedNote } from "phasewalk";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { setting, shownBefore } from "../../state/index.ts";
import type { Scene } from "../../ui/graph/scene.ts";
import { GraphViewer } from "../../ui/graph/viewer.tsx";
import { useLatest } from "../../ui/hooks/use-latest.ts";
import { Await, Button, Empty, Panel, plural, Segmented, useAsync, useShown } from "../../ui/index.ts";
import { chosenFunction, DetailChoice, detail, FunctionChoice, KindChoice, layOut, useNotes } from "./choices.tsx";
import type { FlowSide } from "./sketches.ts";
import { useValueChoice } from "./value-facts.tsx";

const chosenSides = setting("sides", "both", ["before", "both", "after"]);

const groups = { changed: "Changed", added: "Added", removed: "Removed", same: "Unchanged" };

interface Side extends FlowSide {
  title: string;
}

function sidesOf(flow: ControlFlow, isStep: boolean, wanted: string, notes: PlacedNote[]): Side[] {
  const before: Side = { title: "Before", blocks: flow.before, mark: "−", notes: [] };
  const after: Side = { title: "After", blocks: flow.after, mark: "+", notes };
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

function Sides({
  sides,
  scenes,
  name,
  visit,
}: {
  sides: Side[];
  scenes: Scene[];
  name: string;
  visit: number;
}): JSX.Element {
  const after = sides.find(({ mark }) => mark === "+");
  const { viewer, details } = useValueChoice(name, after?.blocks ?? []);
  function draw(side: Side, index: number): JSX.Element {
    const { title, blocks } = side;
    if (blocks.length === 0) {
      return (
        <Empty key={title} title={side === after ? "This step removed the function" : "This step made the function"} />
      );
    }
    const changes = changesIn(blocks);
    return (
      <GraphViewer
        key={title}
        scene={scenes[index] as Scene}
        title={title}
        summary={`${plural(blocks.length, "block")}${changes.length > 0 ? `, ${changes.length} marked` : ""}`}
        fileName={`${name}${side === after ? "" : "-before"}.svg`}
        focus={changes[Math.max(0, visit - 1) % changes.length]}
        visit={visit}
        {...(side === after && viewer)}
      />
    );
  }
  return (
    <>
      <div class="flow-sides">{sides.map(draw)}</div>
      {!!after?.blocks.length && details}
    </>
  );
}

export function ControlFlowGraph(): JSX.Element {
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
  const notes = useNotes(flow.value?.function);
  const sides = flow.value ? sidesOf(flow.value, !!earlier, chosenSides.value, notes) : [];
  const withCode = detail.value === "code";
  const scenes = useAsync(
    (stop) => flow.value && layOut({ kind: "flow", sides, withCode }, stop),
    [flow.value, chosenSides.value, notes.length, withCode],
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
      <KindChoice />
      <FunctionChoice value={flow.value?.function} options={functions} />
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
      <DetailChoice />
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
              {(placed) => <Sides sides={sides} scenes={placed} name={name} visit={visit} />}
            </Await>
          )
        }
      </Await>
    </Panel>
  );
}
