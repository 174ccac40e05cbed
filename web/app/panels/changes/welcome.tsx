// What a newcomer sees first: the point of it all, shown on their program, and the program itself.
// Until LLVM has arrived there is no state, and all of this comes from the build.
import "./welcome.css";
import { catalog, findByName, llvmName } from "phasewalk";
import type { JSX } from "preact";
import {
  choice,
  download,
  examples,
  firstScreen,
  reward,
  type State,
  setSequence,
  steps,
  taskRules,
} from "../../state/index.ts";
import { CodeView } from "../../ui/editor/code-view.tsx";
import { Await, formatCount, Panel, useAsync } from "../../ui/index.ts";

function Example({ start, index }: { start: State | undefined; index: number }): JSX.Element {
  const names = examples[index] ?? [];
  const reached = useAsync((stop) => start?.session.stateAfter(names, stop), [start]).value;
  const cost = reached?.cost ?? firstScreen.value?.examples[index];
  return (
    <button type="button" class="example" onClick={() => setSequence(names)}>
      <span class="mono">{names.join(" → ")}</span>{" "}
      <span>
        <b>{cost === undefined ? "…" : formatCount(cost)}</b> {reward.value.unit}
      </span>
    </button>
  );
}

function LlvmDownload(): JSX.Element {
  const label = `Loading LLVM. ${steps.value.length > 0 ? "Your steps will run" : "You can choose passes now, and they will run"} once it is here.`;
  return (
    <p class="llvm-download hint" role="status">
      <progress value={download.value ?? 1} aria-label="Loading LLVM" /> {label}
    </p>
  );
}

export function Welcome({ start }: { start: State | undefined }): JSX.Element {
  const computed = useAsync(() => start?.session.ir(start), [start]);
  const built = firstScreen.value;
  const ir = computed.status === "pending" && built ? ({ status: "done", value: built.ir } as const) : computed;
  const bundled = findByName(catalog.benchmarks, (start?.session.program.choice ?? choice.value).benchmark ?? "");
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
            {examples.map((_, index) => (
              <Example key={index} start={start} index={index} />
            ))}
          </div>
        </div>
      )}
      <p class="panel-lead">
        <b>{start?.session.program.name ?? bundled?.name}</b>, before any pass.{" "}
        <span class="muted">{bundled?.description}</span>
      </p>
      <Await result={ir}>{(text) => <CodeView label="IR" language="ir" text={text} />}</Await>
      {/* Last, so that nothing moves under the pointer when it goes. */}
      {!start && <LlvmDownload />}
    </Panel>
  );
}
