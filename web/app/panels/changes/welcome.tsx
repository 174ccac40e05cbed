// What a newcomer sees first: the point of it all, shown on their program, and the program itself.
import "./welcome.css";
import { catalog, llvmName } from "phasewalk";
import type { JSX } from "preact";
import { type State, setSequence, steps, taskRules } from "../../state/index.ts";
import { CodeView } from "../../ui/editor/code-view.tsx";
import { Await, formatCount, Panel, useAsync } from "../../ui/index.ts";

const passes = ["sroa", "instcombine", "simplifycfg"];

function Example({ start, names }: { start: State; names: string[] }): JSX.Element {
  const cost = useAsync((stop) => start.session.stateAfter(names, stop), [start]).value?.cost;
  return (
    <button type="button" class="example" onClick={() => setSequence(names)}>
      <span class="mono">{names.join(" → ")}</span>{" "}
      <span>
        <b>{cost === undefined ? "…" : formatCount(cost)}</b> {start.session.reward.unit}
      </span>
    </button>
  );
}

export function Welcome({ start }: { start: State }): JSX.Element {
  const { name, choice } = start.session.program;
  const ir = useAsync(() => start.session.ir(start), [start]);
  const about = catalog.benchmarks.find((row) => row.name === choice.benchmark)?.description;
  return (
    <Panel fill>
      {steps.value.length === 0 && !taskRules.value && (
        <div class="welcome">
          <h2>The order of passes matters</h2>
          <p class="muted">
            Real {llvmName} runs in this tab. Click passes to shrink the program, and see what each one changes. Or
            start with the same three passes in two orders:
          </p>
          <div class="examples">
            <Example start={start} names={passes} />
            <Example start={start} names={passes.toReversed()} />
          </div>
        </div>
      )}
      <p class="panel-lead">
        <b>{name}</b>, before any pass. <span class="muted">{about}</span>
      </p>
      <Await result={ir}>{(text) => <CodeView label="IR" language="ir" text={text} />}</Await>
    </Panel>
  );
}
